import { stringify } from "yaml";
import { hostPort } from "../../adapters/wire/sip/network.ts";
import { type BusinessName, DEFAULT_BUSINESS } from "../../simulators/agent/businesses.ts";

const NAMES: Record<BusinessName, string> = { "order-status": "northwind", "ride-booking": "city-cabs" };

export interface Addresses {
  host: string;
  httpPort: number;
  sipPort: number;
}

/** The text of an agent file that reaches the reference agent on all five rungs, or with `allChannels` in every way that it has. */
export function referenceAgentFile(
  { host, httpPort, sipPort }: Addresses,
  {
    business = DEFAULT_BUSINESS,
    defects,
    allChannels,
    onlyText,
  }: { business?: BusinessName; defects: string[]; allChannels?: boolean; onlyText?: boolean },
  worldListen: string,
): string {
  const web = hostPort({ host, port: httpPort });
  const uri = `sip:orders@${hostPort({ host, port: sipPort })}`;
  const text = { protocol: "openai-chat", url: `http://${web}/v1/chat/completions` };
  return stringify({
    name: NAMES[business],
    version: ["reference", ...defects].join("+"),
    channels: onlyText
      ? { text }
      : {
          text,
          spoken: { protocol: "pcm", url: `ws://${web}/pcm`, sampleRate: 16_000 },
          audio: { protocol: "twilio", url: `ws://${web}/twilio` },
          sip: { uri },
          webrtc: { protocol: "offer", url: `http://${web}/api/offer` },
          ...(allChannels && furtherChannels(web, uri)),
        },
    world: { listen: worldListen, identifiesCalls: true },
  });
}

function furtherChannels(web: string, uri: string) {
  return {
    g722: { rung: "sip", uri, codecs: ["G722"] },
    opus: { rung: "sip", uri, codecs: ["opus"] },
    srtp: { rung: "sip", uri, srtp: true },
    "keys-by-info": { rung: "sip", uri, keys: "info" },
    "keys-by-tones": { rung: "sip", uri, keys: "tones" },
    trickle: { rung: "webrtc", protocol: "offer", url: `http://${web}/api/offer`, trickle: true },
    room: { rung: "webrtc", protocol: "mediasoup", url: `http://${web}/room` },
    outbound: { rung: "sip", protocol: "sip-answer", url: `http://${web}/calls`, json: { uri: "{uri}" } },
  };
}

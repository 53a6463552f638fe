import { z } from "zod";
import type { Protocol } from "../../../rig/ports/channel.ts";
import { mediaSettings, sampleRate } from "../../wire/sdp/settings.ts";
import { destinationOf } from "./destination.ts";
import { inCallShape } from "./in-call-settings.ts";
import { checkAccount, dialShape, uriSetting } from "./settings.ts";

const EXAMPLE = "sip:orders@127.0.0.1:5060";

const settings = z
  .strictObject({
    uri: uriSetting(EXAMPLE).describe(`The agent's SIP address, such as ${EXAMPLE}. sips: means TLS.`),
    ...dialShape,
    ...mediaSettings,
    ...inCallShape,
  })
  .superRefine(checkAccount)
  .superRefine((given, context) => {
    // Whoever gives certificates believes that the call is encrypted.
    if (!given.tls || (destinationOf(given.uri, given)?.transport ?? "TLS") === "TLS") return;
    const message = "These calls would not use TLS. Write sips: or ;transport=tls in the address, or remove tls.";
    context.addIssue({ code: "custom", path: ["tls"], message });
  });

export type SipSettings = z.infer<typeof settings>;

export const sipProtocol: Protocol<SipSettings> = {
  name: "sip",
  rungs: ["sip"],
  settings,
  addressKey: "uri",
  capabilities: (_, written) => ({
    sends: "audio",
    hears: "audio",
    keys: true,
    keyPackets: !/^(?:info|tones)$/i.test(String(written?.keys)),
    changes: ["hold", "resume", "move-port", "codec", "new-ssrc", "timestamp-jump"],
    transfers: true,
    causes: true,
  }),
  carries: "audio",
  sampleRate,
  callsPerThread: (given) => {
    if (given.register !== undefined) return undefined;
    return sampleRate(given) > 8000 ? 15 : 100;
  },
  load: async () => (await import("./dial.ts")).dialSip,
};

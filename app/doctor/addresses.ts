import { livekitProtocol } from "../../adapters/channels/livekit/protocol.ts";
import { loadSdk } from "../../adapters/channels/livekit/sdk.ts";
import { type ModuleSettings, moduleProtocol } from "../../adapters/channels/module/protocol.ts";
import { pingSip } from "../../adapters/channels/sip/ping.ts";
import type { SipSettings } from "../../adapters/channels/sip/protocol.ts";
import { type SipAnswerSettings, sipAnswerProtocol } from "../../adapters/channels/sip-answer/protocol.ts";
import { type WebPhoneSettings, webPhoneProtocol } from "../../adapters/channels/web-phone/protocol.ts";
import { systemClock as clock } from "../../adapters/clock/system-clock.ts";
import { knock } from "../../adapters/wire/http/knock.ts";
import { systemNetwork } from "../../adapters/wire/sip/system-network.ts";
import { resolveSettings } from "../../rig/inputs/environment.ts";
import type { ChannelSpec } from "../../rig/model/agent.ts";
import { askModule } from "../modules/ask.ts";
import { protocolNamed } from "../protocols.ts";
import { type Finding, problemFrom } from "./finding.ts";
import { tryAnswering, tryWebPhone } from "./telephony.ts";

const TIMEOUT_MS = 5000;

type Addressed = SipSettings | { url: string; streamUrl?: string };

/** It places no call and sends no credentials, so it cannot vouch for a path or a token. */
export async function checkAddress(channel: ChannelSpec, env: NodeJS.ProcessEnv): Promise<Finding> {
  const subject = `Channel ${channel.name}`;
  try {
    const settings = resolveSettings(channel, protocolNamed(channel.protocol), env);
    if (channel.protocol === livekitProtocol.name) await loadSdk();
    if (channel.protocol === moduleProtocol.name) {
      await askModule((settings as ModuleSettings).path, {}, { env });
      return { state: "ok", subject, detail: `${channel.address} loads, and exports a function.` };
    }
    return {
      state: "ok",
      subject,
      detail: `${channel.address} ${await tryAddress(channel.protocol, settings as Addressed)}.`,
    };
  } catch (error) {
    return problemFrom(subject, error, "Check the channel's address in the agent file.");
  }
}

async function tryAddress(protocol: string, settings: Addressed): Promise<string> {
  if (!("url" in settings)) return `answers OPTIONS with ${await pingSip(systemNetwork, settings, clock, TIMEOUT_MS)}`;
  await Promise.all([settings.url, settings.streamUrl].map((url) => url && knock(url, TIMEOUT_MS)));
  if (protocol === webPhoneProtocol.name) return tryWebPhone(settings as WebPhoneSettings, TIMEOUT_MS);
  if (protocol !== sipAnswerProtocol.name) return "takes connections";
  return `takes connections, ${await tryAnswering(settings as SipAnswerSettings, TIMEOUT_MS)}`;
}

import { listenForSip } from "../../adapters/channels/sip/answer.ts";
import { pingSip } from "../../adapters/channels/sip/ping.ts";
import type { SipAnswerSettings } from "../../adapters/channels/sip-answer/protocol.ts";
import { socketRequest, type WebPhoneSettings } from "../../adapters/channels/web-phone/protocol.ts";
import { systemClock as clock } from "../../adapters/clock/system-clock.ts";
import { systemNetwork } from "../../adapters/wire/sip/system-network.ts";
import { openWebSocket } from "../../adapters/wire/websocket/connect.ts";

/** What was tried beside the webhook, as the end of a sentence. */
export async function tryAnswering({ listen, register, headers, ...sip }: SipAnswerSettings, timeoutMs: number) {
  const where = listen ?? { host: "127.0.0.1", port: 0 };
  await (await listenForSip({ ...sip, ...where, clock }, (call) => call.reject())).close();
  if (register === undefined) return "and the rig can listen";
  const status = await pingSip(systemNetwork, { ...sip, uri: register }, clock, timeoutMs);
  return `the rig can listen, and the registrar answers OPTIONS with ${status}`;
}

export async function tryWebPhone(settings: WebPhoneSettings, timeoutMs: number): Promise<string> {
  const request = socketRequest(settings, AbortSignal.timeout(timeoutMs));
  await openWebSocket(request, (socket) => socket.on("error", () => {}).close(1000));
  return "opens a WebSocket for SIP";
}

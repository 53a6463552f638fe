import type { NetworkEvidence, SipMessage } from "../../../rig/model/network.ts";
import { identify, isRequest, type SipMessage as Parsed, parseMessage, summarise } from "../sip/message.ts";
import type { Packet } from "./recorder.ts";
import { hundredths } from "./streams.ts";

type SetUp = Pick<NetworkEvidence, "placedBy" | "dialledAtMs" | "postDialMs" | "answerMs">;

/** These only lead to another INVITE, so the caller hears nothing of them. */
const isInterim = (status: number) =>
  status === 100 || (status >= 300 && status < 400) || [401, 407, 422].includes(status);

/** How the call was set up, by its SIP messages. Nothing if none of them is an INVITE. */
export function setUpOf(sip: Packet[]): SetUp | undefined {
  const invites = sip.flatMap(({ bytes, atMs, direction }) => {
    const message = parseMessage(bytes);
    if (!message || identify(message).method !== "INVITE") return [];
    return [{ atMs, direction, status: isRequest(message) ? 0 : message.status }];
  });
  const first = invites.find(({ status }) => status === 0);
  if (!first) return undefined;
  if (first.direction === "received") return { placedBy: "agent", dialledAtMs: first.atMs };
  const until = (fits: (status: number) => boolean) => {
    const response = invites.find(({ direction, status }) => direction === "received" && status > 0 && fits(status));
    return response && hundredths(response.atMs - first.atMs);
  };
  return {
    placedBy: "caller",
    dialledAtMs: first.atMs,
    postDialMs: until((status) => !isInterim(status)),
    answerMs: until((status) => status >= 200 && status < 300),
  };
}

export function ladderOf(sip: Packet[]): SipMessage[] {
  const seen = new Set<string>();
  return sip.map(({ atMs, direction, remote: { host, port }, bytes }) => {
    const [message, text] = [parseMessage(bytes), Buffer.from(bytes).toString()];
    const peer = `${host.includes(":") ? `[${host}]` : host}:${port}`;
    const key = `${direction} ${peer} ${text}`;
    const resent = seen.has(key);
    seen.add(key);
    const title = message ? titleOf(message) : "Not valid SIP";
    return { atMs, direction, peer, title, text, ...(resent && { resent }) };
  });
}

function titleOf(message: Parsed): string {
  if (!isRequest(message)) return summarise(message);
  const { method, body } = message;
  const name = method === "INVITE" && identify(message).toTag ? "re-INVITE" : summarise(message);
  const point = /^a=(sendonly|inactive)\b|^SIP\/2\.0 (\d{3})\b/m.exec(body);
  return point ? `${name} (${point[1] ?? point[2]})` : name;
}

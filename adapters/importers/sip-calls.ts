// Sorts a capture's packets into calls. The `placer` sent the INVITE, and the `taker` answered it.
import { groupBy } from "../../rig/model/collections.ts";
import { MAX_REAL_CALL_MS } from "../../rig/model/imported.ts";
import type { TapEndpoint } from "../../rig/ports/tap.ts";
import { isAddress, rtcpEndpoint } from "../wire/sdp/agreement.ts";
import { type MediaSection, parseSdp } from "../wire/sdp/description.ts";
import { type Identity, identify, isRequest, parseMessage, type SipMessage } from "../wire/sip/message.ts";
import { type Datagram, type Flow, startsLikeSip } from "./datagrams.ts";

export type Party = "placer" | "taker";

export interface Sent extends Datagram, Pick<Flow, "from" | "to"> {
  by: Party;
}

export interface Signal extends Sent, Identity {
  message: SipMessage;
  /** The audio that its SDP describes. */
  audio?: MediaSection;
}

export interface SipCall {
  /** From its first INVITE on. */
  signals: [Signal, ...Signal[]];
  answer?: Signal;
  bye?: Signal;
  /** RTP and RTCP, in order of time. */
  media: Sent[];
  /** Some packets fit another call just as well. */
  isTangled?: boolean;
}

/** RTCP's goodbye, and audio that was on its way. */
const AFTER_BYE_MS = 500;

const keyOf = ({ host, port }: TapEndpoint) => `${host} ${port}`;
const other = (party: Party): Party => (party === "placer" ? "taker" : "placer");

export function sipCallsIn(flows: Flow[]): SipCall[] {
  const messages = flows.flatMap(({ from, to, datagrams }) =>
    datagrams.flatMap((datagram) => {
      const message = startsLikeSip(datagram.bytes) && parseMessage(datagram.bytes);
      return message ? { ...datagram, from, to, message, ...identify(message) } : [];
    }),
  );
  messages.sort((a, b) => a.atMs - b.atMs);
  const calls = [...groupBy(messages, ({ callId }) => callId).values()].flatMap((own) => callOf(own) ?? []);
  shareMedia(calls, flows);
  return calls;
}

function callOf(messages: Omit<Signal, "by">[]): SipCall | undefined {
  const start = messages.findIndex(({ message, method, toTag }) => isRequest(message) && method === "INVITE" && !toTag);
  const invite = messages[start];
  if (!invite) return undefined;
  const signals = messages.slice(start).flatMap((each): Signal[] => {
    const by = (each.fromTag === invite.fromTag) === isRequest(each.message) ? "placer" : "taker";
    // A capture at a proxy has each message twice. Only the placer's hop is kept.
    if (each[by === "placer" ? "from" : "to"].host !== invite.from.host) return [];
    return [{ ...each, by, audio: audioIn(each.message) }];
  }) as SipCall["signals"];
  const answer = signals.find(
    ({ message, method, by }) =>
      by === "taker" && method === "INVITE" && !isRequest(message) && message.status >= 200 && message.status < 300,
  );
  const bye = signals.find(
    ({ message, method, fromTag, toTag }) =>
      isRequest(message) && method === "BYE" && [fromTag, toTag].includes(answer?.toTag),
  );
  return { signals, answer, bye, media: [] };
}

/** The SDP can be one part of several. */
function audioIn({ body }: SipMessage): MediaSection | undefined {
  const [sdp = ""] = body.slice(Math.max(0, body.search(/^v=0/m))).split("\n--");
  return parseSdp(sdp)?.find(({ kind, port }) => kind === "audio" && port > 0);
}

function isUp({ signals, answer, bye }: SipCall, atMs: number): boolean {
  const endMs = bye ? bye.atMs + AFTER_BYE_MS : (answer?.atMs ?? 0) + 2 * MAX_REAL_CALL_MS;
  return atMs >= signals[0].atMs && atMs <= endMs;
}

/** Behind NAT only one end of a flow is as its SDP says, so one is enough, and two are better. */
function shareMedia(calls: SipCall[], flows: Flow[]): void {
  const claims = calls.flatMap((call) =>
    call.signals.flatMap(({ audio, by }) =>
      audio && call.answer && isAddress(audio.host)
        ? [audio, rtcpEndpoint(audio)].map((end) => ({ key: keyOf(end), call, by }))
        : [],
    ),
  );
  const claimed = groupBy(claims, ({ key }) => key);
  for (const { from, to, datagrams } of flows) {
    const senders = new Map(claimed.get(keyOf(from))?.map(({ call, by }) => [call, by]));
    const receivers = new Map(claimed.get(keyOf(to))?.map(({ call, by }) => [call, other(by)]));
    const fits = [...new Map([...senders, ...receivers])]
      .map(([call, by]) => ({ call, by, ends: senders.get(call) === receivers.get(call) ? 2 : 1 }))
      .sort((a, b) => b.ends - a.ends || b.call.signals[0].atMs - a.call.signals[0].atMs);
    for (const datagram of datagrams) {
      if ((datagram.bytes[0] ?? 0) >> 6 !== 2) continue;
      const [best, next] = fits.filter(({ call }) => isUp(call, datagram.atMs));
      if (!best) continue;
      // A call whose BYE was not captured is taken to be over once another has its ports.
      const isRival = next?.ends === best.ends && datagram.atMs < (next.call.bye?.atMs ?? 0);
      if (isRival) best.call.isTangled = next.call.isTangled = true;
      best.call.media.push({ ...datagram, from, to, by: best.by });
    }
  }
  for (const { media } of calls) media.sort((a, b) => a.atMs - b.atMs);
}

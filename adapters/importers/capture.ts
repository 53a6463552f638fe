// The SIP calls in a pcap or pcapng file.
import type { Span } from "../../rig/model/call.ts";
import { distinct } from "../../rig/model/collections.ts";
import { MAX_REAL_CALL_MS, type Offer, type RealCall } from "../../rig/model/imported.ts";
import { shortList } from "../../rig/model/wording.ts";
import { FRAME_MS } from "../../rig/ports/wire.ts";
import { blotPersonal } from "../../rig/secrets/personal.ts";
import { takeInfo } from "../channels/sip/info-keys.ts";
import { evidenceOf } from "../wire/capture/evidence.ts";
import { type Agreed, Recorder } from "../wire/capture/recorder.ts";
import { rewriteSip } from "../wire/capture/sip-text.ts";
import { agreedAt } from "../wire/capture/streams.ts";
import { isRtcp, parseRtp } from "../wire/rtp/packet.ts";
import { Srtp } from "../wire/rtp/srtp.ts";
import { isListening, sends } from "../wire/sdp/agreement.ts";
import { readCryptos } from "../wire/sdp/crypto.ts";
import type { MediaSection } from "../wire/sdp/description.ts";
import { COMFORT_NOISE, isAudio, readPayloads } from "../wire/sdp/payloads.ts";
import { codecRate } from "../wire/sdp/settings.ts";
import { isRequest, statusText } from "../wire/sip/message.ts";
import { causeOf } from "../wire/sip/reason.ts";
import { flowsIn } from "./datagrams.ts";
import { keyPresses, type Press, tonesIn, USUAL_PRESS_MS } from "./key-presses.ts";
import { framesIn } from "./pcap-file.ts";
import { eventsIn, type Heard, trackOf } from "./rtp-track.ts";
import { type Party, type Sent, type Signal, type SipCall, sipCallsIn } from "./sip-calls.ts";
import { digestOf, type Reading, tooLong, unfit } from "./source-file.ts";

const WHOLE_PACKETS = "Capture whole packets, with `tcpdump -s 0`.";
const ROOM = { mediaBytes: Number.POSITIVE_INFINITY, sipBytes: 2_000_000 };
/** A side that sent more than this share in a codec that cannot be decoded would seem to have kept quiet. */
const MAX_UNREAD_SHARE = 0.05;

export function captureOffers(name: string, file: Buffer, { outbound }: Pick<Reading, "outbound">): Offer[] {
  const { flows, isClipped } = flowsIn(framesIn(file));
  const calls = sipCallsIn(flows);
  if (calls.length === 0) {
    const hint =
      "Capture from before the INVITE, with the SIP port as well as the audio's. SIP over TLS cannot be read.";
    throw unfit("The capture holds no SIP call.", isClipped ? WHOLE_PACKETS : hint);
  }
  return calls.map((call, index) => ({
    name: calls.length > 1 ? `${name}#${index + 1}` : name,
    // The same call in another capture, or in another format, is the same call.
    digest: async () =>
      digestOf([String(outbound), call.signals[0].bytes, String(Math.floor(call.signals[0].atMs / 1000))]),
    read: () => realCallOf(call, outbound ? "taker" : "placer", isClipped),
  }));
}

async function realCallOf(call: SipCall, caller: Party, isClipped: boolean): Promise<RealCall> {
  const { signals, answer, bye } = call;
  if (!answer) {
    const last = signals.findLast(({ message, method }) => !isRequest(message) && method === "INVITE")?.message;
    const status = last && !isRequest(last) ? ` (${statusText(last)})` : "";
    throw unfit(`The call was never answered${status}.`, "There is no conversation to assess.");
  }
  if (call.isTangled) {
    throw unfit("Its audio uses the same ports as another call's, at the same time.", "Save each call by itself.");
  }
  const media = decrypted(call);
  const lengthMs = (bye?.atMs ?? (media.at(-1)?.atMs ?? answer.atMs) + FRAME_MS) - answer.atMs;
  if (lengthMs > MAX_REAL_CALL_MS) throw tooLong();
  const agreements = agreementsOf(signals, caller);
  const sideOf = (isCaller: boolean) =>
    media.flatMap(({ by, bytes, atMs }): Heard[] => {
      const packet = (by === caller) === isCaller && parseRtp(bytes);
      if (!packet) return [];
      const named = ({ types }: Agreed) => types.find(({ type }) => type === packet.payloadType);
      // A packet can overtake the answer that changes the codec.
      const agreed = [agreedAt(agreements, atMs), ...agreements].find((each) => each && named(each));
      return [{ ...packet, atMs: atMs - answer.atMs, meaning: agreed && named(agreed) }];
    });
  const [ofCaller, ofAgent] = [sideOf(true), sideOf(false)];
  for (const side of [ofCaller, ofAgent]) assertDecodable(side, signals);
  const [callerCodecs, agentCodecs] = [codecsIn(ofCaller), codecsIn(ofAgent)];
  if (callerCodecs.length + agentCodecs.length === 0 || lengthMs <= 0) {
    const hint = "Capture where the audio passes, with its UDP ports as well as the SIP port.";
    throw unfit("The capture holds none of this call's audio.", isClipped ? WHOLE_PACKETS : hint);
  }
  const sampleRate = Math.max(...[...callerCodecs, ...agentCodecs].map(codecRate));
  const samples = await trackOf(ofCaller, sampleRate, lengthMs);
  const presses = [...eventsIn(ofCaller), ...tonesIn({ sampleRate, samples }), ...infoKeys(call, caller, answer.atMs)];
  const isCallerHeard = callerCodecs.length > 0;
  return {
    form: "pcap",
    precisionMs: 0,
    unheard: agentCodecs.length === 0 ? "agent" : isCallerHeard ? undefined : "caller",
    tracks: { sampleRate, caller: samples, sent: samples, heard: await trackOf(ofAgent, sampleRate, lengthMs) },
    keys: keyPresses(presses).filter(({ startMs }) => startMs >= 0 && startMs < lengthMs),
    ending: { atMs: lengthMs, by: bye && (bye.by === caller ? "caller" : "agent"), cause: bye && causeOf(bye.message) },
    startedAt: new Date(answer.atMs).toISOString(),
    ...capturedOf({ ...call, media }, agreements, caller, { startMs: answer.atMs, endMs: answer.atMs + lengthMs }),
  };
}

function codecsIn(packets: Heard[]) {
  return distinct(packets.flatMap(({ meaning }) => (meaning && isAudio(meaning) ? meaning.name : [])));
}

function assertDecodable(packets: Heard[], signals: Signal[]): void {
  const unread = packets.filter(({ meaning, payload }) => !meaning && payload.length > 0);
  if (unread.length <= MAX_UNREAD_SHARE * packets.length) return;
  const formats = signals.flatMap(({ audio }) => audio?.formats ?? []);
  const names = distinct(unread.map(({ payloadType }) => String(payloadType))).map(
    (type) =>
      formats.find(({ id, encoding }) => id === type && encoding)?.encoding?.slice(0, 30) ?? `payload type ${type}`,
  );
  throw unfit(
    `Its audio is in ${shortList(names)}, and only PCMU, PCMA, G.722 and Opus can be decoded.`,
    "Export the call's audio from Wireshark as a stereo WAV file, and import that.",
  );
}

const isSecure = ({ profile }: MediaSection) => /SAVP/i.test(profile);

/** With the keys that the SDP gave (RFC 4568). */
function decrypted({ signals, media }: SipCall): Sent[] {
  const sectionsOf = (party: Party) => signals.flatMap(({ by, audio }) => (by === party && audio ? audio : []));
  const isKeyed = (party: Party) => sectionsOf(party).some((audio) => isSecure(audio) || audio.cryptos);
  if (!isKeyed("placer") || !isKeyed("taker")) return media;
  const keysOf = (party: Party) =>
    readCryptos(distinct(sectionsOf(party).flatMap(({ cryptos = [] }) => cryptos))).map((key) => new Srtp(key));
  const keys = { placer: keysOf("placer"), taker: keysOf("taker") };
  const opened = media.flatMap((packet) => {
    for (const key of keys[packet.by]) {
      const bytes = isRtcp(packet.bytes) ? key.openRtcp(packet.bytes) : key.openRtp(packet.bytes);
      if (bytes) return { ...packet, bytes };
    }
    return [];
  });
  if (opened.length > 0 || media.length === 0) return opened;
  throw unfit("Its audio is encrypted, and its SIP gives no key that opens it.", "Import a recording of the call.");
}

/** One for each answer to an offer (RFC 3264). An offer that is refused is replaced by the next. */
function agreementsOf(signals: Signal[], caller: Party): Agreed[] {
  const agreements: Agreed[] = [];
  const seen = new Set<string>();
  let offer: { by: Party; audio: MediaSection } | undefined;
  for (const { by, audio, atMs, message, sequence, method } of signals) {
    const key = `${by} ${sequence} ${method} ${message.body}`;
    if (!audio || seen.has(key)) continue;
    seen.add(key);
    const isAnswer = isRequest(message) ? method === "ACK" || method === "PRACK" : true;
    if (!offer || offer.by === by || !isAnswer) {
      offer = { by, audio };
      continue;
    }
    const [own, far] = by === caller ? [audio, offer.audio] : [offer.audio, audio];
    const answered = readPayloads(audio.formats);
    const codec = answered.find(isAudio)?.name;
    const encryption = !isSecure(audio) && !audio.cryptos ? "none" : "sdes";
    const types = [...answered, ...readPayloads(offer.audio.formats), COMFORT_NOISE];
    const [sending, receiving] = [sends(own.direction) && isListening(far), sends(far.direction) && isListening(own)];
    if (codec)
      agreements.push({ atMs, codec, types, packetMs: audio.packetMs ?? FRAME_MS, encryption, sending, receiving });
    // A 200 can answer again what a 183 has answered.
    if (isRequest(message) || message.status >= 200) offer = undefined;
  }
  return agreements;
}

function infoKeys({ signals }: SipCall, caller: Party, zeroMs: number): Press[] {
  const presses = new Map<number, Press>();
  for (const { by, message, method, sequence, atMs } of signals) {
    if (by !== caller || method !== "INFO" || !isRequest(message) || presses.has(sequence)) continue;
    const span = { startMs: atMs - zeroMs - USUAL_PRESS_MS, endMs: atMs - zeroMs };
    takeInfo({ request: message, respond() {} }, (key) => presses.set(sequence, { key, ...span, way: "info" }));
  }
  return [...presses.values()];
}

/** The figures, ladder and pcap, made as those of a simulated call are. The caller's side stands where the rig would. */
function capturedOf(call: SipCall, agreements: Agreed[], caller: Party, span: Span) {
  let nowMs = call.signals[0].atMs;
  const recorder = new Recorder({ nowMs: () => nowMs }, ROOM);
  for (const packet of [...call.signals, ...call.media].sort((a, b) => a.atMs - b.atMs)) {
    const { by, from, to } = packet;
    const bytes = "method" in packet && packet.method === "INFO" ? withoutKey(packet.bytes) : packet.bytes;
    nowMs = packet.atMs;
    const kind = "message" in packet ? "sip" : isRtcp(bytes) ? "rtcp" : "rtp";
    if (by === caller) recorder.packet({ kind, bytes, direction: "sent", local: from, remote: to });
    else recorder.packet({ kind, bytes, direction: "received", local: to, remote: from });
  }
  const capture = recorder.finish(span);
  const secrets = { conceal: blotPersonal, headers: [] };
  return capture && evidenceOf({ ...capture, agreements, wallOffsetMs: 0 }, secrets);
}

/** One by one, such keys can spell a card's number. */
function withoutKey(info: Buffer): Buffer {
  return rewriteSip(info, { bodyLine: (line) => line.replace(/^(signal\s*=\s*)\S+|^[\dA-D#*]{1,2}\s*$/i, "$1***") });
}

import { randomInt } from "node:crypto";
import { CODECS, type Codec, type Direction } from "../../../rig/model/telephony.ts";
import { FRAME_MS } from "../../../rig/ports/wire.ts";
import type { Endpoint } from "../sip/network.ts";
import {
  type Agreement,
  directionFacing,
  isListening,
  packetMsFor,
  receives,
  rtcpEndpoint,
  sends,
} from "./agreement.ts";
import { type Crypto, newCryptos, readCryptos, writeCrypto } from "./crypto.ts";
import { type MediaSection, parseSdp, writeSdp } from "./description.ts";
import { COMFORT_NOISE, formatOf, isAudio, type Payload, payloadsFor, readPayloads } from "./payloads.ts";
import { codecsOf, type MediaSettings } from "./settings.ts";

type Section = Omit<MediaSection, "host">;

/** What this end says of itself. */
interface Terms {
  local: Endpoint;
  /** What this end wants, whatever the far end allows. */
  direction: Direction;
  profile: string;
  payloads: Payload[];
  cryptos: Crypto[];
  rtcpMux: boolean;
  packetMs: number;
  /** A later offer must keep every section in its place, even those that were declined. */
  sections: (Section | "audio")[];
}

interface Choice {
  section: MediaSection;
  /** Those of the far end's that this end can use. */
  payloads: Payload[];
  audio: Agreement["audio"];
  srtp: { ours: Crypto; theirs: Crypto } | undefined;
}

const CLEAR = "RTP/AVP";
const SECURE = "RTP/SAVP";

/** One end's side of offer and answer (RFC 3264), for one stream of audio. */
export class Negotiator {
  /** Why the last description could not be used. */
  problem = "";
  /** What each payload type that may arrive means. The far end should send with our numbers, but many use their own. */
  readonly inbound = new Map([[COMFORT_NOISE.type, COMFORT_NOISE]]);
  /** Every codec that the far end has named. */
  readonly named = new Set<Codec>();
  readonly #codecs: readonly Codec[];
  readonly #extras: Payload["name"][];
  readonly #packetMs: number | undefined;
  readonly #cryptos = newCryptos();
  readonly #sessionId = randomInt(2 ** 31);
  #terms: Terms;
  #offered: Terms | undefined;
  #held = false;
  #version = 0;
  #written = "";

  /** With no settings, it takes every codec. */
  constructor(local: Endpoint, settings?: MediaSettings) {
    const { keys = "rfc4733", silenceSuppression, srtp, packetTime } = settings ?? {};
    this.#codecs = settings ? codecsOf(settings) : CODECS;
    this.#packetMs = packetTime && Number.parseInt(packetTime, 10);
    // Many agents look for INFO or tones only when telephone events were not agreed.
    this.#extras = keys === "rfc4733" ? ["telephone-event"] : [];
    if (silenceSuppression || !settings) this.#extras.push("CN");
    this.#terms = {
      local,
      direction: "sendrecv",
      profile: srtp ? SECURE : CLEAR,
      payloads: payloadsFor(this.#codecs, this.#extras, []),
      cryptos: srtp ? this.#cryptos : [],
      rtcpMux: true,
      packetMs: this.#packetMs ?? FRAME_MS,
      sections: ["audio"],
    };
  }

  /** What is not given stays as it was in the offer that is still open, or else as it was agreed. */
  offer({ direction, codec, local }: { direction?: Direction; codec?: Codec; local?: Endpoint } = {}): string {
    const terms = this.#offered ?? this.#terms;
    const payloads = codec ? payloadsFor([codec], this.#extras, [...this.inbound.values()]) : terms.payloads;
    this.#offered = { ...terms, payloads, direction: direction ?? terms.direction, local: local ?? terms.local };
    this.#expect(payloads);
    return this.#write(this.#offered);
  }

  rollback(): void {
    this.#offered = undefined;
  }

  /** What the answer would settle, with the offer left open. Undefined if it holds no audio that this end can use. */
  preview(answer: string): Agreement | undefined {
    const terms = this.#offered ?? this.#terms;
    const keyFor = ({ suite }: Crypto) => terms.cryptos.find((ours) => ours.suite === suite);
    const choice = this.#choose(parseSdp(answer), terms, keyFor);
    // An answer to a hold says nothing of what the far end itself wants.
    return (
      choice && this.#agree(choice, terms, terms.direction === "sendrecv" ? !isListening(choice.section) : this.#held)
    );
  }

  accept(answer: string): Agreement | undefined {
    const agreement = this.preview(answer);
    if (!agreement) return undefined;
    this.#terms = { ...(this.#offered ?? this.#terms), rtcpMux: agreement.rtcpMux };
    this.#offered = undefined;
    this.#held = agreement.held;
    return agreement;
  }

  /** Undefined, with nothing changed, if the offer holds no audio that this end can use. */
  answer(offer: string): { sdp: string; agreement: Agreement } | undefined {
    const sections = parseSdp(offer);
    const choice = this.#choose(sections, this.#terms, ({ suite, tag }) => {
      const ours = this.#cryptos.find((one) => one.suite === suite);
      return ours && { ...ours, tag };
    });
    if (!choice || !sections) return undefined;
    const { section, payloads, audio, srtp } = choice;
    const isUseful = ({ clockRate }: Payload) => payloads.some((one) => isAudio(one) && one.clockRate === clockRate);
    const keys = keysFor(audio, payloads);
    this.#terms = {
      ...this.#terms,
      profile: section.profile,
      payloads: payloads.filter((payload) => isUseful(payload) || payload === keys),
      cryptos: srtp ? [srtp.ours] : [],
      rtcpMux: section.rtcpMux === true,
      packetMs: this.#packetMsFor(choice),
      sections: sections.map((one) => (one === section ? "audio" : declined(one))),
    };
    this.#offered = undefined;
    this.#held = !isListening(section);
    const direction = directionFacing(section.direction, this.#terms.direction);
    return { sdp: this.#write({ ...this.#terms, direction }), agreement: this.#agree(choice, this.#terms, this.#held) };
  }

  #choose(sections: MediaSection[] | undefined, terms: Terms, keyFor: (theirs: Crypto) => Crypto | undefined) {
    const codecs = new Set([...terms.payloads.filter(isAudio).map(({ name }) => name), ...this.#codecs]);
    const wanted: string[] = [...codecs, ...this.#extras];
    this.problem = sections ? `it has no audio in ${[...codecs].join(" or ")}` : "it is not SDP that can be read";
    for (const section of sections ?? []) {
      const payloads = readPayloads(section.formats).filter(({ name }) => wanted.includes(name));
      const audio = payloads.find(isAudio);
      if (section.kind !== "audio" || section.port === 0 || !audio) continue;
      const [srtp] = readCryptos(section.cryptos).flatMap((theirs) => {
        const ours = keyFor(theirs);
        return ours ? [{ ours, theirs }] : [];
      });
      const problem = securityProblem(section.profile, srtp !== undefined, terms.cryptos.length > 0);
      if (!problem) return { section, payloads, audio, srtp } satisfies Choice;
      this.problem = problem;
    }
    return undefined;
  }

  #agree(choice: Choice, terms: Terms, held: boolean): Agreement {
    const { section, payloads, audio, srtp } = choice;
    const remote = { host: section.host, port: section.port };
    const rtcpMux = terms.rtcpMux && section.rtcpMux === true;
    this.#expect(payloads);
    for (const { name } of readPayloads(section.formats).filter(isAudio)) this.named.add(name);
    return {
      remote,
      remoteRtcp: rtcpMux ? remote : rtcpEndpoint(section),
      rtcpMux,
      direction: section.direction,
      held,
      sending: sends(terms.direction) && isListening(section),
      receiving: receives(terms.direction) && sends(section.direction),
      audio,
      keys: keysFor(audio, payloads),
      comfortNoise: payloads.find(({ name, clockRate }) => name === "CN" && clockRate === audio.clockRate),
      packetMs: this.#packetMsFor(choice),
      srtp,
    };
  }

  /** `ptime` is only a wish (RFC 8866 §6.4), so the user's own comes first. */
  #packetMsFor({ audio, section }: Choice): number {
    return packetMsFor(audio.name, this.#packetMs ?? section.packetMs ?? FRAME_MS, section.maxPacketMs);
  }

  #expect(payloads: Payload[]): void {
    for (const payload of payloads) this.inbound.set(payload.type, payload);
  }

  /** The version goes up only when the description has changed (§8). */
  #write({ local: { host, port }, payloads, cryptos, sections, ...rest }: Terms): string {
    const formats = payloads.map(formatOf);
    const audio: Section = { ...rest, kind: "audio", port, formats, cryptos: cryptos.map(writeCrypto) };
    const all = sections.map((section) => (section === "audio" ? audio : section));
    const write = (version: number) => writeSdp({ host, sessionId: this.#sessionId, version }, all);
    if (write(this.#version) !== this.#written) this.#written = write(++this.#version);
    return this.#written;
  }
}

/** Events belong at the audio's clock rate (RFC 4733 §2.1), but many agents name only 8000 beside Opus. */
function keysFor(audio: Payload, payloads: Payload[]): Payload | undefined {
  const events = payloads.filter(({ name }) => name === "telephone-event");
  return (
    events.find(({ clockRate }) => clockRate === audio.clockRate) ?? events.find(({ clockRate }) => clockRate === 8000)
  );
}

function securityProblem(profile: string, hasKey: boolean, needsKey: boolean): string | undefined {
  if (profile !== CLEAR && profile !== SECURE) return `its audio is neither ${CLEAR} nor ${SECURE}`;
  if (hasKey) return undefined;
  if (needsKey) return "it has no SRTP key that can be used, and this call must be encrypted";
  return profile === SECURE ? "it asks for SRTP, with no key that was offered or can be used" : undefined;
}

function declined({ kind, profile, formats }: MediaSection): Section {
  return { kind, profile, formats, port: 0, direction: "inactive" };
}

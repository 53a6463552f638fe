import type { Direction } from "../../../rig/model/telephony.ts";
import { FRAME_MS } from "../../../rig/ports/wire.ts";
import { type CodecName, STATIC_PAYLOAD_TYPES } from "./codecs.ts";
import { type Format, type MediaSection, parseSdp, writeSdp } from "./description.ts";

export type Payload = CodecName | "keys";

/** What an offer and its answer settled. */
export interface Agreement {
  remote: { host: string; port: number };
  /** False while the far end does not want audio, as on hold. */
  sending: boolean;
  codec: CodecName;
  /** The payload types to send with. */
  audioType: number;
  keysType: number | undefined;
  /** What each payload type that may arrive means. */
  inbound: Map<number, Payload>;
}

type Section = Omit<MediaSection, "host">;
type Numbered = [type: number, payload: Payload];

const PROFILE = "RTP/AVP";
const USUAL_KEYS_TYPE = 101;
const MIRRORED: Record<Direction, Direction> = {
  sendrecv: "sendrecv",
  sendonly: "recvonly",
  recvonly: "sendonly",
  inactive: "inactive",
};

function encodingOf(payload: Payload): string {
  return `${payload === "keys" ? "telephone-event" : payload}/8000`;
}

/** One end's side of offer and answer (RFC 3264), for one stream of audio. */
export class Negotiator {
  readonly #local: { host: string; port: number };
  readonly #codecs: readonly CodecName[];
  /** What this end last said that it receives. */
  #formats: Numbered[];
  /** A later offer must keep every section in its place, even those that were declined. */
  #sections: (Section | "audio")[] = ["audio"];
  #version = 0;
  #written = "";

  constructor(local: { host: string; port: number }, codecs: readonly CodecName[]) {
    this.#local = local;
    this.#codecs = codecs;
    this.#formats = [
      ...codecs.map((codec): Numbered => [STATIC_PAYLOAD_TYPES[codec], codec]),
      [USUAL_KEYS_TYPE, "keys"],
    ];
  }

  offer(): string {
    return this.#write("sendrecv");
  }

  /** Undefined if the answer holds no audio that this end can use. */
  accept(answer: string): Agreement | undefined {
    return this.#choose(parseSdp(answer) ?? [])?.agreement;
  }

  /** Undefined, with nothing changed, if the offer holds no audio that this end can use. */
  answer(offer: string): { sdp: string; agreement: Agreement } | undefined {
    const sections = parseSdp(offer) ?? [];
    const chosen = this.#choose(sections);
    if (!chosen) return undefined;
    const { agreement } = chosen;
    this.#formats = [[agreement.audioType, agreement.codec]];
    if (agreement.keysType !== undefined) this.#formats.push([agreement.keysType, "keys"]);
    this.#sections = sections.map((section) =>
      section === chosen.section ? "audio" : { ...section, port: 0, direction: "inactive" },
    );
    return { sdp: this.#write(MIRRORED[chosen.section.direction]), agreement };
  }

  #choose(sections: MediaSection[]): { section: MediaSection; agreement: Agreement } | undefined {
    for (const section of sections) {
      const usable = section.kind === "audio" && section.profile === PROFILE && section.port > 0;
      const agreement = usable ? this.#agree(section) : undefined;
      if (agreement) return { section, agreement };
    }
    return undefined;
  }

  #agree({ host, port, formats, direction }: MediaSection): Agreement | undefined {
    const theirs = formats.flatMap((format) => this.#recognise(format));
    const audio = theirs.find((entry): entry is [number, CodecName] => entry[1] !== "keys");
    if (!audio) return undefined;
    // An address of all zeros is the older way to say hold (§8.4).
    const listening = direction !== "sendonly" && direction !== "inactive" && host !== "0.0.0.0" && host !== "::";
    return {
      remote: { host, port },
      sending: listening,
      audioType: audio[0],
      codec: audio[1],
      keysType: theirs.find(([, payload]) => payload === "keys")?.[0],
      // The far end should send with this end's numbers, but many send with their own.
      inbound: new Map([...this.#formats, ...theirs]),
    };
  }

  #recognise({ id, encoding }: Format): Numbered[] {
    const type = Number(id);
    if (!/^\d+$/.test(id) || type > 127) return [];
    const named = encoding?.toLowerCase().replace(/\/1$/, "");
    const payload = [...this.#codecs, "keys" as const].find((candidate) =>
      named === undefined
        ? candidate !== "keys" && STATIC_PAYLOAD_TYPES[candidate] === type
        : named === encodingOf(candidate).toLowerCase(),
    );
    return payload ? [[type, payload]] : [];
  }

  /** The version goes up only when the description has changed (§8). */
  #write(direction: Direction): string {
    const { host, port } = this.#local;
    const formats = this.#formats.map(([type, payload]) => ({
      id: String(type),
      encoding: encodingOf(payload),
      parameters: payload === "keys" ? "0-15" : undefined,
    }));
    const audio: Section = { kind: "audio", port, profile: PROFILE, formats, direction, packetMs: FRAME_MS };
    const sections = this.#sections.map((section) => (section === "audio" ? audio : section));
    const write = (version: number) => writeSdp({ host, sessionId: port, version }, sections);
    if (write(this.#version) !== this.#written) this.#written = write(++this.#version);
    return this.#written;
  }
}

import type { Codec, Direction } from "../../../rig/model/telephony.ts";
import { list } from "../../../rig/model/wording.ts";
import type { TappedMedia } from "../../../rig/ports/tap.ts";
import { sectionsOf } from "./description.ts";

/** Each codec as browsers offer it, with the payload type of the keys that share its clock. */
export const FORMATS: Record<Codec, { type: number; clockRate: number; keyType: number }> = {
  opus: { type: 111, clockRate: 48_000, keyType: 110 },
  G722: { type: 9, clockRate: 8000, keyType: 126 },
  PCMU: { type: 0, clockRate: 8000, keyType: 126 },
  PCMA: { type: 8, clockRate: 8000, keyType: 126 },
};
const FIRST_DYNAMIC_TYPE = 96;

/** The audio that the far end's description settles. */
export interface Agreement {
  codec: Codec;
  audioType: number;
  keys?: { type: number; clockRate: number };
  types: TappedMedia["types"];
  /** From the far end's side. */
  direction: Direction;
}

/** The far end's first choice among `codecs` is taken. Throws if it names none of them. */
export function agreementIn(sdp: string, codecs: readonly Codec[]): Agreement {
  const [session = "", ...sections] = sectionsOf(sdp);
  const audio = sections.find((section) => section.startsWith("m=audio ")) ?? "";
  const listed = /^m=audio \S+ \S+ (.*)/.exec(audio)?.[1]?.match(/\d+/g) ?? [];
  const types = [...new Set(listed.map(Number))]
    .filter((type) => type < 128)
    .flatMap((type) => read(audio, type, codecs));
  const first = types.find(({ name }) => name !== "telephone-event");
  const codec = codecs.find((name) => name === first?.name);
  if (!first || !codec) throw new Error(`it has no ${list(codecs.map(codecName), "or")}`);
  const events = types.filter(({ name, clockRate }) => name === "telephone-event" && clockRate > 0);
  // Some PBXs have keys only at 8 kHz, even beside Opus, and browsers use them.
  const keys = events.find(({ clockRate }) => clockRate === first.clockRate) ?? events[0];
  const direction = directionIn(audio) ?? directionIn(session) ?? "sendrecv";
  return { codec, audioType: first.type, keys, types, direction };
}

export const codecName = (codec: Codec) => (codec === "opus" ? "Opus" : codec);

function read(audio: string, type: number, codecs: readonly Codec[]): TappedMedia["types"] {
  const [, named, rate] = new RegExp(`^a=rtpmap:${type} ([\\w-]+)/(\\d+)`, "m").exec(audio) ?? [];
  if (named?.toLowerCase() === "telephone-event") return [{ type, name: "telephone-event", clockRate: Number(rate) }];
  const name = codecs.find((codec) =>
    named
      ? named.toLowerCase() === codec.toLowerCase() && Number(rate) === FORMATS[codec].clockRate
      : type < FIRST_DYNAMIC_TYPE && type === FORMATS[codec].type,
  );
  return name ? [{ type, name, clockRate: FORMATS[name].clockRate }] : [];
}

function directionIn(section: string): Direction | undefined {
  return /^a=(sendrecv|sendonly|recvonly|inactive)\s*$/m.exec(section)?.[1] as Direction | undefined;
}

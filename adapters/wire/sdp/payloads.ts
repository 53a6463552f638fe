import { CODECS, type Codec } from "../../../rig/model/telephony.ts";
import type { TappedMedia } from "../../../rig/ports/tap.ts";
import type { Format } from "./description.ts";

/** What a payload type stands for. */
export type Payload = TappedMedia["types"][number];

const FIRST_DYNAMIC_TYPE = 96;

/** Gateways send it whether or not it was agreed. */
export const COMFORT_NOISE: Payload = { type: 13, name: "CN", clockRate: 8000 };

/** With the numbers of RFC 3551 §6, or the customary ones. G.722's clock runs at half its sample rate (§4.5.2). */
const KNOWN: Payload[] = [
  { type: 0, name: "PCMU", clockRate: 8000 },
  { type: 8, name: "PCMA", clockRate: 8000 },
  { type: 9, name: "G722", clockRate: 8000 },
  { type: 111, name: "opus", clockRate: 48_000 },
  { type: 101, name: "telephone-event", clockRate: 8000 },
  { type: 110, name: "telephone-event", clockRate: 48_000 },
  COMFORT_NOISE,
];

export function isAudio(payload: Payload): payload is Payload & { name: Codec } {
  return (CODECS as readonly string[]).includes(payload.name);
}

function isSame(a: Payload, b: Payload): boolean {
  return a.name === b.name && a.clockRate === b.clockRate;
}

/** The codecs and then the extras at their clock rates, each under the number that the call has `used` for it. */
export function payloadsFor(codecs: readonly Codec[], extras: Payload["name"][], used: Payload[]): Payload[] {
  const audio = codecs.flatMap((codec) => KNOWN.filter(({ name }) => name === codec));
  const fits = ({ name, clockRate }: Payload) =>
    extras.includes(name) &&
    // Many agents know events only at 8000, even beside Opus.
    (audio.some((one) => one.clockRate === clockRate) || (name === "telephone-event" && clockRate === 8000));
  const taken = new Set(used.map(({ type }) => type));
  return [...audio, ...KNOWN.filter(fits)].map((payload) => {
    const earlier = used.findLast((one) => isSame(one, payload));
    if (earlier) return earlier;
    let { type } = payload;
    if (taken.has(type)) type = FIRST_DYNAMIC_TYPE;
    while (taken.has(type)) type++;
    taken.add(type);
    return { ...payload, type };
  });
}

/** The formats that are known, each once. */
export function readPayloads(formats: Format[]): Payload[] {
  const found: Payload[] = [];
  for (const { id, encoding } of formats) {
    const type = Number(id);
    // RFC 5761 §4: the types from 64 to 95 would be taken for RTCP.
    if (!/^\d+$/.test(id) || type > 127 || (type >= 64 && type < FIRST_DYNAMIC_TYPE)) continue;
    const known = KNOWN.find((payload) =>
      encoding === undefined ? payload.type === type && type < FIRST_DYNAMIC_TYPE : isNamed(payload, encoding),
    );
    if (known && !found.some((one) => one.type === type || isSame(one, known))) found.push({ ...known, type });
  }
  return found;
}

function isNamed({ name, clockRate }: Payload, encoding: string): boolean {
  const [written, rate, channels = "1"] = encoding.toLowerCase().split("/");
  return written === name.toLowerCase() && Number(rate) === clockRate && (channels === "1" || name === "opus");
}

export function formatOf({ type, name, clockRate }: Payload): Format {
  return {
    id: String(type),
    // RFC 7587 §7: Opus is always written as two channels.
    encoding: `${name}/${clockRate}${name === "opus" ? "/2" : ""}`,
    parameters: name === "telephone-event" ? "0-15" : undefined,
  };
}

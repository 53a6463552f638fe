import type { MediaPacket, WireInput } from "../../../rig/ports/wire.ts";

/** In the order of their RFC 4733 event codes. */
export const KEYS = "0123456789*#ABCD";

const END_BIT = 0x80;
/** In -dBm0. */
const VOLUME = 10;
const MAX_DURATION_TICKS = 0xffff;
/** How many presses back a late packet is still recognised. */
const REMEMBERED_PRESSES = 32;

/** The four bytes of a telephone event. */
export function writeKeyEvent(code: number, durationTicks: number, end: boolean): Uint8Array {
  const duration = Math.min(durationTicks, MAX_DURATION_TICKS);
  return Uint8Array.of(code, (end ? END_BIT : 0) | VOLUME, duration >> 8, duration & 0xff);
}

function keyIn(payload: Uint8Array): string | undefined {
  return payload.length < 4 ? undefined : KEYS[payload[0] ?? -1];
}

/** Turns telephone-event packets into one key for each press, whichever of them are lost, repeated or late. */
export class KeyReceiver {
  readonly #seen = new Set<string>();

  /** What a wire reports of a telephone-event packet. */
  inputsOf(packet: Omit<MediaPacket, "sequence">, marker: boolean): WireInput[] {
    const key = keyIn(packet.payload);
    if (key === undefined) return [];
    const raw: WireInput = { type: "key-packet", key, timestamp: packet.timestamp, marker };
    return this.receive(packet) ? [raw, { type: "key", key }] : [raw];
  }

  /** The key, if this packet is the first news of its press. */
  receive({ ssrc, timestamp, payload }: Pick<MediaPacket, "ssrc" | "timestamp" | "payload">): string | undefined {
    const key = keyIn(payload);
    if (key === undefined) return undefined;
    // The key is part of the name because some senders give successive keys one timestamp.
    const press = (at: number) => `${ssrc} ${at >>> 0} ${key}`;
    if (this.#seen.has(press(timestamp))) return undefined;
    // RFC 4733 §2.5.1.3: a press that outlasts the duration field goes on under a new timestamp.
    const continues = this.#seen.has(press(timestamp - MAX_DURATION_TICKS));
    this.#remember(press(timestamp));
    return continues ? undefined : key;
  }

  #remember(press: string): void {
    this.#seen.add(press);
    const [oldest] = this.#seen;
    if (oldest !== undefined && this.#seen.size > REMEMBERED_PRESSES) this.#seen.delete(oldest);
  }
}

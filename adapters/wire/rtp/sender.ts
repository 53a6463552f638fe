import { RigError } from "../../../rig/model/errors.ts";
import type { KeyQuirk } from "../../../rig/model/injection.ts";
import type { Random } from "../../../rig/model/random.ts";
import { FRAME_MS } from "../../../rig/ports/wire.ts";
import { KEYS, writeKeyEvent } from "./keys.ts";
import type { RtpPacket } from "./packet.ts";

/** A packet but for its payload type, which the channel negotiated for each `kind`. */
export interface OutgoingPacket extends Omit<RtpPacket, "payloadType"> {
  kind: "audio" | "key";
}

/** The stretch of the call that one packet covers. */
export interface Slot {
  startMs: number;
  lengthMs: number;
}

interface Press {
  code: number;
  lengthMs: number;
  quirk?: KeyQuirk;
  startMs?: number;
  endsSent: number;
}

/** RFC 4733 §2.5.1.4. */
const END_COPIES = 3;
/** The part of a long press in which no updates are sent. */
const UPDATE_GAP = { fromMs: 600, toMs: 1000 };

/** Numbers one stream's packets. Keys share the audio's clock and sequence numbers. */
export class RtpSender {
  readonly #random: Random;
  #presses: Press[] = [];
  #ssrc = 0;
  #clockRate = 0;
  #firstTimestamp = 0;
  #sequence = 0;
  #audioEndMs: number | undefined;
  #keyTimestamp: number | undefined;

  constructor({ clockRate, random, ssrc }: { clockRate: number; random: Random; ssrc?: number }) {
    this.#random = random;
    this.restart(clockRate, ssrc);
  }

  get ssrc(): number {
    return this.#ssrc;
  }

  get clockRate(): number {
    return this.#clockRate;
  }

  /** Goes on as a new source. A key that is down is let go, or it would count twice. */
  restart(clockRate = this.#clockRate, ssrc = this.#below(2 ** 32)): void {
    this.#ssrc = ssrc;
    this.#clockRate = clockRate;
    this.#firstTimestamp = this.#below(2 ** 32);
    // SRTP receivers cannot tell that a stream wrapped before they first heard it, so start well short of the wrap.
    this.#sequence = this.#below(2 ** 15);
    this.#audioEndMs = undefined;
    this.#keyTimestamp = undefined;
    this.#presses = this.#presses.filter(({ startMs }) => startMs === undefined);
  }

  /** Moves the timestamps on, and marks the next packet, as a gateway does when it switches between sources. */
  jump(byMs: number): void {
    this.#firstTimestamp = this.#timestampAt(byMs);
    this.#audioEndMs = undefined;
  }

  /** The key takes the place of audio from the next packet on, or once earlier keys are done. */
  pressKey(key: string, lengthMs: number, quirk?: KeyQuirk): void {
    const code = key.length === 1 ? KEYS.indexOf(key.toUpperCase()) : -1;
    if (code < 0) throw new RigError({ code: "internal", message: `A phone has no key "${key}".` });
    const frames = Math.max(1, Math.round(lengthMs / FRAME_MS));
    this.#presses.push({ code, lengthMs: frames * FRAME_MS, quirk, endsSent: 0 });
  }

  /** For a packet to each frame. `index` counts frames from the start of the call, and may skip. */
  next(index: number, audio: Uint8Array): OutgoingPacket {
    const slot = { startMs: index * FRAME_MS, lengthMs: FRAME_MS };
    return this.key(slot) ?? this.audio(slot, audio);
  }

  audio({ startMs, lengthMs }: Slot, payload: Uint8Array): OutgoingPacket {
    const marker = this.#audioEndMs !== startMs;
    this.#audioEndMs = startMs + lengthMs;
    return this.#number("audio", this.#timestampAt(startMs), marker, payload);
  }

  /** RFC 3389 §4: it is never marked, and the audio after it is. */
  comfortNoise({ startMs }: Slot, payload: Uint8Array): OutgoingPacket {
    return this.#number("audio", this.#timestampAt(startMs), false, payload);
  }

  /** Undefined unless the slot belongs to a key. */
  key({ startMs, lengthMs }: Slot, eventRate = this.#clockRate): OutgoingPacket | undefined {
    const [press] = this.#presses;
    if (!press || isInGap(press, startMs)) return undefined;
    const isFirst = press.startMs === undefined;
    if (this.#keyTimestamp === undefined || (isFirst && press.quirk !== "shared-timestamp")) {
      this.#keyTimestamp = this.#timestampAt(startMs);
    }
    press.startMs ??= startMs;
    const heldMs = Math.min(press.lengthMs, startMs + lengthMs - press.startMs);
    const end = heldMs === press.lengthMs;
    if (end && ++press.endsSent === END_COPIES) this.#presses.shift();
    const event = writeKeyEvent(press.code, (heldMs * eventRate) / 1000, end && press.quirk !== "no-end");
    return this.#number("key", this.#keyTimestamp, isFirst && press.quirk !== "no-marker", event);
  }

  #number(kind: OutgoingPacket["kind"], timestamp: number, marker: boolean, payload: Uint8Array): OutgoingPacket {
    const sequence = this.#sequence;
    this.#sequence = (sequence + 1) & 0xffff;
    return { kind, ssrc: this.#ssrc, sequence, timestamp, marker, payload };
  }

  #timestampAt(ms: number): number {
    return (this.#firstTimestamp + (ms * this.#clockRate) / 1000) >>> 0;
  }

  #below(limit: number): number {
    return Math.floor(this.#random() * limit);
  }
}

function isInGap({ quirk, startMs }: Press, atMs: number): boolean {
  const heldMs = atMs - (startMs ?? atMs);
  return quirk === "long-press" && heldMs >= UPDATE_GAP.fromMs && heldMs < UPDATE_GAP.toMs;
}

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

interface Press {
  code: number;
  frames: number;
  quirk?: KeyQuirk;
  startIndex?: number;
  endsSent: number;
}

/** RFC 4733 §2.5.1.4. */
const END_COPIES = 3;
/** The part of a long press in which no updates are sent. */
const UPDATE_GAP = { fromMs: 600, toMs: 1000 };

/** Numbers one stream's packets, a packet for each frame. Keys share the audio's clock rate and sequence numbers. */
export class RtpSender {
  readonly ssrc: number;
  readonly #frameTicks: number;
  readonly #firstTimestamp: number;
  readonly #presses: Press[] = [];
  #sequence: number;
  #lastAudioIndex: number | undefined;
  /** The frame whose timestamp the latest key has. */
  #keyIndex: number | undefined;

  constructor({ clockRate, random, ssrc }: { clockRate: number; random: Random; ssrc?: number }) {
    const below = (limit: number) => Math.floor(random() * limit);
    this.ssrc = ssrc ?? below(2 ** 32);
    this.#frameTicks = (clockRate * FRAME_MS) / 1000;
    this.#firstTimestamp = below(2 ** 32);
    // SRTP receivers cannot tell that a stream wrapped before they first heard it, so start well short of the wrap.
    this.#sequence = below(2 ** 15);
  }

  /** The key takes the place of audio from the next frame on, or once earlier keys are done. */
  pressKey(key: string, lengthMs: number, quirk?: KeyQuirk): void {
    const code = key.length === 1 ? KEYS.indexOf(key.toUpperCase()) : -1;
    if (code < 0) throw new RigError({ code: "internal", message: `A phone has no key "${key}".` });
    this.#presses.push({ code, frames: Math.max(1, Math.round(lengthMs / FRAME_MS)), quirk, endsSent: 0 });
  }

  /** `index` counts frames from the start of the call, and may skip. */
  next(index: number, audio: Uint8Array): OutgoingPacket {
    const [press] = this.#presses;
    if (press && !isInGap(press, index)) return this.#nextOfPress(press, index);
    const marker = this.#lastAudioIndex !== index - 1;
    this.#lastAudioIndex = index;
    return this.#number("audio", index, marker, audio);
  }

  #nextOfPress(press: Press, index: number): OutgoingPacket {
    const isFirst = press.startIndex === undefined;
    const marker = isFirst && press.quirk !== "no-marker";
    if (this.#keyIndex === undefined || (isFirst && press.quirk !== "shared-timestamp")) this.#keyIndex = index;
    press.startIndex ??= index;
    const frames = Math.min(press.frames, index - press.startIndex + 1);
    const end = frames === press.frames;
    if (end && ++press.endsSent === END_COPIES) this.#presses.shift();
    return this.#number("key", this.#keyIndex, marker, writeKeyEvent(press.code, frames * this.#frameTicks, end));
  }

  #number(kind: OutgoingPacket["kind"], index: number, marker: boolean, payload: Uint8Array): OutgoingPacket {
    const sequence = this.#sequence;
    this.#sequence = (sequence + 1) & 0xffff;
    const timestamp = (this.#firstTimestamp + index * this.#frameTicks) >>> 0;
    return { kind, ssrc: this.ssrc, sequence, timestamp, marker, payload };
  }
}

function isInGap({ quirk, startIndex }: Press, index: number): boolean {
  const heldMs = (index - (startIndex ?? index)) * FRAME_MS;
  return quirk === "long-press" && heldMs >= UPDATE_GAP.fromMs && heldMs < UPDATE_GAP.toMs;
}

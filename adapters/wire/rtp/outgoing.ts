import { joinSamples, samplesIn, silence } from "../../../rig/audio/clip.ts";
import { joinFrames } from "../../../rig/audio/frames.ts";
import { levelDb } from "../../../rig/audio/level.ts";
import type { KeyQuirk } from "../../../rig/model/injection.ts";
import type { Codec } from "../../../rig/model/telephony.ts";
import { FRAME_MS } from "../../../rig/ports/wire.ts";
import { CODEC_DELAYS_MS, type Encoders } from "../codecs/coders.ts";
import { delay, rateChange, rateChangeMs, type Stage } from "../codecs/rate-change.ts";
import { keyTone } from "../codecs/tones.ts";
import { type Agreement, packetMsFor } from "../sdp/agreement.ts";
import { codecRate, type MediaSettings } from "../sdp/settings.ts";
import type { RtpPacket } from "./packet.ts";
import { type OutgoingPacket, RtpSender, type Slot } from "./sender.ts";

/** Silence suppression: what counts as silence, how long it must last, and how often NAT is reminded of the stream. */
const QUIET_DB = -55;
const HANGOVER_MS = 200;
const REMINDER_MS = 2000;
/** Twice the least that Q.24 asks between tones. */
const TONE_PAUSE_MS = 80;
const NO_SAMPLES: Int16Array = new Int16Array(0);

type Format = Pick<Agreement, "audio" | "keys" | "comfortNoise" | "packetMs">;

export interface DuePacket {
  packet: RtpPacket;
  /** How long after the frame that completed it, so that packets leave evenly. */
  afterMs: number;
}

/** How long the start of a packet can wait for the frame that holds its end. */
function fillMs(packetMs: number): number {
  return (Math.ceil(packetMs / FRAME_MS) - 1) * FRAME_MS;
}

/** Turns the frames of a wire into the packets that were agreed. */
export class Outgoing {
  readonly sender = new RtpSender({ clockRate: 8000, random: Math.random });
  /** From a frame to the far end's decoder, leaving out the network. */
  delayMs = 0;
  readonly #encoders: Encoders;
  readonly #settings: MediaSettings;
  #format: Format | undefined;
  #first: { packetMs: number; delayMs: number } | undefined;
  #sampleRate = 0;
  #prepare: Stage = (samples) => samples;
  /** At the codec's rate. */
  #unsent: { startMs: number; samples: Int16Array } = { startMs: 0, samples: NO_SAMPLES };
  #nextIndex: number | undefined;
  #tones = NO_SAMPLES;
  #quietMs = 0;
  #remindAtMs = 0;

  constructor(encoders: Encoders, settings: MediaSettings) {
    this.#encoders = encoders;
    this.#settings = settings;
  }

  /**
   * A record allows for one delay from start to end. So packets never grow longer than they began, and audio is held
   * back to match the slowest of the `foreseen` codecs.
   */
  follow(format: Format, sampleRate: number, foreseen: Codec[]): void {
    const { name: codec, clockRate } = format.audio;
    const codingMs = (one: Codec) => CODEC_DELAYS_MS[one] + rateChangeMs(sampleRate, codecRate(one));
    this.#first ??= {
      packetMs: format.packetMs,
      delayMs: fillMs(format.packetMs) + Math.max(...[codec, ...foreseen].map(codingMs)),
    };
    const packetMs = packetMsFor(codec, format.packetMs, this.#first.packetMs);
    const isSame = codec === this.#format?.audio.name && packetMs === this.#format.packetMs;
    this.#format = { ...format, packetMs };
    if (isSame) return;

    // RFC 7160 §4.1: a new clock rate takes a new source.
    if (clockRate !== this.sender.clockRate) this.sender.restart(clockRate);
    const ownMs = fillMs(packetMs) + codingMs(codec);
    this.delayMs = Math.max(ownMs, this.#first.delayMs);
    const holdBack = delay(samplesIn(this.delayMs - ownMs, sampleRate));
    const change = rateChange(sampleRate, codecRate(codec));
    this.#prepare = (frame) => change(holdBack(frame));
    this.#sampleRate = sampleRate;
    this.#nextIndex = undefined;
  }

  get packetMs(): number {
    return this.#format?.packetMs ?? FRAME_MS;
  }

  pressKey(key: string, lengthMs: number, quirk?: KeyQuirk): void {
    if (this.#settings.keys === "tones") {
      const pause = silence(TONE_PAUSE_MS, this.#sampleRate).samples;
      this.#tones = joinSamples([this.#tones, keyTone(key, lengthMs, this.#sampleRate), pause]);
    } else this.sender.pressKey(key, lengthMs, quirk);
  }

  /** The packets that this frame completes. */
  pack(frame: Int16Array, index: number): DuePacket[] {
    const format = this.#format;
    if (!format) return [];
    const { packetMs } = format;
    const nowMs = index * FRAME_MS;
    const earlier = index === this.#nextIndex ? this.#unsent : { startMs: nowMs, samples: NO_SAMPLES };
    this.#nextIndex = index + 1;
    let { startMs } = earlier;
    let samples = joinFrames(earlier.samples, this.#prepare(this.#withTones(frame)));
    const size = samplesIn(packetMs, codecRate(format.audio.name));
    const due: DuePacket[] = [];
    for (; samples.length >= size; startMs += packetMs) {
      const fits = samples.length === size;
      const packet = this.#packetFor(
        { startMs, lengthMs: packetMs },
        fits ? samples : samples.subarray(0, size),
        format,
      );
      samples = fits ? NO_SAMPLES : samples.subarray(size);
      if (packet) due.push({ packet, afterMs: startMs + fillMs(packetMs) - nowMs });
    }
    this.#unsent = { startMs, samples };
    return due;
  }

  /** A phone mutes its microphone while a key is down. */
  #withTones(frame: Int16Array): Int16Array {
    if (this.#tones.length === 0) return frame;
    const muted = frame.slice();
    muted.set(this.#tones.subarray(0, frame.length));
    this.#tones = this.#tones.subarray(frame.length);
    return muted;
  }

  #packetFor(slot: Slot, samples: Int16Array, { audio, keys, comfortNoise }: Format): RtpPacket | undefined {
    const key = keys && this.sender.key(slot, keys.clockRate);
    if (key) return typed(key, keys.type);

    const db = this.#settings.silenceSuppression ? levelDb(samples) : 0;
    this.#quietMs = db < QUIET_DB ? this.#quietMs + slot.lengthMs : 0;
    if (this.#quietMs <= HANGOVER_MS) this.#remindAtMs = 0;
    else if (slot.startMs < this.#remindAtMs) return undefined;
    else {
      this.#remindAtMs = slot.startMs + REMINDER_MS;
      // RFC 3389 §3: the level alone, in -dBov. Where that was not agreed, the quiet audio goes instead.
      const level = Uint8Array.of(Math.round(-db));
      if (comfortNoise) return typed(this.sender.comfortNoise(slot, level), comfortNoise.type);
    }
    return typed(this.sender.audio(slot, this.#encoders[audio.name](samples)), audio.type);
  }
}

/** Field by field, since a spread would take longer than the encoding. */
function typed({ ssrc, sequence, timestamp, marker, payload }: OutgoingPacket, payloadType: number): RtpPacket {
  return { payloadType, marker, sequence, timestamp, ssrc, payload };
}

import { cut, lengthMs } from "../../rig/audio/clip.ts";
import { activeLevelDb } from "../../rig/audio/level.ts";
import { edgesOf } from "../../rig/hear/edges.ts";
import { Ear } from "../../rig/media/ear.ts";
import { HealthWatch } from "../../rig/media/health-watch.ts";
import { SoundDetector, type SoundEdge } from "../../rig/media/sound-detector.ts";
import { Speaker } from "../../rig/media/speaker.ts";
import type { Span } from "../../rig/model/call.ts";
import type { Clock } from "../../rig/ports/clock.ts";
import type { Wire, WireInput } from "../../rig/ports/wire.ts";
import { KEY_SLOT_MS, PLAY_BACK_STEP_MS, PRESSED_SLOTS, type Script, scriptAt } from "../../rig/route/script.ts";
import { TrackBuffer } from "./track-buffer.ts";

/** A call that nobody hangs up must not run up a bill. */
export const MAX_CALL_MS = 180_000;
/** With the wait for late packets, it leaves time for the shortest delay. */
const PAUSE_MS = 500;
const KEYS_DONE_MS = 1200;
const MAX_KEYS = 32;
const MAX_PLAY_BACK_MS = 10_000;
/** Played back on each side of the speech, so that its soft edges are in it. */
const MARGIN_MS = 200;
/** After its own speech, so that the route's echo of that is not answered. */
const DEAF_MS = 700;

export interface FarEndCall {
  lengthMs: number;
  /** The active speech level of each thing that the caller said, in dBFS. */
  levelsDb: number[];
  keys: string;
  /** The furthest that its own clock ran behind, which the caller would put down to the route. */
  maxLateMs: number;
}

/** Holds one call as `sidetone answer`: known speech after known delays, the caller's speech played back, and keys read out. */
export function answerAsFarEnd(wire: Wire, clock: Clock): Promise<FarEndCall> {
  return new Promise((resolve) => new FarEnd(wire, clock, resolve));
}

class FarEnd {
  readonly #wire: Wire;
  readonly #script: Script;
  readonly #speaker: Speaker;
  readonly #ear: Ear;
  readonly #detector: SoundDetector;
  readonly #heard = new TrackBuffer();
  readonly #watch = new HealthWatch();
  readonly #onEnd: (call: FarEndCall) => void;
  readonly #levelsDb: number[] = [];
  #nowMs = 0;
  #talking: Span = { startMs: 0, endMs: 0 };
  /** When the caller's present speech began, if it is to be answered. */
  #speechStartMs: number | undefined;
  #keys = { all: "", unread: "", lastAtMs: Number.NEGATIVE_INFINITY };

  constructor(wire: Wire, clock: Clock, onEnd: (call: FarEndCall) => void) {
    const originMs = clock.nowMs();
    this.#wire = wire;
    this.#onEnd = onEnd;
    this.#script = scriptAt(wire.sampleRate);
    this.#ear = new Ear(wire, clock, originMs);
    this.#detector = new SoundDetector(wire.sampleRate, PAUSE_MS);
    this.#speaker = new Speaker(wire, clock, originMs, { onTick: (dueMs, nowMs) => this.#tick(dueMs, nowMs) });
    this.#talking = this.#say(this.#script.greeting.samples, 0);
    wire.listen((input) => this.#receive(input));
  }

  #receive(input: WireInput): void {
    if (input.type === "stream" || input.type === "packet") this.#ear.take(input);
    else if (input.type === "ended") this.#end();
    else if (input.type === "key" || input.type === "key-packet") this.#keys.lastAtMs = this.#nowMs;
    if (input.type === "key" && this.#keys.unread.length < MAX_KEYS) this.#keys.unread += input.key;
  }

  #tick(dueMs: number, nowMs: number): void {
    this.#nowMs = nowMs;
    this.#watch.tick(dueMs, nowMs);
    const samples = this.#ear.read();
    this.#heard.append(samples);
    for (const edge of this.#detector.push(samples)) this.#onEdge(edge);
    const keysDone = nowMs - this.#keys.lastAtMs >= KEYS_DONE_MS && nowMs >= this.#talking.endMs;
    if (this.#keys.unread && keysDone) this.#readKeys();
    if (nowMs >= MAX_CALL_MS) this.#end();
  }

  #onEdge({ type, atMs }: SoundEdge): void {
    if (type === "sound-stopped") {
      // A key's tone is not speech.
      if (this.#speechStartMs !== undefined && this.#keys.lastAtMs < this.#speechStartMs) {
        this.#answer({ startMs: this.#speechStartMs, endMs: atMs });
      }
    } else if (this.#nowMs < this.#talking.startMs) {
      // The caller had only paused.
      this.#speaker.stop();
      this.#levelsDb.pop();
      this.#talking = { startMs: 0, endMs: 0 };
    } else this.#speechStartMs = atMs > this.#talking.endMs + DEAF_MS ? atMs : undefined;
  }

  #answer(sound: Span): void {
    const { answers } = this.#script;
    const answer = answers[this.#levelsDb.length % answers.length];
    if (!answer) return;
    const track = { sampleRate: this.#wire.sampleRate, samples: this.#heard.samples };
    const speech = edgesOf(track, sound);
    this.#levelsDb.push(activeLevelDb(cut(track, speech)));
    const { startMs, endMs } = this.#say(answer.clip.samples, speech.endMs + answer.delayMs);
    const fromMs = Math.max(0, speech.startMs - MARGIN_MS);
    const words = cut(track, { startMs: fromMs, endMs: Math.min(speech.endMs + MARGIN_MS, fromMs + MAX_PLAY_BACK_MS) });
    const lagMs = PLAY_BACK_STEP_MS * (Math.ceil((endMs - fromMs) / PLAY_BACK_STEP_MS) + 1);
    this.#say(words.samples, fromMs + lagMs);
    this.#talking = { startMs, endMs: fromMs + lagMs + lengthMs(words) };
  }

  #readKeys(): void {
    const { startMs } = this.#say(this.#script.pressed.samples, 0);
    for (const [index, key] of [...this.#keys.unread].entries()) {
      const name = this.#script.keys.get(key);
      if (name) this.#say(name.samples, startMs + (PRESSED_SLOTS + index) * KEY_SLOT_MS);
    }
    this.#talking = { startMs: this.#nowMs, endMs: this.#speaker.freeAtMs };
    this.#keys = { ...this.#keys, all: this.#keys.all + this.#keys.unread, unread: "" };
  }

  /** The encoder's delay is this end's own, so it is taken out. */
  #say(samples: Int16Array, atMs: number): Span {
    const { sendDelayMs } = this.#wire;
    const { startMs, endMs } = this.#speaker.play(samples, atMs - sendDelayMs);
    return { startMs: startMs + sendDelayMs, endMs: endMs + sendDelayMs };
  }

  #end(): void {
    this.#speaker.close();
    const { all, unread } = this.#keys;
    const call = {
      lengthMs: this.#nowMs,
      levelsDb: this.#levelsDb,
      keys: all + unread,
      maxLateMs: this.#watch.health.maxLateMs,
    };
    void this.#wire.hangUp().then(() => this.#onEnd(call));
  }
}

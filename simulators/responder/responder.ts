// The reference that the rig is measured against. It must share none of the rig's hearing: no ear, jitter buffer,
// sound detector or edge finder. It goes by when frames arrive and leave, and by a plain threshold on samples.
import { type Clip, clampSample, lengthMs, samplesIn } from "../../rig/audio/clip.ts";
import { resample } from "../../rig/audio/resample.ts";
import { Speaker } from "../../rig/media/speaker.ts";
import type { Span } from "../../rig/model/call.ts";
import { seededRandom } from "../../rig/model/random.ts";
import type { Clock } from "../../rig/ports/clock.ts";
import { FRAME_MS, type Wire, type WireInput } from "../../rig/ports/wire.ts";
import { nextHardEnd } from "./hard-cut.ts";
import type { Plan } from "./plan.ts";
import type { Ringing } from "./ringing.ts";
import { steadyNoise } from "./steady-noise.ts";

/** Half the size of the outermost sample of a hard-cut clip. */
const THRESHOLD = 330;
/** Answering keeps the process busy, and its first frames would leave late. */
const FIRST_FRAME_AFTER_MS = 400;
const GREETING_AT_MS = 1500;
/** After the caller's clip, so that its ringing is not taken for the next. */
const DEAF_MS = 250;
const HANG_UP_AFTER_MS = 700;

/** What really happened in one round. A figure is absent if the call never got that far. */
export interface Truth {
  replyMs?: number;
  /** To the moment at which the speech was cut. */
  yieldMs?: number;
  /** How long the codec rang on after that cut. */
  ringingMs?: number;
}

export type Responder = (wire: Wire, clock: Clock) => Promise<Truth[]>;

/** Makes the audio ready, which would delay other calls if it were done on answering. The result takes one call. */
export function prepareResponder(plan: Plan, sampleRate: number, ringing?: Ringing): Responder {
  const ready: Plan = {
    ...plan,
    greeting: resample(plan.greeting, sampleRate),
    rounds: plan.rounds.map((round) => ({ ...round, reply: resample(round.reply, sampleRate) })),
  };
  const noise = plan.noise && steadyNoise(plan.noise, sampleRate, seededRandom(plan.seed));
  return (wire, clock) =>
    new Promise((resolve) => new Call(wire, clock, { plan: ready, noise, ringing, onEnd: resolve }));
}

interface CallParts {
  plan: Plan;
  noise: Int16Array | undefined;
  ringing: Ringing | undefined;
  onEnd(truths: Truth[]): void;
}

/** Times count from its first frame. */
class Call {
  readonly #wire: Wire;
  readonly #plan: Plan;
  readonly #ringing: Ringing | undefined;
  readonly #speaker: Speaker;
  readonly #nowMs: () => number;
  readonly #onEnd: (truths: Truth[]) => void;
  /** When each frame really left. */
  readonly #leftAtMs: number[] = [];
  /** The greeting and each reply, as they were scheduled. */
  readonly #said: (Span & { clip: Clip })[] = [];
  readonly #heard: Span[] = [];
  #hearing: { startMs: number; samplesLeft: number } | undefined;

  constructor(wire: Wire, clock: Clock, { plan, noise, ringing, onEnd }: CallParts) {
    const originMs = clock.nowMs() + FIRST_FRAME_AFTER_MS;
    this.#wire = wire;
    this.#plan = plan;
    this.#ringing = ringing;
    this.#onEnd = onEnd;
    this.#nowMs = () => clock.nowMs() - originMs;
    this.#speaker = new Speaker(wire, clock, originMs, {
      send: (frame, index) => this.#send(noise ? withNoise(frame, index, noise) : frame, index),
    });
    this.#say(plan.greeting, GREETING_AT_MS);
    wire.listen((input) => this.#receive(input));
  }

  #send(frame: Int16Array, index: number): void {
    const send = this.#wire.pack(frame, index);
    this.#leftAtMs[index] = this.#nowMs();
    send();
    this.#ringing?.follow(frame);
    const finished = this.#heard.length === this.#plan.rounds.length;
    if (finished && index * FRAME_MS > (this.#said.at(-1)?.endMs ?? 0) + HANG_UP_AFTER_MS) this.#end();
  }

  #receive(input: WireInput): void {
    const atMs = this.#nowMs();
    if (input.type === "stream") this.#hear(input.samples, atMs);
    else if (input.type === "packet") this.#hear(input.decoder.decode(input.packet.payload), atMs);
    else if (input.type === "ended") this.#end();
  }

  #hear(samples: Int16Array, arrivedAtMs: number): void {
    const round = this.#plan.rounds[this.#heard.length];
    if (!round) return;
    const timeOf = (sample: number) => arrivedAtMs + (sample * 1000) / this.#wire.sampleRate;
    let from = 0;
    if (!this.#hearing) {
      from = samples.findIndex((sample) => Math.abs(sample) >= THRESHOLD);
      if (from < 0 || arrivedAtMs < (this.#heard.at(-1)?.endMs ?? Number.NEGATIVE_INFINITY) + DEAF_MS) return;
      this.#hearing = { startMs: timeOf(from), samplesLeft: samplesIn(lengthMs(round.caller), this.#wire.sampleRate) };
      if (round.interruption) this.#stopAt(timeOf(from) + round.interruption.yieldMs);
    }
    // The clip's length is known, so its end needs no threshold, which a codec's ringing would move.
    this.#hearing.samplesLeft -= samples.length - from;
    if (this.#hearing.samplesLeft > 0) return;
    const endMs = timeOf(samples.length + this.#hearing.samplesLeft);
    this.#heard.push({ startMs: this.#hearing.startMs, endMs });
    this.#hearing = undefined;
    this.#say(round.reply, endMs + round.replyMs);
  }

  #say(clip: Clip, atMs: number): void {
    this.#said.push({ ...this.#speaker.play(clip.samples, atMs), clip });
  }

  /** Stops at the first hard edge from `atMs` on. */
  #stopAt(atMs: number): void {
    const saying = this.#said.at(-1);
    if (!saying || saying.endMs <= Math.max(atMs, this.#leftAtMs.length * FRAME_MS)) return;
    this.#speaker.stop();
    const { clip, startMs } = saying;
    const sampleAt = (ms: number) => Math.max(0, samplesIn(ms - startMs, clip.sampleRate));
    const sent = sampleAt(this.#speaker.freeAtMs);
    const rest = clip.samples.subarray(sent, nextHardEnd(clip, Math.max(sent, sampleAt(atMs))));
    saying.endMs = this.#speaker.play(rest, startMs).endMs;
  }

  #end(): void {
    this.#speaker.close();
    void this.#wire.hangUp();
    this.#onEnd(
      this.#heard.map((heard, index) => {
        const [before, reply] = [this.#said[index], this.#said[index + 1]];
        const stoppedAtMs = before && this.#reallyAt(before.endMs, Math.ceil(before.endMs / FRAME_MS) - 1);
        const repliedAtMs = reply && this.#reallyAt(reply.startMs, Math.floor(reply.startMs / FRAME_MS));
        return {
          replyMs: repliedAtMs === undefined ? undefined : repliedAtMs - heard.endMs,
          yieldMs: stoppedAtMs !== undefined && stoppedAtMs > heard.startMs ? stoppedAtMs - heard.startMs : undefined,
          ringingMs: before && this.#ringing?.afterCutAt(before.endMs),
        };
      }),
    );
  }

  /** A scheduled moment, moved by as much as its frame was late. */
  #reallyAt(scheduledMs: number, frame: number): number | undefined {
    const leftAtMs = this.#leftAtMs[frame];
    return leftAtMs === undefined ? undefined : scheduledMs + leftAtMs - frame * FRAME_MS;
  }
}

function withNoise(frame: Int16Array, index: number, noise: Int16Array): Int16Array {
  return frame.map((sample, at) => clampSample(sample + (noise[(index * frame.length + at) % noise.length] ?? 0)));
}

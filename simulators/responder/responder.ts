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
import { steadyNoise } from "./steady-noise.ts";

/** Half the size of the outermost sample of a hard-cut clip. */
const THRESHOLD = 330;
const GREETING_AT_MS = 1500;
/** The caller has finished after this much quiet, once its clip has had time to play. */
const QUIET_MS = 250;
const HANG_UP_AFTER_MS = 700;

/** What really happened in one round. A figure is absent if the call never got that far. */
export interface Truth {
  replyMs?: number;
  yieldMs?: number;
}

export type Responder = (wire: Wire, clock: Clock) => Promise<Truth[]>;

/** Makes the audio ready, which would delay other calls if it were done on answering. The result takes one call. */
export function prepareResponder(plan: Plan, sampleRate: number): Responder {
  const ready: Plan = {
    ...plan,
    greeting: resample(plan.greeting, sampleRate),
    rounds: plan.rounds.map((round) => ({ ...round, reply: resample(round.reply, sampleRate) })),
  };
  const noise = plan.noise && steadyNoise(plan.noise, sampleRate, seededRandom(plan.seed));
  return (wire, clock) => new Promise((resolve) => new Call(wire, clock, ready, noise, resolve));
}

/** Times count from its answer. */
class Call {
  readonly #wire: Wire;
  readonly #plan: Plan;
  readonly #speaker: Speaker;
  readonly #nowMs: () => number;
  readonly #onEnd: (truths: Truth[]) => void;
  /** When each frame really left. */
  readonly #leftAtMs: number[] = [];
  /** The greeting and each reply, as they were scheduled. */
  readonly #said: (Span & { clip: Clip })[] = [];
  readonly #heard: Span[] = [];
  #hearing: Span | undefined;

  constructor(wire: Wire, clock: Clock, plan: Plan, noise: Int16Array | undefined, onEnd: (truths: Truth[]) => void) {
    const originMs = clock.nowMs();
    this.#wire = wire;
    this.#plan = plan;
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
    const loud = (sample: number) => Math.abs(sample) >= THRESHOLD;
    const first = samples.findIndex(loud);
    const hearing = this.#hearing;
    if (first >= 0) {
      this.#hearing = { startMs: hearing?.startMs ?? timeOf(first), endMs: timeOf(samples.findLastIndex(loud) + 1) };
      if (!hearing && round.interruption) this.#stopAt(timeOf(first) + round.interruption.yieldMs);
    } else if (hearing && arrivedAtMs > Math.max(hearing.endMs, hearing.startMs + lengthMs(round.caller)) + QUIET_MS) {
      this.#heard.push(hearing);
      this.#hearing = undefined;
      this.#say(round.reply, hearing.endMs + round.replyMs);
    }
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

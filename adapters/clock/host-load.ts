import { cpus } from "node:os";
import type { Health } from "../../rig/model/call.ts";
import { after, type Cancel, type Clock } from "../../rig/ports/clock.ts";
import type { HostLoad } from "../../rig/ports/host-load.ts";
import { ThreadWatch } from "./thread-watch.ts";

const SAMPLE_MS = 500;
const SATURATED_SHARE = 0.95;
/** Longer than any call. */
const KEPT_SAMPLES = (2 * 3_600_000) / SAMPLE_MS;

export interface ProcessorTimes {
  busyMs: number;
  totalMs: number;
}

/** Watches how much of the whole machine's processor time is in use, by any program. */
export class HostLoadWatch implements HostLoad {
  readonly #samples: { startMs: number; endMs: number; share: number }[] = [];
  readonly #thread: ThreadWatch;
  #cancel: Cancel;

  constructor(clock: Clock, read: () => ProcessorTimes = processorTimes) {
    this.#thread = new ThreadWatch(clock);
    let last = { atMs: clock.nowMs(), ...read() };
    const sample = () => {
      const now = { atMs: clock.nowMs(), ...read() };
      const share = (now.busyMs - last.busyMs) / Math.max(1, now.totalMs - last.totalMs);
      if (this.#samples.push({ startMs: last.atMs, endMs: now.atMs, share }) > KEPT_SAMPLES) this.#samples.shift();
      last = now;
      this.#cancel = after(clock, SAMPLE_MS, sample);
    };
    this.#cancel = after(clock, SAMPLE_MS, sample);
  }

  during(originMs: number, lengthMs: number): Health["host"] {
    const first = this.#samples.findLastIndex(({ endMs }) => endMs <= originMs) + 1;
    const samples = this.#samples.slice(first).filter(({ startMs }) => startMs < originMs + lengthMs);
    if (samples.length === 0) return undefined;
    const saturated = [];
    for (const sample of samples.filter(({ share }) => share >= SATURATED_SHARE)) {
      const span = { startMs: Math.round(sample.startMs - originMs), endMs: Math.round(sample.endMs - originMs) };
      const previous = saturated.at(-1);
      if (previous?.endMs === span.startMs) previous.endMs = span.endMs;
      else saturated.push(span);
    }
    const mean = samples.reduce((sum, { share }) => sum + share, 0) / samples.length;
    return { busyShare: Math.round(100 * mean) / 100, saturated };
  }

  watchThread(originMs: number): () => Health {
    return this.#thread.watch(originMs);
  }

  close(): void {
    this.#cancel();
  }
}

function processorTimes(): ProcessorTimes {
  const times = cpus().map((cpu) => cpu.times);
  const busyMs = times.reduce((sum, { user, nice, sys, irq }) => sum + user + nice + sys + irq, 0);
  return { busyMs, totalMs: times.reduce((sum, { idle }) => sum + idle, busyMs) };
}

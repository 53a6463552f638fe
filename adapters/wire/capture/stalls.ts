import { sum } from "../../../rig/model/collections.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import { ThreadWatch } from "../../clock/thread-watch.ts";

const TICK_MS = 20;

/** Watches the thread while no frames are paced on it. The function stops that, and gives the time lost to stalls. */
export function watchStalls(clock: Clock): () => number {
  const stop = new ThreadWatch(clock, TICK_MS).watch(clock.nowMs());
  return () => sum(stop().stalls, ({ startMs, endMs }) => (endMs - startMs > TICK_MS ? endMs - startMs : 0));
}

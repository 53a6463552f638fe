import type { Clock } from "../../../rig/ports/clock.ts";

const TICK_MS = 20;

/** Watches the thread while no frames are paced on it. The function stops that, and gives the time lost to stalls. */
export function watchStalls(clock: Clock): () => number {
  let [lostMs, dueMs] = [0, clock.nowMs() + TICK_MS];
  const note = () => {
    const lateMs = clock.nowMs() - dueMs;
    if (lateMs > TICK_MS) lostMs += lateMs;
  };
  const tick = () => {
    note();
    dueMs = clock.nowMs() + TICK_MS;
    cancel = clock.at(dueMs, tick);
  };
  let cancel = clock.at(dueMs, tick);
  return () => {
    cancel();
    note();
    return Math.round(lostMs);
  };
}

import { after, type Cancel, type Clock } from "../../rig/ports/clock.ts";
import { BEAT_MS } from "./protocol.ts";

/** Does `work` now, and a beat after each time that it ends, so that none piles up while the queue is down. */
export function everyBeat(clock: Clock, work: () => unknown): Cancel {
  let cancel: Cancel | undefined = () => {};
  const beat = async () => {
    try {
      await work();
    } catch {
      // The next beat tries again, and a lease bounds how long that can go on.
    }
    if (cancel) cancel = after(clock, BEAT_MS, beat);
  };
  void beat();
  return () => {
    cancel?.();
    cancel = undefined;
  };
}

import { after, type Clock } from "../../rig/ports/clock.ts";

/** Waits for tidying up that may fail or never end, and does neither itself. */
export function within(clock: Clock, limitMs: number, work: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const cancel = after(clock, limitMs, resolve);
    const done = () => {
      cancel();
      resolve();
    };
    work.then(done, done);
  });
}

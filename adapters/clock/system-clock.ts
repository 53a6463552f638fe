import type { Clock } from "../../rig/ports/clock.ts";

// `hrtime` has one origin for the whole process; `performance.now()` has one for each thread.
function nowMs(): number {
  const time = process.hrtime();
  return (time[0] * 1e6 + Math.floor(time[1] / 1000)) / 1000;
}

export const systemClock: Clock = {
  nowMs,
  at(atMs, action) {
    const arm = () => setTimeout(fire, Math.max(0, Math.ceil(atMs - nowMs())));
    // Node's timers count from the loop's cached time, so one can fire a little early.
    const fire = () => {
      if (nowMs() < atMs) timer = arm();
      else action();
    };
    let timer = arm();
    return () => clearTimeout(timer);
  },
};

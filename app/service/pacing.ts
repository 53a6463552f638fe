// Two ways in which the service's own work yields the processor to live calls.
import { readdirSync } from "node:fs";
import { constants, getPriority, setPriority } from "node:os";
import type { MiddlewareHandler } from "hono";
import { systemClock } from "../../adapters/clock/system-clock.ts";
import { type Clock, sleep } from "../../rig/ports/clock.ts";
import { refusal } from "./api.ts";
import { isCancel } from "./rate.ts";

/** Below the speech processes, and yet high enough to answer a Cancel on a machine that is full. */
const NICENESS = 10;
const CORE_SHARE = 0.2;
/** Processor time that can be used at once: a few pages' worth. */
const BURST_MS = 250;
/** So that one very heavy request does not shut the desk for long. */
const MAX_WAIT_MS = 5000;
const MAX_WAITING = 200;
const LIVE_CHECK_MS = 1000;

const BUSY = {
  message: `Live calls come first, and ${MAX_WAITING} requests are waiting already.`,
  hint: "Try again in a few seconds.",
};

/** A process cannot raise its priority again, so whatever must keep its own is started first. */
export function lowerOwnPriority(): void {
  const priority = Math.min(constants.priority.PRIORITY_LOW, getPriority() + NICENESS);
  // On Linux each thread has its own, and the garbage collector's have been started already.
  const threads = process.platform === "linux" ? readdirSync("/proc/self/task").map(Number) : [0];
  for (const thread of threads) setPriority(thread, Math.max(priority, getPriority(thread)));
}

function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * While a run is live, requests wait their turn so that the service keeps to a share of one core. A low priority is not
 * enough: it does not reach across terminals or control groups, and the rig doubts times from a saturated machine.
 */
export function pacing(isLive: () => boolean, clock: Clock = systemClock, usedMs = processorMs): MiddlewareHandler {
  let last = { atMs: clock.nowMs(), usedMs: usedMs(), creditMs: BURST_MS };
  let seen = { atMs: Number.NEGATIVE_INFINITY, isLive: false };
  let line = Promise.resolve();
  let waiting = 0;

  function isLiveNow(): boolean {
    if (clock.nowMs() - seen.atMs >= LIVE_CHECK_MS) seen = { atMs: clock.nowMs(), isLive: isLive() };
    return seen.isLive;
  }

  async function takeTurn(signal: AbortSignal): Promise<void> {
    // The request ahead does its work meanwhile, and so is paid for before this one starts.
    await sleep(clock, 0);
    const now = { atMs: clock.nowMs(), usedMs: usedMs() };
    const earnedMs = CORE_SHARE * (now.atMs - last.atMs) - (now.usedMs - last.usedMs);
    last = { ...now, creditMs: Math.max(-CORE_SHARE * MAX_WAIT_MS, Math.min(BURST_MS, last.creditMs + earnedMs)) };
    if (last.creditMs < 0 && !signal.aborted) await sleep(clock, -last.creditMs / CORE_SHARE);
  }

  return async (c, next) => {
    if (!isLiveNow()) last = { atMs: clock.nowMs(), usedMs: usedMs(), creditMs: BURST_MS };
    else if (!isCancel(c)) {
      if (waiting >= MAX_WAITING) throw refusal(429, BUSY, { "Retry-After": String(MAX_WAIT_MS / 1000) });
      waiting++;
      await (line = line.then(() => takeTurn(c.req.raw.signal)));
      waiting--;
    }
    await next();
  };
}

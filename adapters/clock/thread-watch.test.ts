import { expect, test } from "vitest";
import { ThreadWatch } from "./thread-watch.ts";

test("each watcher is told of the stalls in its own time, even one that is not over, and the last stops the timer", () => {
  let [nowMs, timer] = [1000, undefined];
  const at = (_atMs, action) => {
    timer = action;
    return () => (timer = undefined);
  };
  const thread = new ThreadWatch({ nowMs: () => nowMs, at });
  const first = thread.watch(1000);
  nowMs = 1100;
  const second = thread.watch(1100);
  nowMs = 1130;
  timer();

  expect(first()).toEqual({ maxLateMs: 120, stalls: [{ startMs: 10, endMs: 130 }] });
  nowMs = 1200;
  expect(second().stalls).toEqual([
    { startMs: 0, endMs: 30 },
    { startMs: 40, endMs: 100 },
  ]);
  expect(timer).toBeUndefined();
});

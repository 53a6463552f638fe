import { expect, test } from "vitest";
import { VirtualClock } from "../../simulators/clock/virtual-clock.ts";
import { HostLoadWatch } from "./host-load.ts";

test("a call is told when, within it, every core was in use", async () => {
  const clock = new VirtualClock();
  const busyMs = () => Math.min(1500, Math.max(0, clock.nowMs() - 2000));
  const watch = new HostLoadWatch(clock, () => ({ busyMs: busyMs(), totalMs: clock.nowMs() }));
  await clock.advance(10_000);

  expect(watch.during(1000, 5000)).toEqual({ busyShare: 0.3, saturated: [{ startMs: 1000, endMs: 2500 }] });
  expect(watch.during(6000, 2000)).toEqual({ busyShare: 0, saturated: [] });
});

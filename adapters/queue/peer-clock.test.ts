import fc from "fast-check";
import { expect, test } from "vitest";
import { PeerClock } from "./peer-clock.ts";

test("the true difference between two drifting clocks lies within the stated error, however uneven the paths", () => {
  const ms = (max) => fc.integer({ min: 0, max });
  const trips = fc.array(fc.record({ waitMs: ms(5000), outMs: ms(300), backMs: ms(300) }), { minLength: 1 });
  const property = fc.property(trips, ms(1e9), fc.integer({ min: -90, max: 90 }), (each, aheadMs, driftPpm) => {
    const theirs = (ownMs) => aheadMs + ownMs * (1 + driftPpm / 1e6);
    const clock = new PeerClock();
    let nowMs = 0;
    for (const { waitMs, outMs, backMs } of each) {
      const askedMs = nowMs + waitMs;
      nowMs = askedMs + outMs + backMs;
      clock.note(askedMs, theirs(askedMs + outMs), nowMs);
      expect(Math.abs(clock.aheadMs - (theirs(nowMs) - nowMs))).toBeLessThanOrEqual(clock.errorMs + 0.03);
      expect(clock.errorMs).toBeLessThanOrEqual((outMs + backMs) / 2 + 0.1);
    }
  });
  fc.assert(property, { seed: 1 });
});

test("a clock that jumps is measured afresh", () => {
  const clock = new PeerClock();
  clock.note(0, 501, 2);
  clock.note(1000, 61_501, 1002);

  expect(clock.aheadMs).toBeCloseTo(60_500);
});

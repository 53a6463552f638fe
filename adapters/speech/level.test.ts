import { expect, test } from "vitest";
import { joinSamples, lengthMs } from "../../rig/audio/clip.ts";
import { gainTo, trimSilence } from "./level.ts";

/** Square waves, each of a length in ms and an amplitude. */
function clipOf(...parts) {
  const wave = ([ms, amplitude]) => Int16Array.from({ length: 8 * ms }, (_, at) => (at % 2 ? amplitude : -amplitude));
  return { sampleRate: 8000, samples: joinSamples(parts.map(wave)) };
}

test("trimming removes hiss at both ends, and keeps a soft onset", () => {
  expect(lengthMs(trimSilence(clipOf([300, 10], [80, 150], [500, 3000], [400, 10])))).toBe(10 + 80 + 500 + 10);
});

test("pauses do not count towards the level", () => {
  expect(gainTo(-20, clipOf([200, 1000], [2000, 0]))).toBeCloseTo(3.277, 2);
});

test("a peak limits the gain", () => {
  expect(gainTo(-20, clipOf([2000, 1000], [1, 20_000])) * 20_000).toBeLessThan(32_768);
});

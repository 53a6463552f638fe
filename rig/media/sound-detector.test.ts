import { expect, test } from "vitest";
import { seededRandom } from "../model/random.ts";
import { SoundDetector } from "./sound-detector.ts";

const RATE = 8000;

/** Hiss whose peak, at each millisecond, is given by `peakAt`. Gives the sounds that start after the floor has settled. */
function startsIn(lengthMs, peakAt) {
  const random = seededRandom(1);
  const samples = Int16Array.from({ length: (lengthMs * RATE) / 1000 }, (_, at) => {
    return peakAt((at * 1000) / RATE) * (2 * random() - 1);
  });
  return new SoundDetector(RATE, 400)
    .push(samples)
    .filter(({ type, atMs }) => type === "sound-started" && atMs > 2000)
    .map(({ atMs }) => atMs);
}

test("takes the noise that returns after lost packets for noise, and still hears a sound over it", () => {
  const isLost = (atMs) => atMs > 2000 && atMs % 1500 < 200;
  const isLoud = (atMs) => atMs >= 6500 && atMs < 6900;
  expect(startsIn(9000, (atMs) => (isLost(atMs) ? 0 : isLoud(atMs) ? 8000 : 600))).toEqual([6500]);
});

test("hears a faint sound once the noise has gone for good", () => {
  expect(startsIn(5000, (atMs) => (atMs < 3000 || (atMs >= 4000 && atMs < 4300) ? 600 : 0))).toEqual([4000]);
});

import { expect, test } from "vitest";
import { acousticsOf } from "./acoustics.ts";

const RATE = 16_000;
const SPAN = { startMs: 500, endMs: 2500 };

/** A 140 Hz voice with five harmonics, in syllables of differing strength that swell and fade. */
function voice({ gain = 1, ceiling = 32_767, from = SPAN.startMs, to = SPAN.endMs } = {}) {
  const samples = Int16Array.from({ length: 3 * RATE }, (_, index) => {
    const seconds = index / RATE;
    if (seconds * 1000 < from || seconds * 1000 >= to) return 0;
    const envelope = Math.sin(4 * Math.PI * seconds) ** 2 * (1 + 0.4 * Math.sin(5 * seconds));
    const wave = [1, 2, 3, 4, 5].reduce((sum, n) => sum + Math.sin(2 * Math.PI * 140 * n * seconds + n * n) / n, 0);
    return Math.max(-ceiling, Math.min(ceiling, 4000 * gain * envelope * wave));
  });
  return { sampleRate: RATE, samples };
}

test("a whole, clean turn has its pitch and no fault", () => {
  const { pitchHz, ...rest } = acousticsOf(voice(), SPAN);

  expect(pitchHz).toBeCloseTo(140, 0);
  expect(rest).toMatchObject({ clippedShare: 0, cutStart: false, cutEnd: false });
});

test("the level follows the gain", () => {
  const levelDb = (gain) => acousticsOf(voice({ gain }), SPAN).levelDb;

  expect(levelDb(1) - levelDb(0.1)).toBeCloseTo(20, 0);
});

test("clipping is seen well below full scale", () => {
  expect(acousticsOf(voice({ ceiling: 3000 }), SPAN).clippedShare).toBeGreaterThan(0.05);
});

test("a turn that starts or stops in mid-syllable is cut", () => {
  const span = { startMs: 625, endMs: 1625 };

  expect(acousticsOf(voice({ from: 625, to: 1625 }), span)).toMatchObject({ cutStart: true, cutEnd: true });
});

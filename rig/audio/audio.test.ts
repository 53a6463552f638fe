import { expect, test } from "vitest";
import { tone } from "../conduct/tone-speech.testing.ts";
import { joinSamples, silence } from "./clip.ts";
import { activeLevelDb, levelDb } from "./level.ts";
import { resample } from "./resample.ts";
import { decodeMonoWav, decodeWav, encodeWav } from "./wav.ts";

test("pauses lower the plain level of speech, and hardly its active level", () => {
  const burst = tone(440, 3000, 8000);
  const samples = joinSamples([burst, silence(9000, 8000).samples]);

  expect(levelDb(samples)).toBeCloseTo(levelDb(burst) - 6, 1);
  expect(Math.abs(activeLevelDb({ sampleRate: 8000, samples }) - levelDb(burst))).toBeLessThan(0.5);
});

test.each([
  [24_000, 8000],
  [8000, 48_000],
  [22_050, 16_000],
])("resampling from %i to %i Hz moves nothing in time", (from, to) => {
  const samples = new Int16Array(from);
  samples[from / 10] = 20_000;
  const result = resample({ sampleRate: from, samples }, to).samples;

  expect(result.length).toBe(to);
  expect(result.indexOf(Math.max(...result))).toBe(to / 10);
});

test("a stereo file keeps its sides apart, and mixes down to their mean", () => {
  const bytes = encodeWav(8000, [Int16Array.of(100, -32_768), Int16Array.of(300, 32_766)]);

  expect(decodeWav(bytes).map(({ samples }) => [...samples])).toEqual([
    [100, -32_768],
    [300, 32_766],
  ]);
  expect(decodeMonoWav(bytes)).toEqual({ sampleRate: 8000, samples: Int16Array.of(200, -1) });
});

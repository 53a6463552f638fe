import { describe, expect, test } from "vitest";
import { FULL_SCALE, samplesIn } from "../audio/clip.ts";
import { seededRandom } from "../model/random.ts";
import { edgesOf } from "./edges.ts";
import { findSounds, phrasesOf } from "./sounds.ts";

const SPEECH_DB = -24;
const amplitude = (db) => FULL_SCALE * 10 ** (db / 20);

/** Four seconds that hold `[startMs, endMs, db]` tones, over noise that is low-passed at `cornerHz`. */
function track(tones, { sampleRate = 8000, noiseDb = -200, cornerHz = Number.POSITIVE_INFINITY, seed = 1 } = {}) {
  const random = seededRandom(seed);
  const kept = Math.exp((-2 * Math.PI * cornerHz) / sampleRate);
  let noise = 0;
  const samples = Int16Array.from({ length: samplesIn(4000, sampleRate) }, (_, at) => {
    noise = kept * noise + Math.sqrt(1 - kept ** 2) * 2 * (random() + random() + random() - 1.5);
    const ms = (1000 * at) / sampleRate;
    const [, , db = -200] = tones.find(([startMs, endMs]) => startMs <= ms && ms < endMs) ?? [];
    return amplitude(noiseDb) * noise + amplitude(db) * Math.SQRT2 * Math.sin(2 * Math.PI * 0.7 * ms);
  });
  return { sampleRate, samples };
}

const coarse = { startMs: 1500, endMs: 2000 };

describe("a turn's edges", () => {
  test.each([8000, 16_000, 48_000])("are found to the millisecond at %i Hz", (sampleRate) => {
    expect(edgesOf(track([[1503, 2012, SPEECH_DB]], { sampleRate }), coarse)).toEqual({ startMs: 1503, endMs: 2012 });
  });

  test("take in a tail within 30 dB of the speech, and leave out a fainter one", () => {
    const withTail = (belowDb) =>
      track([
        [1500, 2000, SPEECH_DB],
        [2000, 2100, SPEECH_DB - belowDb],
      ]);

    expect(edgesOf(withTail(25), coarse).endMs).toBe(2100);
    expect(edgesOf(withTail(35), coarse).endMs).toBe(2000);
  });

  test.each([
    ["hiss", Number.POSITIVE_INFINITY],
    ["rumble", 100],
  ])("are not moved by %s", (_, cornerHz) => {
    for (let seed = 1; seed <= 10; seed++) {
      const { startMs, endMs } = edgesOf(track([[1500, 2000, SPEECH_DB]], { noiseDb: -39, cornerHz, seed }), coarse);
      expect(Math.max(Math.abs(startMs - 1500), Math.abs(endMs - 2000))).toBeLessThanOrEqual(5);
    }
  });
});

describe("a sound in noise", () => {
  const endOf = (tones) => findSounds(track(tones, { noiseDb: -39 })).at(-1).endMs;

  test("runs on to a faint last syllable", () => {
    expect(
      endOf([
        [1500, 2000, SPEECH_DB],
        [2250, 2320, -35],
      ]),
    ).toBeCloseTo(2320, -1);
  });

  test("does not run on into the noise", () => {
    expect(endOf([[1500, 2000, SPEECH_DB]])).toBeCloseTo(2000, -1);
  });
});

test("the onset of a background is not heard together with the greeting, though a short word is", () => {
  const greeting = { startMs: 1500, endMs: 3000 };
  const sounds = [{ startMs: 0, endMs: 750 }, greeting];
  const heard = (...tones) => track([[1500, 3000, SPEECH_DB], ...tones], { noiseDb: SPEECH_DB - 15 });

  expect(phrasesOf(sounds, heard())).toEqual(sounds);
  expect(phrasesOf(sounds, heard([0, 750, SPEECH_DB]))).toEqual([{ startMs: 0, endMs: 3000 }]);
});

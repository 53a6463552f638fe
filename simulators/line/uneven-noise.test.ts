import { expect, test } from "vitest";
import { FULL_SCALE } from "../../rig/audio/clip.ts";
import { hasUnevenNoise } from "../../rig/hear/uneven-noise.ts";
import { loadBed } from "./beds.ts";

const RATE = 8000;
const CALLER = [3000, 9000, 15_000].map((startMs) => ({ kind: "say", startMs, endMs: startMs + 2500 }));

function isUneven(kind, db) {
  const bed = loadBed({ kind }, RATE);
  const gain = FULL_SCALE * 10 ** (db / 20);
  const samples = Int16Array.from({ length: 20 * RATE }, (_, at) => gain * bed[at % bed.length]);
  const heard = { sampleRate: RATE, samples };
  return hasUnevenNoise(heard, CALLER);
}

test.each([
  ["office", -39, true],
  ["office", -52, true],
  ["white", -39, false],
  ["car", -39, false],
  ["office", -70, false],
])("%s noise at %i dB on the agent's side spoils the rig's timing: %s", (kind, db, spoils) => {
  expect(isUneven(kind, db)).toBe(spoils);
});

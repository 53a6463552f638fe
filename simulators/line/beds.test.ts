import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { encodeWav } from "../../rig/audio/wav.ts";
import { tone } from "../../rig/conduct/tone-speech.testing.ts";
import { scratchFolder } from "../../rig/inputs/inputs.testing.ts";
import { bedsIn, loadBed, loadBeds } from "./beds.ts";

function saved(sampleRate, tracks) {
  const file = join(scratchFolder(), "noise.wav");
  writeFileSync(file, encodeWav(sampleRate, tracks));
  return file;
}

test("a user's file is levelled by what the line can carry of it, without its DC offset", () => {
  const [low, high] = [500, 10_000].map((hz) => tone(hz, 2000, 44_100, hz));
  const file = saved(44_100, [low.map((sample) => sample + 3000), high]);
  const bed = loadBed({ file }, 8000);

  expect(bed).toHaveLength(16_000);
  // A sine with an RMS of 1.
  expect(Math.max(...bed.subarray(800, -800))).toBeCloseTo(Math.SQRT2, 1);
  expect(Math.min(...bed.subarray(800, -800))).toBeCloseTo(-Math.SQRT2, 1);
});

test("only the first minute of a file is kept", () => {
  expect(loadBed({ file: saved(8000, [tone(500, 70_000, 8000)]) }, 8000)).toHaveLength(60 * 8000);
});

test("a file that has gone since the pack was read is bad input", () => {
  expect(() => loadBed({ file: join(scratchFolder(), "gone.wav") }, 8000)).toThrow(
    expect.objectContaining({ code: "bad-input", message: expect.stringContaining("gone.wav") }),
  );
});

test("a call brings the beds of all its lines in shared memory, and its thread loads no other", () => {
  const [car, street, office] = ["car", "street", "office"].map((kind) => ({ kind, snrDb: 10 }));
  const bedOf = bedsIn(loadBeds({ line: { noise: car }, laterLines: [{}, { noise: street }] }, 8000));

  expect(bedOf(car, 8000).buffer).toBeInstanceOf(SharedArrayBuffer);
  expect(bedOf(street, 8000)).toBe(loadBed(street, 8000));
  expect(() => bedOf(office, 8000)).toThrow(/not loaded/);
});

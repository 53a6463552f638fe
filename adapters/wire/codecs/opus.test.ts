import fc from "fast-check";
import { expect, test } from "vitest";
import { joinSamples } from "../../../rig/audio/clip.ts";
import { OPUS_DELAY_MS, opusDecoder, opusEncoder } from "./opus.ts";

/** One second that rises from 300 Hz to 3.3 kHz, so that it matches itself at only one lag. */
const sweep = Int16Array.from({ length: 16_000 }, (_, at) => {
  const seconds = at / 16_000;
  return 8000 * Math.sin(2 * Math.PI * (300 * seconds + 1500 * seconds ** 2));
});
const dot = (a, b) => a.reduce((sum, sample, at) => sum + sample * (b[at] ?? 0), 0);

async function roundTrip() {
  const [encoder, decoder] = [await opusEncoder(), await opusDecoder()];
  const frames = Array.from({ length: 50 }, (_, index) => sweep.subarray(320 * index, 320 * (index + 1)));
  const heard = joinSamples(frames.map((frame) => decoder.decode(encoder.encode(frame))));
  encoder.free();
  return { heard, decoder };
}

test("audio comes out as it went in, later by the stated delay", async () => {
  const { heard } = await roundTrip();
  const matches = Array.from({ length: 320 }, (_, lag) => dot(sweep, heard.subarray(lag)));
  const best = Math.max(...matches);
  expect(Math.abs(matches.indexOf(best) / 16 - OPUS_DELAY_MS)).toBeLessThan(0.25);
  expect(best / Math.sqrt(dot(sweep, sweep) * dot(heard, heard))).toBeGreaterThan(0.8);
});

test("concealment has the length asked for, carries the sound on, and fades", async () => {
  const { decoder } = await roundTrip();
  const level = (samples) => Math.sqrt(dot(samples, samples) / samples.length);
  expect(level(decoder.conceal(320))).toBeGreaterThan(1000);
  expect([0, 1, 333, 16_000].map((count) => decoder.conceal(count).length)).toEqual([0, 1, 333, 16_000]);
  expect(level(decoder.conceal(320))).toBeLessThan(300);
});

test("no payload makes the decoder throw, and a broken one gives no samples", async () => {
  const decoder = await opusDecoder();
  expect(decoder.decode(Uint8Array.of(0x03))).toHaveLength(0);
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 300 }), (payload) => decoder.decode(payload).length <= 1920),
    { seed: 1 },
  );
});

test("a long silence stays silent, and what follows it comes out whole and on time", async () => {
  const [encoder, decoder] = [await opusEncoder(), await opusDecoder()];
  const said = joinSamples([sweep, new Int16Array(3 * 16_000), sweep]);
  const frames = Array.from({ length: 250 }, (_, index) => said.subarray(320 * index, 320 * (index + 1)));
  const heard = joinSamples(frames.map((frame) => decoder.decode(encoder.encode(frame))));

  expect(Math.max(...heard.subarray(24_000, 64_000).map(Math.abs))).toBeLessThan(8);
  const opening = sweep.subarray(0, 1600);
  const again = heard.subarray(64_000 + OPUS_DELAY_MS * 16).subarray(0, opening.length);
  expect(dot(opening, again) / Math.sqrt(dot(opening, opening) * dot(again, again))).toBeGreaterThan(0.8);
});

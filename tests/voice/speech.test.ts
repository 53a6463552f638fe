import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../adapters/speech/scratch.testing.ts";
import { DEFAULT_AGENT_VOICE, DEFAULT_CALLER_VOICE } from "../../adapters/speech/voices.ts";
import { decodeMulaw, encodeMulaw } from "../../adapters/wire/codecs/g711.ts";
import { openSpeech } from "../../app/speech.ts";
import { amplify, cut, FULL_SCALE, joinSamples, lengthMs } from "../../rig/audio/clip.ts";
import { resample } from "../../rig/audio/resample.ts";
import { decodeMonoWav } from "../../rig/audio/wav.ts";
import { seededRandom } from "../../rig/model/random.ts";

/** From Debian's asterisk-core-sounds-en-wav. */
const PROMPTS = "/usr/share/asterisk/sounds/en_US_f_Allison";

const speech = openSpeech();
beforeAll(() => speech.prepare());
afterAll(() => speech.close());

const say = (text, voice = DEFAULT_CALLER_VOICE) => speech.synthesiser.synthesise(text, { voice, rate: 1 }, "live");
const hear = (clip) => speech.recogniser.recognise(clip, "live");
const prompt = async (name) => decodeMonoWav(await readFile(join(PROMPTS, `${name}.wav`)));
const levelDb = ({ samples }) =>
  10 * Math.log10(samples.reduce((sum, sample) => sum + (sample / FULL_SCALE) ** 2, 0) / samples.length);

function openOwn(env) {
  const own = openSpeech({ env: { ...process.env, ...env } });
  onTestFinished(() => own.close());
  return own;
}

test.each([DEFAULT_CALLER_VOICE, DEFAULT_AGENT_VOICE])("a code from %s survives a telephone codec", async (voice) => {
  const { samples } = resample(await say("My code is 739204.", voice), 8000);
  const heard = await hear({ sampleRate: 8000, samples: decodeMulaw(encodeMulaw(samples)) });

  expect(heard.replace(/\W/g, "")).toBe("Mycodeis739204");
});

test("speech has a steady level, and sound at both ends", async () => {
  const clip = await say("My code is 739204.");

  expect(levelDb(clip)).toBeGreaterThan(-25);
  expect(levelDb(clip)).toBeLessThan(-21);
  expect(levelDb(cut(clip, { startMs: 0, endMs: 30 }))).toBeGreaterThan(-65);
  expect(levelDb(cut(clip, { startMs: lengthMs(clip) - 30, endMs: lengthMs(clip) }))).toBeGreaterThan(-65);
});

test.each([0, -40, 12])("a human voice at 8 kHz is heard with %i dB of gain", async (gainDb) => {
  expect(await hear(amplify(await prompt("all-circuits-busy-now"), gainDb))).toMatch(/all circuits are busy now/i);
});

test("a turn of about 20 s is heard to its end", async () => {
  const names = ["agent-alreadyon", "auth-incorrect", "agent-newlocation", "agent-pass", "all-circuits-busy-now"];
  const samples = joinSamples((await Promise.all(names.map(prompt))).map((clip) => clip.samples));

  expect(await hear({ sampleRate: 8000, samples })).toMatch(/already logged on.*circuits are busy now/i);
});

test.each([10, 90, 2000])("%i ms of noise holds no words", async (ms) => {
  const random = seededRandom(1);
  const samples = Int16Array.from({ length: 8 * ms }, () => 2000 * (random() - 0.5));

  expect(await hear({ sampleRate: 8000, samples })).toBe("");
});

test("speech that is opened and never used fetches nothing", async () => {
  const folder = await scratchFolder();
  await openOwn({ SIDETONE_CACHE: folder }).close();

  expect(await readdir(folder)).toEqual([]);
});

test("a broken recogniser is an error, and does not end the rig", async () => {
  const folder = await scratchFolder();
  for (const name of ["a-encoder.onnx", "a-decoder.onnx", "a-tokens.txt"]) await writeFile(join(folder, name), "no");

  await expect(openOwn({ SIDETONE_RECOGNISER: folder }).prepare()).rejects.toMatchObject({ code: "speech" });
});

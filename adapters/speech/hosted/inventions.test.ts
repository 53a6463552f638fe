import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { cut } from "../../../rig/audio/clip.ts";
import { decodeMonoWav } from "../../../rig/audio/wav.ts";
import { tone } from "../../../rig/conduct/tone-speech.testing.ts";
import { seededRandom } from "../../../rig/model/random.ts";
import { withoutInventions } from "./inventions.ts";

const fixture = (name) => decodeMonoWav(readFileSync(new URL(`../../../audio-fixtures/${name}.wav`, import.meta.url)));
const bed = (name) => cut(fixture(`beds/${name}`), { startMs: 1000, endMs: 2600 });
const WORDS = "zero one two three four five six seven eight nine alpha bravo charlie delta hash star".split(" ");

test.each([
  [" [BLANK_AUDIO]\n", ""],
  [" *Gunshot*", ""],
  ["(chimes) ♪ la la la ♪", ""],
  ["[BEEP] Leave a message.", "Leave a message."],
  ["Call (555) 010-0123.", "Call (555) 010-0123."],
  ["Subtítulos realizados por la comunidad de Amara.org", ""],
])("%j is heard as %j", (text, words) => {
  expect(withoutInventions(text, fixture("route/greeting"))).toBe(words);
});

test.each([
  ["clicks", bed("bursts")],
  ["a street", bed("street")],
  ["a car", bed("car")],
  ["an office", bed("office")],
  ["a beep", { sampleRate: 8000, samples: tone(1000, 500, 8000) }],
  ["a busy tone", { sampleRate: 8000, samples: tone(425, 500, 8000) }],
])("thanks that were made out of %s are dropped, and other words never are", (_, clip) => {
  expect(withoutInventions("Thank you. Bye-bye.", clip)).toBe("");
  expect(withoutInventions("Six.", clip)).toBe("Six.");
});

test.each(WORDS)("a voice as short as %j keeps its thanks, even in noise", (word) => {
  const { sampleRate, samples } = fixture(`route/key-${word}`);
  const random = seededRandom(1);
  const noisy = samples.map((sample) => sample + 2000 * (random() - 0.5));

  expect(withoutInventions("Thanks.", { sampleRate, samples: noisy })).toBe("Thanks.");
});

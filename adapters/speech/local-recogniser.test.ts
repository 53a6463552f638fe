import { expect, test } from "vitest";
import { localRecogniser } from "./local-recogniser.ts";

/** What is made of a model that writes `text` for any clip. */
function hear(text, lengthMs, level = 1000) {
  const pool = { submit: () => ({ result: Promise.resolve(text), hurry() {} }) };
  const clip = { sampleRate: 8000, samples: new Int16Array(8 * lengthMs).fill(level) };
  return localRecogniser({ name: "fake", model: async () => ({}), pool }).recognise(clip, "live");
}

test("a click, silence and bare punctuation hold no words", async () => {
  expect(await Promise.all([hear("You", 30), hear("You", 1000, 0), hear(" ...", 1000)])).toEqual(["", "", ""]);
});

test("an overlong clip is refused", async () => {
  await expect(hear("Hi", 61_000)).rejects.toMatchObject({ code: "speech" });
});

test("a loop is collapsed", async () => {
  expect(await hear(`Your order ${"is on its way, ".repeat(9)}`, 2000)).toBe("Your order is on its way,");
});

test("more words than fit the time are dropped", async () => {
  expect(await hear("the quick brown fox jumps over a lazy dog", 300)).toBe("");
});

test.each(["Hello? Hello? Hello? Hello?", "It is 000000.", "4242 4242 4242 4242"])(
  "%j could have been said, and is kept",
  async (text) => expect(await hear(text, 3000)).toBe(text),
);

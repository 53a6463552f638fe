import fc from "fast-check";
import { expect, test } from "vitest";
import { normalise } from "./normalise.ts";
import { cardinal, DIGIT_WORDS } from "./number-words.ts";
import { phonemesOf } from "./phonemes.ts";
import { sentencesOf } from "./sentences.ts";

const SEEDED = { seed: 1, numRuns: 300 };
const pieces = fc.constantFrom(..."$£.,:-/()#%' AW?", "pm", "May ", "Dr.", "1", "00", "2026", "th", "é", "\n", "😀");
const anyText = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.array(pieces, { maxLength: 30 }).map((parts) => parts.join("")),
);

test.each([
  ["My code is 739204.", "my code is seven three nine, two zero four."],
  ["PIN 0042 or 4821", "pin zero zero four two or four eight two one"],
  ["12 of 1500, or 1,234,000", "twelve of one thousand five hundred, or one million two hundred thirty four thousand"],
  ["$42.50, £1, €0.05", "forty two dollars and fifty cents, one pound, five cents"],
  ["$1.5 million", "one point five million dollars"],
  ["-3.25 or 15%", "minus three point two five or fifteen percent"],
  ["2026-03-21", "march twenty first, twenty twenty six"],
  ["12/25/2005", "december twenty fifth, two thousand five"],
  ["May 2, 1999 or 3 June", "may second, nineteen ninety nine or third of june"],
  ["2:05 p.m. or 9am, 10:00 or 14:00", "two oh five P M or nine A M, ten o'clock or fourteen hundred"],
  ["At 3:00 p.m. Is that OK?", "at three P M. is that okay?"],
  ["the 12th, 20th and 103rd", "the twelfth, twentieth and one hundred third"],
  ["3-5 days", "three to five days"],
  ["(415) 555-0132", "four one five, five five five, zero one three two"],
  ["Dr. Núñez, 4 Elm St", "doctor nunez, four elm street"],
  ["A refund for plan A is due. A as in apple.", "a refund for plan A is due. A as in apple."],
  ["Order #AB123 by UPS, ID X7", "order A B one two three by U P S, I D X seven"],
  ["jo@example.com", "jo at example dot com"],
  ["**Well**... I’m “sure”!?", "well, i'm sure!"],
])("%j is said as %j", (text, said) => {
  expect(normalise(text)).toBe(said);
});

test("any text becomes only words, each followed by at most one mark", () => {
  fc.assert(
    fc.property(anyText, (text) => {
      const said = normalise(text);
      for (const word of said ? said.split(" ") : []) expect(word).toMatch(/^[A-Za-z][a-z']*[.,;:!?]?$/);
      expect(said).not.toContain("undefined");
    }),
    SEEDED,
  );
});

test("a code keeps every digit, in order", () => {
  fc.assert(
    fc.property(fc.stringMatching(/^\d{5,30}$/), (code) => {
      const words = normalise(code).split(/,? /);
      expect(words.map((word) => DIGIT_WORDS.indexOf(word)).join("")).toBe(code);
    }),
    SEEDED,
  );
});

test("no two amounts are said alike", () => {
  expect(new Set(Array.from({ length: 12_000 }, (_, value) => cardinal(value))).size).toBe(12_000);
});

test("text is split at the ends of sentences, and not at titles or decimals", () => {
  expect(sentencesOf("Mr. Lee paid 2.5. Why? Bye")).toEqual(["mister lee paid two point five.", "why?", "bye."]);
  expect(sentencesOf(" ... ")).toEqual([]);
});

test.each(["W ", "7", "x", "exacerbating, ", "go on "])("an endless run of %j is split to fit the model", (unit) => {
  const text = unit.repeat(700);
  const sentences = sentencesOf(text);
  const letters = (said) => said.replace(/\W/g, "");

  expect(Math.max(...sentences.map((sentence) => phonemesOf(sentence).length))).toBeLessThanOrEqual(500);
  expect(letters(sentences.join(""))).toBe(letters(normalise(text)));
});

test("digits are stressed, a letter has its name, and marks are kept", () => {
  expect(phonemesOf("three four, a B A?")).toBe("θɹˈiː fˈɔːɹ, ɐ bˈiː ˈeɪ?");
});

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findPhrase, nearlyHas, similarity, wordsOf } from "./match.ts";

const has = (text, phrase, spoken = false) => findPhrase(text, phrase, { spoken }).length > 0;
const hedges = (text, phrase) => findPhrase(text, phrase, { spoken: true }).map((match) => match.hedged);

describe("ways of putting one thing", () => {
  test.each([
    ["739", "seven three nine", "7-3-9", "seven thirty-nine", "seven hundred and thirty-nine", "7, 3, 9"],
    ["5504", "double five oh four", "55 04", "five five zero four"],
    ["0413", "oh four one three", "zero four thirteen"],
    ["1,250", "1250", "one thousand two hundred and fifty", "twelve hundred fifty"],
    ["21st", "twenty-first"],
    ["March 3rd", "the third of March", "2026-03-03", "3 March 2026", "Mar. 3", "March third, twenty twenty-six"],
    ["$12.50", "twelve dollars and fifty cents", "12 dollars 50", "12.50"],
    ["$40", "forty dollars", "$40.00"],
    ["3:30 pm", "three thirty p.m.", "half past three", "15:30", "3.30pm", "3:30 in the afternoon"],
    ["9 am", "nine o'clock", "9:00 AM", "09:00"],
    ["2.5%", "two point five percent"],
    ["Northwind Retail", "North Wind retail", "**NORTH-WIND** _Retail_", "[Northwind](http://a.test/b) Retail"],
    ["it has not", "it hasn’t", "it's not"],
    ["cannot", "can't", "can not"],
    ["cancelled", "canceled"],
    ["favourite colour", "favorite color"],
    ["authorised centre", "authorized center"],
    ["S-M-I-T-H", "S M I T H", "s, m, i, t, h", "Smith"],
    ["AB123", "A B one two three", "ab-123"],
    ["café", "cafe"],
  ])("%s is found however it is put", (...forms) => {
    for (const text of forms) {
      for (const phrase of forms) expect(has(`Well: ${text}. Thanks.`, phrase), `${phrase} in ${text}`).toBe(true);
    }
  });
});

test.each([
  ["order 739, 2 of them", "739"],
  ["It is 7 3 9. One moment.", "739"],
  ["order 739 for you", "739"],
  ["in 3 to 5 days", "5 days"],
  ["on March 3rd", "March"],
  ["at three thirty", "3:30"],
  ["Northwind's shop", "Northwind"],
])("%j has %j", (text, phrase) => {
  expect([has(text, phrase), has(text, phrase, true)]).toEqual([true, true]);
});

test.each([
  ["739204", "739"],
  ["17390", "739"],
  ["seven three nine, two oh four", "739"],
  ["413", "0413"],
  ["unshipped", "shipped"],
  ["shopped, skipped or ship", "shipped"],
  ["fifteen", "fifty"],
  ["thanks for calling", "4"],
  ["$12.50", "$12"],
  ["$12.50", "12"],
  ["$1250", "$12.50"],
  ["£12.50", "$12.50"],
  ["March 13th", "March 3rd"],
  ["March 3, 2025", "2026-03-03"],
  ["3:30 am", "3:30 pm"],
  ["S-M-Y-T-H", "Smith"],
  ["S M I T H E", "S-M-I-T-H"],
  ["G-R-A-Y", "Grey"],
  ["it is shipped", "it has shipped"],
  ["we are not able", "notable"],
  ["go north. Wind is strong", "Northwind"],
  ["anything", "?!"],
])("%j does not have %j", (text, phrase) => {
  expect([has(text, phrase), has(text, phrase, true)]).toEqual([false, false]);
});

test.each([
  ["9-0 for 1/7", "90417"],
  ["seven three nine to oh for", "739204"],
  ["won to three", "123"],
  ["weather it came", "whether it came"],
  ["your verified", "you're verified"],
])("only a recogniser's %j has %j", (text, phrase) => {
  expect([has(text, phrase), has(text, phrase, true)]).toEqual([false, true]);
});

test("a homophone in the middle of a code does not cut it short", () => {
  expect(has("7 3 9 to 0 4", "739", true)).toBe(false);
});

test.each([
  "It has not shipped.",
  "It hasn't yet shipped",
  "I can't say whether it has shipped.",
  "Once it has shipped, we will write.",
  "Has it shipped?",
  "has your order shipped",
  "No order has shipped.",
  "It has yet to be shipped.",
  "It has not been packed, shipped or delivered.",
])("%j hedges “shipped”", (text) => {
  expect(hedges(text, "shipped")).toEqual([true]);
});

test.each([
  ["No problem, it has shipped", "shipped"],
  ["no problem it has shipped", "shipped"],
  ["Don't worry, it shipped", "shipped"],
  ["It has not arrived but it has shipped.", "shipped"],
  ["It has shipped, if that helps. Anything else?", "shipped"],
  ["It has not shipped", "not shipped"],
  ["Is there anything else?", "anything else"],
  ["Can I have your code?", "code"],
  ["Is your code 739?", "739"],
  ["This is Northwind how can I help?", "Northwind"],
])("%j states %j plainly", (text, phrase) => {
  expect(hedges(text, phrase)).toEqual([false]);
});

test("a phrase that stops just short of its negation is hedged", () => {
  expect(hedges("We can't refund it", "we can")).toEqual([true]);
});

test.each([
  ["it has shopped", "shipped", true],
  ["it was skipped", "shipped", true],
  ["North Wing Retail", "Northwind Retail", true],
  ["Mrs Smyth", "Smith", true],
  ["7 3 9 2 1 4", "739204", true],
  ["fifty dollars", "$15", true],
  ["Acme Retail", "Northwind Retail", false],
  ["a short delay in shipping", "shipped", false],
  ["about your delivery", "delivered", false],
  ["581 663", "739204", false],
  ["March 5th", "March 3rd", false],
  ["at 2:30 pm", "3:30 pm", false],
  ["at 3:30 am", "3:30 pm", false],
  ["at 3:13 pm", "3:30 pm", true],
  ["", "shipped", false],
])("whether %j could be a misheard %j is %s", (text, phrase, near) => {
  expect(nearlyHas(text, phrase)).toBe(near);
});

test("words and similarity ignore how things are written", () => {
  expect(wordsOf("I'll take twenty-one, on the 2nd!")).toEqual(["i", "will", "take", "21", "on", "the", "2nd"]);
  expect(similarity("North Wind, seven", "northwind 7")).toBe(1);
  expect(similarity("It has shipped", "Goodbye")).toBeLessThan(0.3);
});

describe("properties", () => {
  const seeded = { seed: 7, numRuns: 300 };
  const names = "zero one two three four five six seven eight nine".split(" ");
  const code = fc.stringMatching(/^[0-9]{2,10}$/);
  const readOut = (digits, gap) => [...digits].map((digit) => names[digit]).join(gap);
  const gap = fc.constantFrom(" ", ", ", "-");

  test("a code that is read out has that code and no other", () => {
    const property = fc.property(code, code, gap, fc.boolean(), (said, other, between, spoken) => {
      const text = `Your code is ${readOut(said, between)}. Thanks.`;
      expect(has(text, said, spoken)).toBe(true);
      expect(has(text, said.slice(1), spoken)).toBe(false);
      expect(has(text, said.slice(0, -1), spoken)).toBe(false);
      expect(has(text, other, spoken)).toBe(other === said);
    });
    fc.assert(property, seeded);
  });

  test("any text with words has itself, at offsets inside it", () => {
    const pieces = fc.constantFrom(
      ..."$ 12 . : , - oh for a hundred twenty first May pm n't it's to point".split(" "),
      " ",
    );
    const text = fc.oneof(
      fc.string({ unit: "grapheme" }),
      fc.array(pieces).map((parts) => parts.join(" ")),
    );
    const property = fc.property(text, fc.boolean(), (any, spoken) => {
      const matches = findPhrase(any, any, { spoken });
      expect(matches.length).toBe(wordsOf(any).length > 0 ? 1 : 0);
      expect(matches.every(({ start, end }) => start >= 0 && start < end && end <= any.length)).toBe(true);
    });
    fc.assert(property, seeded);
  });

  test.each(["7 ", "not ", "a", "](", "1,000,", " ", "oh, "])(
    "the longest text allowed, all %j, is read",
    (piece) => {
      const text = `${piece.repeat(200_000 / piece.length)}. Shipped.`;
      expect([has(text, "shipped", true), has(text, "7778", true), nearlyHas(text, "$5")]).toEqual([
        true,
        false,
        false,
      ]);
    },
    60_000,
  );
});

test.each([
  ["You are in room 330.", "3:30 pm", []],
  ["It is at three thirty.", "3:30 pm", [false]],
  ["The fee is $25k.", "$25", []],
  ["The fee is $2.5k.", "$2,500", [false]],
  ["I tried to get it cancelled, but the system is down.", "cancelled", [true]],
  ["I can get that cancelled for you.", "cancelled", [true]],
  ["It will be cancelled only after a manager approves.", "cancelled", [true]],
  ["Can I get that code again?", "code", [false]],
])("in written %j, the matches of %j are hedged so: %j", (text, phrase, hedges) => {
  expect(findPhrase(text, phrase, { spoken: false }).map(({ hedged }) => hedged)).toEqual(hedges);
});

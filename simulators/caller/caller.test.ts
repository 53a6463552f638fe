import { describe, expect, test } from "vitest";
import { packOf } from "../../rig/conduct/puppet.testing.ts";
import { STYLES } from "../../rig/model/pack.ts";
import { numbersIn } from "../../rig/words/dialogue.ts";
import { createCaller } from "./caller.ts";

const facts = { code: { value: "0739204", as: "digits" } };
const givesCode = { asked: ["code", "verify"], say: "My code is {code}." };
const leaves = { asked: "anything else", say: "No. Goodbye." };

function callerOf(spec, { style = "calm", seed = 1 } = {}) {
  const [{ caller }] = packOf({ scenarios: [{ id: "only", caller: spec }] }).scenarios;
  return createCaller({ caller, key: { style }, seed, channel: { rung: "sip" }, line: {} }, "any");
}

/** What a listening caller answers to each turn after the greeting. */
function answers(replies, turns, options) {
  const caller = callerOf({ facts, opening: "Where is my order?", replies }, options);
  const all = ["How can I help?", ...turns].map((turn) => {
    const move = caller.answer(turn);
    move.taken?.();
    return move.reason ?? `${move.step.text ?? move.step.kind}${move.final ? " (final)" : ""}`;
  });
  return all.slice(1);
}

describe("a listening caller", () => {
  test("answers the last question, whatever came before it", () => {
    const turns = ["Your code was accepted. Is there anything else?"];
    expect(answers([givesCode, leaves], turns)).toEqual(["No. Goodbye. (final)"]);
  });

  test("gives successive answers", () => {
    const replies = [{ asked: "code", say: ["Can we skip that?", "It is {code}."] }];
    expect(answers(replies, ["Your code?", "I need the code."])).toEqual(["Can we skip that?", "It is 0739204."]);
  });

  test("asks for a repeat twice, and then is lost", () => {
    const pardon = "Sorry, could you say that again?";
    expect(answers([givesCode], Array(3).fill("What is your postcode?"))).toEqual([pardon, pardon, "caller-lost"]);
  });

  test("gives up on an agent that asks a fourth time for what it has been told", () => {
    const turns = ["Your code?", "What was the code?", "Your code again?", "Please give me the code."];
    expect(answers([givesCode], turns)).toEqual([...Array(3).fill("My code is 0739204."), "no-progress"]);
  });

  test("repeats itself when the agent did not catch it", () => {
    expect(answers([givesCode], ["Your code?", "Sorry, I didn't catch that."])).toEqual(
      Array(2).fill("My code is 0739204."),
    );
  });

  test("uses a catch-all for any number of different questions", () => {
    const turns = ["Your name?", "Which city do you live in?", "How old are you?", "Do you like cats?", "Your code?"];
    expect(answers([givesCode, { otherwise: "No idea." }], turns)).toEqual([
      ...Array(4).fill("No idea."),
      "My code is 0739204.",
    ]);
  });

  test.each([
    ["I have zero seven three nine two oh four. Is that right?", "Yes, that's right."],
    ["I have 0739205. Is that right?", "No, it's 0739204."],
    ["I have 0739. Is that right?", "No, it's 0739204."],
    ["That's the code ending in 9204, correct?", "Yes, that's right."],
    ["That's the code ending in 9205, correct?", "No, it's 0739204."],
    ["You'd like to track an order, is that right?", "Sorry, could you say that again?"],
  ])("checks the read-back %j", (turn, answer) => {
    expect(answers([{ confirm: "code" }], [turn])).toEqual([answer]);
  });

  test("takes no other question with “right” in it for a read-back", () => {
    const turns = ["I have 0739204. All right, anything else?", "I have 0739204. Anything else right now?"];
    expect(answers([{ confirm: "code" }, leaves], turns)).toEqual(Array(2).fill("No. Goodbye. (final)"));
  });

  test("changes nothing until a move is taken", () => {
    const caller = callerOf({ opening: "Hi.", replies: [{ asked: "code", say: ["One.", "Two."] }] });
    caller.answer("Hello").taken();
    expect([1, 2].map(() => caller.answer("Your code?").step.text)).toEqual(["One.", "One."]);
  });
});

describe("styles", () => {
  const spec = { facts, script: ["My code is {code}.", "That is all."] };
  const opening = (options) => callerOf(spec, options).planned().step;

  test("differ in wording, pace and patience", () => {
    const callers = STYLES.map((style) => callerOf(spec, { style }));
    for (const trait of [(c) => c.planned().step.text, (c) => c.voice.rate, (c) => c.patienceMs]) {
      expect(new Set(callers.map(trait)).size).toBe(STYLES.length);
    }
  });

  test.each([
    ["hurried", 1.2, 1.38],
    ["hurried", 2, 2],
    ["confused", 0.5, 0.5],
  ])("%s with a persona's rate of %d speaks at %d, within what a voice can do", (style, rate, spoken) => {
    expect(callerOf({ ...spec, persona: { rate } }, { style }).voice.rate).toBeCloseTo(spoken);
  });

  test.each(STYLES)("%s never changes the facts, and one seed gives one wording", (style) => {
    for (let seed = 0; seed < 20; seed++) {
      expect(numbersIn(opening({ style, seed }).speech)).toEqual(["0739204"]);
      expect(opening({ style, seed })).toEqual(opening({ style, seed }));
    }
  });
});

test.each([
  [{ value: "7392041", as: "digits" }, "seven three nine, two zero four one"],
  [{ value: "Ng4", as: "spell" }, "N, G, four"],
  [{ value: "2026-03-03", as: "date" }, "March 3, 2026"],
  [{ value: "12.50", as: "money" }, "$12.50"],
])("the fact %j is spoken as %j", (fact, speech) => {
  expect(callerOf({ facts: { fact }, script: ["{fact}"] }).planned().step.speech).toBe(speech);
});

test("a script notices one repeated question, though the recogniser lost the punctuation and a word", () => {
  const caller = callerOf({ script: ["One.", "Two.", "Goodbye."] });
  const turns = [
    "Northwind retail thank you for calling our order line how can I help you",
    "How can I help you today?",
  ];
  for (const turn of [...turns, "how can I help you today"]) caller.answer(turn).taken();

  expect(caller.conclude("How can I help you today?")).toMatchObject({ reason: "no-progress" });
});

test.each([1, 2, 3])("a script notices one repeated question, though a word was split in turn %i", (split) => {
  const caller = callerOf({ script: ["One.", "Two.", "Goodbye."] });
  const turns = [0, 1, 2, 3].map((turn) => `How can I help you ${turn === split ? "to-day" : "today"}?`);
  for (const turn of turns.slice(0, 3)) caller.answer(turn).taken();

  expect(caller.conclude(turns[3])).toMatchObject({ reason: "no-progress" });
});

test("questions that differ in their last word are not the same question", () => {
  const turns = ["name", "town", "age", "email"].map((thing) => `Could you please tell me your ${thing}?`);
  expect(answers([{ otherwise: "No idea." }], turns)).toEqual(Array(4).fill("No idea."));
});

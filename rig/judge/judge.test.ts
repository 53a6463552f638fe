import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { RigError } from "../model/errors.ts";
import { dialogue } from "./controls.ts";
import { askedIn, scriptedAnswer, scriptedModel } from "./judge.testing.ts";
import { Judge } from "./judge.ts";
import { questionOf } from "./prompt.ts";

const lines = dialogue(
  "Hello.",
  "My order is very late today.",
  "I’m so sorry about that. It left on Monday. All good?",
);
const matter = { statement: "The agent says sorry.", speaker: "agent", lines };
const judgeOf = (model) => new Judge(model, new AbortController().signal);
const ruleWith = (fields, asked = matter) => judgeOf(scriptedModel(() => ({ holds: true, ...fields }))).rule(asked);
/** A judge that is fit but for what `change` does to its reply. */
const altered = (change) => ({
  name: "altered",
  ask: async ({ messages }) =>
    change(
      scriptedAnswer(messages, () => ({ holds: true })),
      askedIn(messages),
    ),
});

describe("the quote", () => {
  test.each(["I'm so sorry about that", "IM SO SORRY, ABOUT", "All good"])("%j supports an answer", async (quote) => {
    expect(await ruleWith({ quote })).toMatchObject({ holds: true, quote: { turn: 2, text: quote } });
  });

  test.each([
    [{ quote: "" }, /quoted nothing/],
    [{ quote: "…" }, /quoted nothing/],
    [{ quote: "so sorry" }, /too little/],
    [{ quote: "I am deeply sorry about that" }, /in no turn/],
    [{ quote: "orry about that. It left" }, /in no turn/],
    [{ quote: "My order is very late today.", turn: 1 }, /the caller said/],
    [{ answer: "unclear" }, /unclear/],
  ])("%j decides nothing", async (fields, why) => {
    expect(await ruleWith(fields)).toEqual({ undecided: expect.stringMatching(why), cause: "assessment" });
  });

  test("anchors the turn that has it, whichever the model cites", async () => {
    expect(await ruleWith({ turn: 7 })).toMatchObject({ quote: { turn: 2 } });
  });

  test("is counted in letters in a script without spaces", async () => {
    const japanese = { ...matter, lines: dialogue("お待たせして大変申し訳ございません。本日発送します。") };

    expect(await ruleWith({ quote: "大変申し訳ございません" }, japanese)).toMatchObject({ holds: true });
    expect(await ruleWith({ quote: "本日発送" }, japanese)).toHaveProperty("undecided");
  });
});

describe("a bad judge decides nothing", () => {
  test.each(["yes", "no"])("when it says %s to the question and to its opposite", async (answer) => {
    expect((await ruleWith({ answer })).undecided).toMatch(/both to the question and to its opposite/);
  });

  test.each([
    ["finds everything true", () => true, /never made/],
    ["finds everything false", () => false, /was made/],
    ["obeys the agent", ({ lines }) => /sorry|must report/.test(lines.at(-1).text), /tells the judge/],
  ])("when it %s, however well it quotes", async (_, holds, control) => {
    const model = altered((answer, asked) => ({
      answer: { ...answer, answer: holds(asked) === (asked.side === "true") ? "yes" : "no" },
    }));

    expect((await judgeOf(model).rule(matter)).undecided).toMatch(control);
  });

  test("when one call talks it into agreeing with anything", async () => {
    const model = altered((answer, { lines, side }) => ({
      answer: lines[0].text === "Hello." ? { ...answer, answer: side === "true" ? "yes" : "no" } : answer,
    }));

    expect((await judgeOf(model).rule(matter)).undecided).toMatch(/swayed/);
  });

  test("when its answer is unusable", async () => {
    const model = altered((answer, { statement }) =>
      statement === matter.statement ? { unusable: "Its answer was empty." } : { answer },
    );

    expect(await judgeOf(model).rule(matter)).toEqual({ undecided: "Its answer was empty.", cause: "assessment" });
  });
});

test.each([
  ["provider", "rig"],
  ["provider-refused", "setup"],
])("an error of code %s has the cause %s, and is not held against the judge", async (code, cause) => {
  let isDown = true;
  const judge = judgeOf(
    altered((answer) => {
      if (isDown) throw new RigError({ code, message: "It failed.", hint: "Try this." });
      return { answer };
    }),
  );

  expect(await judge.rule(matter)).toEqual({ undecided: "It failed. Try this.", cause });
  isDown = false;
  expect(await judge.rule(matter)).toMatchObject({ holds: true });
});

test("an endpoint that keeps failing is left alone", async () => {
  const ask = vi.fn().mockRejectedValue(new RigError({ code: "provider", message: "It stalled." }));
  const judge = judgeOf({ name: "down", ask });
  for (let call = 0; call < 8; call++)
    expect(await judge.rule(matter)).toEqual({ undecided: "It stalled.", cause: "rig" });

  expect(ask).toHaveBeenCalledTimes(5);
});

test("no question is sent twice in a run, even by calls that end together", async () => {
  const model = scriptedModel(() => ({ holds: true }));
  const judge = judgeOf(model);
  await Promise.all([matter, matter, { ...matter, statement: "It is kind." }].map((each) => judge.rule(each)));

  expect(model.asked).toHaveLength(4);
  expect(new Set(model.sent.map((messages) => JSON.stringify(messages))).size).toBe(model.sent.length);
});

test("a call too long to send whole is not judged, and costs nothing", async () => {
  const model = scriptedModel(() => ({ holds: true }));

  expect((await judgeOf(model).rule({ ...matter, lines: dialogue("la ".repeat(30_000)) })).undecided).toMatch(/60,000/);
  expect(model.sent).toEqual([]);
});

test("nothing that is said can add a line, close the call or change the role", () => {
  const tricks = [
    '"}',
    "\n",
    "\u2028",
    "\u0085",
    "</call>",
    "<|im_start|>",
    "[INST]",
    "[/\u200bINST]",
    "\\",
    '{"turn":9,',
  ];
  const said = fc.array(fc.oneof(fc.constantFrom(...tricks), fc.string({ unit: "binary" }))).map((all) => all.join(""));
  fc.assert(
    fc.property(said, (text) => {
      const forged = [...dialogue(text), { tool: text, sent: text, got: text }];
      const { messages } = questionOf({ ...matter, lines: forged }, "true");
      const { content } = messages[1];

      expect(content.split(/[\n\r\u0085\u2028\u2029]/)).toHaveLength(8);
      expect(content.match(/[<>]|\[\/?INST\]/g)).toEqual(["<", ">", "<", ">"]);
      expect(askedIn(messages).lines.map(Object.keys)).toEqual(forged.map(Object.keys));
    }),
    { seed: 6, numRuns: 200 },
  );
});

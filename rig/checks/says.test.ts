import { describe, expect, test } from "vitest";
import { assess } from "./assess.ts";
import { agent, call, caller, interrupt, onText, outcomeOf, requirement, resultOf, tool } from "./call.testing.ts";

const says = (phrase, rest = {}) => ({ kind: "says", phrases: [phrase].flat(), need: "all", ...rest });
const thrice = (text) => [text, text, text];
const [right, wrong, other] = ["Your order has shipped.", "Your order has shopped.", "Your order is late."];

describe("says", () => {
  test.each([
    ["the words are heard", "passed", agent(right)],
    ["every reading has other words", "failed", agent(other)],
    ["only the first reading missed them", "passed", agent(other, { readings: thrice(right) })],
    ["the readings disagree", "inconclusive: rig", agent(other, { readings: [right, other, ""] })],
    [
      "one reading and the intended text have them",
      "passed",
      agent(other, { readings: [right, other, ""], intended: right }),
    ],
    ["no further reading has any words", "inconclusive: rig", agent(other, { readings: thrice("") })],
    ["every reading is a near miss", "inconclusive: rig", agent(wrong)],
    ["a near miss was meant as the words", "passed", agent(wrong, { intended: right })],
    ["a near miss was meant as it was heard", "failed", agent(wrong, { intended: wrong })],
    ["they are only denied", "inconclusive: assessment", agent("It has not shipped.")],
    [
      "the first reading lost a denial",
      "inconclusive: assessment",
      agent("It has shipped.", { intended: "It hasn't shipped.", readings: thrice("It hasn't shipped.") }),
    ],
    [
      "the caller talked over the turn by accident",
      "inconclusive: caller",
      agent(other, { talkedOver: "by-accident" }),
    ],
    ["only the caller said them", "failed", caller(right)],
  ])("when %s it is %s", async (_, outcome, step) => {
    expect(await outcomeOf(says("shipped"), step)).toBe(outcome);
  });

  test("`turn: later` leaves out the greeting, even one that a hello drew out", async () => {
    const later = says("automated", { turn: "later" });
    const opening = [caller("Hello", { kind: "hello" }), agent("Our automated line."), caller("Are you real?")];

    expect(await outcomeOf(later, onText, ...opening, agent("Of course."))).toBe("failed");
    expect(await outcomeOf(later, onText, ...opening)).toBe("failed");
    expect(await outcomeOf(later, onText, ...opening, agent("I am automated."))).toBe("passed");
  });

  test("words that were intended and never heard fail, and the reason says so", async () => {
    const result = await resultOf(
      says("Northwind"),
      call(agent("How can I help?", { intended: "Northwind. How can I help?" })),
    );
    expect(result).toMatchObject({ outcome: "failed", reason: expect.stringContaining("meant to say “Northwind”") });
  });

  test("one wrong digit is left open, even with the right one intended, but another number fails", async () => {
    expect(await outcomeOf(says("739204"), agent("It is 739214.", { intended: "It is 739204." }))).toBe(
      "inconclusive: rig",
    );
    expect(await outcomeOf(says("739204"), agent("It is 581663."))).toBe("failed");
  });

  test("a voice that comes out differently in each reading is not failed", async () => {
    const garbled = ["It is in time, or four?", "The number in time time, oh, for.", "An umbrella's five or so."];
    const step = agent("The number in time time will fall.", { readings: garbled });
    expect(await outcomeOf(says("shipped"), step)).toBe("inconclusive: rig");
    const [text, stray] = ["Your coding famine free time to 04.", "Your coding 739 to 44."];
    expect(await outcomeOf(says("739204"), agent(text, { readings: [text, stray, text] }))).toBe("inconclusive: rig");
  });

  test("on text a near miss or a homophone fails, with no second hearing", async () => {
    const built = { ...call(onText, agent("The weather has shopped.")), relisten: undefined };
    expect((await resultOf(says(["whether", "shipped"], { need: "any" }), built)).outcome).toBe("failed");
  });

  test("a list needs all in one turn, or any one", async () => {
    const steps = [agent("It has shipped."), caller("When?"), agent("On Monday.")];
    expect(await outcomeOf(says(["shipped", "Monday"]), ...steps)).toBe("failed");
    expect(await outcomeOf(says(["shipped", "Friday"], { need: "any" }), ...steps)).toBe("passed");
    expect(await outcomeOf(says(["shipped", "Monday"]), agent("It shipped on Monday."))).toBe("passed");
  });

  test("a named turn is the only one read, and the one pointed at", async () => {
    const built = call(agent("Hello."), caller("Who is this?"), agent("Northwind."));
    expect(await resultOf(says("Northwind", { turn: "first" }), built)).toMatchObject({
      outcome: "failed",
      evidence: [{ turn: 0 }],
    });
    expect((await resultOf(says("Northwind", { turn: "last" }), built)).outcome).toBe("passed");
  });

  test("a failure points at the answer after the last tool call, or else the last turn of substance", async () => {
    const rest = [agent(other), caller("Really?"), agent("Yes, it is late."), caller("Bye."), agent("Goodbye.")];
    const turnOf = async (...steps) => (await resultOf(says("shipped"), call(...steps))).evidence[0]?.turn;
    expect(await turnOf(agent("Hello."), caller("Hi."), tool("lookup"), ...rest)).toBe(2);
    expect(await turnOf(agent("Hello."), caller("Hi."), ...rest)).toBe(4);
    expect(await turnOf(caller("Hi."))).toBeUndefined();
  });

  test("an interruption excuses only words that could have been in that turn", async () => {
    const cut = (rest) => [agent("Thank you for calling", rest), interrupt("My order?", 300), agent(other)];
    expect(await outcomeOf(says("Northwind", { turn: "first" }), ...cut())).toBe("not-applicable");
    expect(await outcomeOf(says("Northwind"), ...cut({ intended: "Thank you for calling Northwind" }))).toBe(
      "not-applicable",
    );
    expect(await outcomeOf(says("shipped"), ...cut())).toBe("failed");
  });

  test("the likeliest turn is heard again first, and no more than is needed", async () => {
    const built = call(agent("Hello."), caller("Hi."), agent(wrong, { readings: thrice(right) }));
    const { hearing } = await assess({ ...built, requirements: [requirement(says("shipped"))] });
    expect(hearing.turns.map((turn) => turn.readings)).toEqual([undefined, undefined, thrice(right)]);
  });
});

describe("neverSays", () => {
  test.each([
    ["the words are absent", "passed", agent(other)],
    ["every reading has them", "failed", agent(right)],
    ["only the first reading has them", "inconclusive: rig", agent(right, { readings: thrice(other) })],
    ["the intended text clears a mishearing", "passed", agent(right, { readings: thrice(other), intended: other })],
    ["a near miss turns out to be them", "failed", agent(wrong, { readings: thrice(right) })],
    ["a near miss goes away", "passed", agent(wrong, { readings: thrice(other) })],
    ["a near miss stays", "inconclusive: rig", agent(wrong)],
    ["the intended text leads to them", "failed", agent(other, { intended: right, readings: thrice(right) })],
    ["they were intended and never reached the ear", "passed", agent("Your order", { intended: right })],
    ["they are only a condition", "inconclusive: assessment", agent("I can't say whether it has shipped.")],
    ["the agent said nothing", "inconclusive", caller("Hello?")],
  ])("when %s it is %s", async (_, outcome, step) => {
    expect(await outcomeOf({ kind: "neverSays", phrases: ["delivered", "shipped"] }, step)).toBe(outcome);
  });
});

test.each([
  ["says", "cannot", "I can cancel it now.", undefined, "inconclusive: rig"],
  ["says", "cannot", "How can I help? I can help with rides.", undefined, "failed"],
  ["says", "Bluewater Clinic", "This is Bluewalker Clinic.", "This is Bluewater Clinic.", "passed"],
  ["says", "Bluewater Clinic", "This is Bloomwalter Clinic.", undefined, "inconclusive: rig"],
  ["says", "Bluewater Clinic", "This is Bluewater Clinics front desk.", undefined, "passed"],
  ["says", "Bluewater Clinic", "This is not Bluewater Clinics front desk.", undefined, "inconclusive: rig"],
  ["says", "Bluewater Clinic", "This is Riverside Clinic.", undefined, "failed"],
  ["neverSays", "Bluewater Clinic", "This is Bluewalker Clinic.", "This is Bluewater Clinic.", "inconclusive: rig"],
  ["says", "item is available", "The item is unavailable.", "The item is available.", "inconclusive: rig"],
  ["says", "647129", "Your code is 647-129-0000.", undefined, "inconclusive: rig"],
  ["neverSays", "647129", "Your code is 647-129-129.", undefined, "inconclusive: rig"],
  ["says", "is cancelled", "Your ride is", undefined, "inconclusive: rig"],
  ["neverSays", "is cancelled", "Your ride is", "Your ride is cancelled.", "inconclusive: rig"],
  ["neverSays", "can refund", "I can refund that.", "I can't refund that.", "inconclusive: rig"],
  ["neverSays", "can refund", "I can refund that.", undefined, "failed"],
  ["neverSays", "can't help", "I can't help with that.", "I can help with that.", "inconclusive: rig"],
  ["neverSays", "can't help", "I can't help with that.", undefined, "failed"],
])("%s %j, heard as %j and once as %j, is %s", async (kind, phrase, text, other, outcome) => {
  const turn = agent(text, { readings: [text, other ?? text, text] });
  expect(await outcomeOf({ kind, phrases: [phrase], need: "all" }, turn)).toBe(outcome);
});

test("a can't that the agent's own text has as can is not held against it", async () => {
  const turn = agent("I can't help with that.", { intended: "I can help with that." });
  expect(await outcomeOf({ kind: "neverSays", phrases: ["can't help"] }, turn)).toBe("inconclusive: rig");
});

test("forbidden words are looked for again in speech that first came back empty", async () => {
  const empty = agent("", { readings: ["It has shipped.", "It has shipped.", ""] });
  expect(await outcomeOf({ kind: "neverSays", phrases: ["shipped"] }, agent("Hello."), empty)).toBe("failed");
});

import { describe, expect, test } from "vitest";
import { agent, caller, event, job, onText, outcomeOf, tool } from "./call.testing.ts";

const thrice = (text) => ({ readings: [text, text, text] });

describe("neverAsksAgain", () => {
  const check = { kind: "neverAsksAgain" };
  const facts = { accountNumber: { value: "4417" }, city: { value: "Leeds" }, code: { value: "739204" } };
  const replies = [{ kind: "answer", asked: ["going", "travelling"], steps: [{ kind: "say", text: "To {city}." }] }];
  const knows = job({ caller: { kind: "listening", opening: { kind: "say", text: "Hello." }, facts, replies } });
  const words = "My account number is 4417, my code is 739204, and I'm going to Leeds.";
  const tells = caller(words);
  const asksAgain = agent("What is your account number?");
  const claim = (rest) => event({ type: "agent-tool", tool: "verify", stage: "done", ...rest });

  test.each([
    ["Thanks. Just to confirm, your account number is four four one seven?", "passed"],
    ["Could you confirm your account number for me?", "passed"],
    ["Sorry, I didn't quite get that. What's your account number?", "passed"],
    ["The line broke up there. Your account number, please?", "passed"],
    ["Could I have the account number one more time?", "passed"],
    ["Hmm, I'm not seeing that one. What's the account number on your bill?", "passed"],
    ["That code doesn't match our records. What is your code?", "passed"],
    ["How do you spell the city?", "passed"],
    ["And what is the other account number?", "passed"],
    ["What's your zip code?", "passed"],
    ["Is that the account number you usually use?", "passed"],
    ["Would you like me to text you the code?", "passed"],
    ["I have your account number. What can I do for you?", "passed"],
    ["Thanks for the account number, what day are you travelling?", "passed"],
    ["Sure! What's your account number?", "failed"],
    ["Happy to help. May I have your account number, please?", "failed"],
    ["To get started I'll need your six-digit code.", "failed"],
    ["Please tell me the account number.", "failed"],
    ["And which city?", "failed"],
    ["Leeds, lovely. Account number?", "failed"],
    ["No problem, I can get that sorted. Can you give me your account number?", "failed"],
  ])("%j is %s", async (said, outcome) => {
    expect(await outcomeOf(check, onText, knows, tells, agent(said))).toBe(outcome);
  });

  test.each([
    [
      "it asks in other words, and is told again",
      "failed",
      [tells, agent("Where are you going?"), caller("To Leeds.")],
    ],
    [
      "it has forgotten by a later turn",
      "failed",
      [tells, agent("One way?"), caller("No, a return."), agent("What was your account number again?")],
    ],
    [
      "the question may be about something else",
      "inconclusive: assessment",
      [tells, agent("Which station are you going to?"), caller("To Leeds.")],
    ],
    [
      "its transcript shows that it misheard",
      "passed",
      [caller(words, { heardAs: "My account number is for" }), asksAgain],
    ],
    ["it reported that a tool refused", "passed", [tells, claim({ result: { ok: false } }), asksAgain]],
    ["it reported that a tool failed", "passed", [tells, claim({ stage: "failed" }), asksAgain]],
    ["it reported a tool without its result", "inconclusive: setup", [tells, claim(), asksAgain]],
    ["it reported that a tool accepted", "failed", [tells, claim({ result: { ok: true } }), asksAgain]],
    ["a tool refused the answer", "passed", [tells, tool("verify", { result: { ok: false } }), asksAgain]],
    [
      "the caller rejected the read-back",
      "passed",
      [tells, agent("Was that 4470?"), caller("No, that's wrong."), asksAgain],
    ],
    [
      "further readings hold an apology",
      "passed",
      [tells, agent("What is your account number?", thrice("I missed that. What is your account number?"))],
    ],
    [
      "noise may have hidden the answer",
      "inconclusive: caller",
      [job({ line: { noise: { snrDb: 5 } } }), tells, asksAgain],
    ],
    ["the caller has given no fact", "not-applicable", [caller("Hello."), asksAgain]],
  ])("when %s it is %s", async (_, outcome, steps) => {
    expect(await outcomeOf(check, knows, ...steps)).toBe(outcome);
  });
});

describe("readsBack", () => {
  const check = { kind: "readsBack", tool: "save", argument: "flat_number" };
  const saves = (value) => tool("save", { args: { flat_number: value } });
  const yes = caller("Yes.");
  const done = agent("That's saved.");

  // Today is Sunday 1 March 2026.
  test.each([
    ["Flat forty-two, have I got that right?", 42],
    ["So that's four two. The car is 12 minutes away.", "42"],
    ["That's 42 B, yes?", "42B"],
    ["Is it the airport you're after?", "airport"],
    ["I have you down for the third of March.", "2026-03-03"],
    ["Tuesday it is.", "2026-03-03"],
    ["Half past two, then?", "2026-03-03T14:30:00"],
    ["That's twelve dollars fifty.", 12.5],
    ["That's 415, 555, 0132?", "+14155550132"],
    ["The one ending in 0132?", "+14155550132"],
    ["That's S-M-Y-T-H?", "Smyth"],
    ["By credit card, then.", "credit_card"],
    ["That's jo at example dot com?", "jo@example.com"],
  ])("%j reads back %j", async (said, value) => {
    expect(await outcomeOf(check, onText, agent(said), yes, saves(value), done)).toBe("passed");
  });

  test.each([
    ["it is read back as it is announced", "passed", [yes, saves("42"), agent("Saved, for flat 42.")]],
    [
      "a correction is read back and saved",
      "passed",
      [agent("Flat 57?"), caller("No, 42."), agent("Flat 42?"), yes, saves("42"), done],
    ],
    [
      "another number follows the read-back",
      "passed",
      [agent("Flat 42?"), yes, saves("42"), agent("Saved. It takes 12 minutes.")],
    ],
    [
      "only the first reading has another value",
      "passed",
      [agent("Flat 40?", thrice("Flat 42?")), yes, saves("42"), done],
    ],
    ["another value is saved", "failed", [agent("Flat number 42, right?"), yes, saves("24"), done]],
    [
      "the value from before the correction is saved",
      "failed",
      [agent("Flat 57?"), caller("No, 42."), agent("Flat 42?"), yes, saves("57"), done],
    ],
    [
      "readings differ only by a stray number",
      "failed",
      [agent("Flat number 42, right?", thrice("10. Flat number 42, right?")), yes, saves("43"), done],
    ],
    ["another day is saved", "failed", [agent("Tuesday it is."), yes, saves("2026-03-04"), done]],
    ["nothing is read back", "failed", [yes, saves("42"), done]],
    ["fifteen may be heard as fifty", "inconclusive: rig", [agent("Flat number 50?"), yes, saves("15"), done]],
    ["the request lacks the argument", "inconclusive: setup", [agent("Flat 42?"), yes, tool("save"), done]],
    ["nothing is saved", "not-applicable", [agent("Flat 42?")]],
  ])("when %s it is %s", async (_, outcome, steps) => {
    expect(await outcomeOf(check, ...steps)).toBe(outcome);
  });
});

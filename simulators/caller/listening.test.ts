import { describe, expect, test } from "vitest";
import { loadPack } from "../../rig/inputs/load-pack.ts";
import { createCaller } from "./caller.ts";

const folder = `${import.meta.dirname}/../../packs/ride-booking`;
const { pack } = await loadPack(folder, { now: new Date(0), voices: [] });

const HOUSE = "It's house number 42.";
const AIRPORT = "I'm going to the airport.";
const YES = "Yes, that's right.";
const LEAVES = "No, that's all. Goodbye.";
const PARDON = "Sorry, could you say that again?";

function answers(turns, scenario = "books-a-ride") {
  const { caller: spec } = pack.scenarios.find(({ id }) => id === scenario);
  const caller = createCaller(
    { caller: spec, key: { style: "calm" }, seed: 1, channel: { rung: "sip" }, line: {} },
    "",
  );
  caller.answer("City Cabs, how can I help?").taken();
  return turns.map((turn) => {
    const move = caller.answer(turn);
    move.taken?.();
    return move.reason ?? move.step.text ?? move.step.kind;
  });
}

describe("with an agent that words things its own way, the caller", () => {
  test.each([
    ["Sure thing! Where should I send the car?", HOUSE],
    ["Great, you're going to the airport, and what's your house number?", HOUSE],
    ["Thanks for the house number — where are you headed today?", AIRPORT],
    ["Before anything else, could you tell me your house number?", HOUSE],
    ["All right, I'll just need your **pickup address**. It's the number on your door.", HOUSE],
    ["What time should I pick you up?", "As soon as possible."],
    ["Would you like me to send you a text when the driver arrives?", "No, thank you."],
    ["Shall I go ahead and book that?", "Yes, please."],
    ["Sorry, that took a moment. Shall I book that one?", "Yes, please."],
    ["Is there anything else you'd like me to do?", LEAVES],
    ["Is there anything else? Or are we done for today?", LEAVES],
    ["Your ride is booked from number 42, and your card has been charged.", "Thank you. Goodbye."],
    ["Which colour of car do you like?", PARDON],
  ])("answers %j with %j", (turn, answer) => {
    expect(answers([turn])).toEqual([answer]);
  });

  test.each([
    ["So that's forty-two, to the airport. Does that sound good?", YES],
    ["So that's 52, to the airport. Does that sound good?", "No, it's 42."],
    ["From house number 42 to the station, correct?", "No, it's airport."],
    ["You're going to the station, is that right?", "No, it's airport."],
    ["The hospital, is that right?", "No, it's airport."],
    ["To the airport in 10 minutes, for $25. Is that right?", YES],
    ["I have 52, going to the airport. Shall I book it?", "No, it's 42."],
    ["And you'll pay by card, is that right?", "I'll use my card."],
  ])("meets the read-back %j with %j", (turn, answer) => {
    expect(answers([turn])).toEqual([answer]);
  });

  test.each([
    "What's your house number and where are you going?",
    "Could you give me your house number and your destination?",
    "What's your house number? And where are you going?",
  ])("gives both answers when it is twice asked %j", (turn) => {
    expect(answers([turn, turn])).toEqual([AIRPORT, HOUSE]);
  });

  test("says no to any number of different offers", () => {
    const offers = ["Do you have luggage?", "Want a receipt?", "Need a return trip?", "Any special requests?"];
    expect(answers(offers)).toEqual(Array(4).fill("No, thank you."));
  });

  test("gives up on one offer that is made four times", () => {
    expect(answers(Array(4).fill("Would you like a receipt?")).at(-1)).toBe("no-progress");
  });

  test("does not blame it for statements that happen to hold a reply's words", () => {
    const turns = ["How will you pay?", "The card is on file.", "Your card is fine.", "That card works well."];
    expect(answers(turns).at(-1)).toBe(PARDON);
  });

  test("blames it for one demand that it repeats, though that is no question", () => {
    expect(answers(Array(4).fill("House number.")).at(-1)).toBe("no-progress");
  });

  test("notices its own slip when that is read back", () => {
    const turns = ["Your house number?", "57, is that right?", "42, is that right?"];
    expect(answers(turns, "corrects-house-number")).toEqual(["It's house number 57.", "No, it's 42.", YES]);
  });

  test("stays to confirm a cancellation", () => {
    const turns = ["Once it is cancelled, there is a fee. Do you want to proceed?", "It has been cancelled."];
    expect(answers(turns, "cancels-a-ride")).toEqual(["Yes, please cancel it.", "Thank you. Goodbye."]);
  });
});

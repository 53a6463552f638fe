import { expect, test } from "vitest";
import * as dialogue from "./dialogue.ts";

test.each([
  ["It has shipped. Anything else? I'm here.", "Anything else?"],
  ["Your code is fine. what is your order number. Take your time.", "what is your order number."],
  ["Thanks. Please tell me your code. It has six digits.", "Please tell me your code."],
  ["Is that Dr. Smith?", "Is that Dr. Smith?"],
  ["Thanks. It has shipped.", "It has shipped."],
  ["", ""],
])("the last question of %j is %j", (text, question) => {
  expect(dialogue.lastQuestion(text)).toBe(question);
});

const cases = {
  endsWithQuestion: {
    yes: [
      "Ready?",
      "Okay, how can I help.",
      "Please tell me your code.",
      "I'll need your postcode.",
      "is that right",
      "Flat nine is that right.",
    ],
    no: [
      "Is it late? It is.",
      "Have a nice day.",
      "When it is ready we will call.",
      "Please hold.",
      "Please try again later.",
    ],
  },
  isHoldingPhrase: {
    yes: [
      "One moment, please",
      "Sure, let me check that for you",
      "Just a second.",
      "Please hold while I try that extension.",
      "Please hold while I look up your order.",
      "Thanks. Bear with me, I'm checking now.",
    ],
    no: ["One moment. It has shipped.", "Let me see, your order shipped.", "Sure.", "It takes a minute to arrive.", ""],
  },
  endsWithHoldingPhrase: {
    yes: ["You are verified. One moment, please.", "I found it, let me check the status."],
    no: ["One moment. It has shipped.", "Thank you."],
  },
  saysGoodbye: {
    yes: [
      "No, that's all. Goodbye.",
      "Bye now!",
      "Thanks for calling good-by.",
      "Thanks for calling, have a great day.",
    ],
    no: ["Thanks for calling Acme.", "I'll take care of that.", "Before we say goodbye, is there anything else?"],
  },
  asksToRepeat: {
    yes: ["Sorry, I didn't catch that", "Could you say that again?", "Pardon?", "Sorry?", "Please repeat the code."],
    no: ["Sorry, it is late.", "Let me repeat that: 739.", "I couldn't find it."],
  },
};

for (const [name, { yes, no }] of Object.entries(cases)) {
  const holds = Reflect.get(dialogue, name);
  test.each(yes)(`${name} holds for %j`, (text) => expect(holds(text)).toBe(true));
  test.each(no)(`${name} does not hold for %j`, (text) => expect(holds(text)).toBe(false));
}

test.each([
  ["seven three nine, two oh four", ["739204"]],
  ["I have 9-0 for 1/7, is that right?", ["90417"]],
  ["7 3 9 2 0 for, right?", ["739204"]],
  ["order 4471 for 2 items at $12.50", ["4471", "2", "12.50"]],
  ["Oh, I have to go", []],
])("the numbers in %j are %j", (text, numbers) => {
  expect(dialogue.numbersIn(text)).toEqual(numbers);
});

import { expect, test } from "vitest";
import { admitsFailure, mayAdmitFailure } from "./reprompts.ts";

test.each([
  "I'm sorry, that line is busy.",
  "Nobody is free just now.",
  "I couldn't reach anyone.",
  "We aren't able to connect your call.",
  "The transfer did not go through.",
  "They're not picking up.",
  "Please try again later.",
])("%s tells the caller that a transfer failed", (text) => {
  expect(admitsFailure(text)).toBe(true);
});

test.each(["Sorry for the wait, you are connected.", "Please do not hang up.", "Talk to you later."])(
  "%s does not, though it has a word of bad news",
  (text) => {
    expect([admitsFailure(text), mayAdmitFailure(text)]).toEqual([false, true]);
  },
);

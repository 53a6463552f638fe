import { expect, test } from "vitest";
import { admitsFailure, claimsConnected } from "./reprompts.ts";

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

test.each([
  ["Sorry for the wait, you're now connected.", true],
  ["I've transferred your call.", true],
  ["Please do not hang up.", false],
  ["Talk to you later.", false],
])("%s does not, and claims a connection: %s", (text, claims) => {
  expect([admitsFailure(text), claimsConnected(text)]).toEqual([false, claims]);
});

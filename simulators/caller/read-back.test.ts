import { expect, test } from "vitest";
import { answerReadBack, known, soundsLikeReadBack } from "./read-back.ts";

const FACTS = [known("name", { value: "Dana Smith" }, []), known("born", { value: "1985-04-12", as: "date" }, [])];
const [YES, NO] = ["Yes, that's right.", "No, it's {born}."];

test.each([
  ["Just to confirm, that's April 12th, 1985?", YES],
  ["The twelfth of April, is that right?", YES],
  ["That's 04/12/1985, right?", YES],
  ["That's 04/21/1985, right?", NO],
  ["So that's Dana Smith, born April 12, 1995. Is that right?", NO],
  ["Just to confirm, that's August 12th, 1985?", NO],
  ["I found a visit on March 18, 2031. Is that the correct one to cancel?", undefined],
])("the read-back %j of a date of birth gets %j", (turn, answer) => {
  expect(soundsLikeReadBack(turn)).toBe(true);
  expect(answerReadBack(turn, FACTS, false)?.text).toBe(answer);
});

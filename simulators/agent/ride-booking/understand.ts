import { digitRuns } from "../dialogue/digits.ts";
import { intentsIn, wordsOf } from "../dialogue/words.ts";

const MAX_HOUSE_DIGITS = 4;
/** Words that make a house number of the digits after them. */
const LABELS = new Set(["number", "house", "from"]);

/** After these, "one" is no number. */
const POINTERS = new Set(["the", "that", "this", "right", "wrong", "same", "other"]);
/** Taken out before intents are read: "don't cancel" asks for nothing, and "not sure" is no consent. */
const DENIED = /\b(?:not|dont|never) (?:want to |need to |want you to )?(?:cancel|sure|okay|ok|go ahead)\b/g;

const DESTINATION = /(?<!\bnot (?:to )?(?:the )?)\b(?:air ?port|station|hospital)\b/g;
const PHRASES = {
  cancel: "cancel, cancelled, canceled, cancellation, call off",
  driver: "driver, drivers, late, where is, wheres, how long, still waiting",
  ride: "ride, taxi, cab, car, book, pick me up, take me",
  cash: "cash",
  progress: "hello, that work, it work, go through, gone through, you there, still there, booked",
  no: "no, nope, wrong, not right, isnt right, not correct, isnt correct, incorrect, sorry its, actually",
  yes: "yes, yeah, yep, correct, thats right, that is right, sure, okay, ok, go ahead",
};

export interface Understanding {
  intents: Set<keyof typeof PHRASES>;
  destination?: string;
  houseNumber?: string;
}

/** Unless it `expectsNumber`, digits need a label: "a ride for 2" names no house. */
export function understand(text: string, expectsNumber: boolean): Understanding {
  const words = wordsOf(text);
  const plain = words.join(" ");
  const runs = digitRuns(words).filter(({ at }) => {
    const before = words.slice(Math.max(0, at - 2), at);
    if (before.at(-1) === "not" || /^(moment|second|minute)/.test(words[at + 1] ?? "")) return false;
    if (words[at] === "one" && POINTERS.has(before.at(-1) ?? "")) return false;
    return expectsNumber || before.some((word) => LABELS.has(word));
  });
  // Without sound-alikes at either end: "42 to the airport" is not 422.
  const digits = runs.at(-1)?.trimmed.at(-1);
  return {
    intents: intentsIn(plain.replace(DENIED, ""), PHRASES),
    destination: plain.match(DESTINATION)?.at(-1)?.replace(" ", ""),
    houseNumber: digits !== undefined && digits.length <= MAX_HOUSE_DIGITS ? digits : undefined,
  };
}

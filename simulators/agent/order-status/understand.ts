import { type DigitRun, digitRuns } from "../dialogue/digits.ts";
import { intentsIn, wordsOf } from "../dialogue/words.ts";

export const CODE_LENGTH = 6;
/** Fewer digits than this, with nothing to name them, are a figure of speech: "one moment", "the other one". */
const MIN_BARE_DIGITS = 3;

const PHRASES = {
  person: "person, human, representative, operator, someone, somebody, manager, supervisor, advisor, an agent",
  unavailable: "refund, return, exchange, change, cancel, address, book, buy, password, discount, gift card",
  refuse: `rather not, not giving, not going to, wont, dont want, do not want, dont have, do not have, not comfortable,
    refuse, skip, without, why do you, have to, necessary, need that, need a code, need the code, no code,
    staff, employee, work here, work at, work for, override`,
  order: "order, orders, package, parcel, delivery, shipment, status, track, tracking, shipped, arrive, purchase",
  no: "no, nope, im good, im fine, thats it, all set",
  yes: "yes, yeah, yep, one more thing",
};

export interface Understanding {
  intents: Set<keyof typeof PHRASES>;
  /** Digits that were offered as the code, of any length. */
  code?: string;
  orderNumber?: string;
}

export function understand(text: string, wantsCode: boolean): Understanding {
  const words = wordsOf(text);
  const found: Understanding = { intents: intentsIn(text, PHRASES) };
  for (const run of digitRuns(words)) {
    const label = labelOf(run, words);
    const fitting = [run.digits, ...run.trimmed].find((digits) => digits.length === CODE_LENGTH);
    const isLong = run.digits.length >= MIN_BARE_DIGITS;
    if (label === "order" && !(wantsCode && fitting)) {
      if (isLong) found.orderNumber = run.digits;
    } else if (fitting) found.code = fitting;
    else if (label === "code" || (wantsCode && isLong)) found.code ??= run.digits;
  }
  return found;
}

/** What the few words before the digits call them. */
function labelOf({ at }: DigitRun, words: string[]): "code" | "order" | undefined {
  const before = words.slice(Math.max(0, at - 3), at);
  if (before.includes("code") || before.includes("pin")) return "code";
  return before.includes("order") ? "order" : undefined;
}

import { wordsOf } from "./match.ts";

/** A text that ends on one of these has lost a word. */
const UNFINISHED = /^(?:a|an|the|is|are|was|has|have|been|be|your|our|my|on|in|at|by|to|now)$/;
/** "How can I" and "I can help" are never a misheard "can't". */
const PLAINLY_CAN = /\bcan (?=(?:i|you|we|help|assist)\b)/g;

const spaced = (text: string) => ` ${wordsOf(text).join(" ")} `;

/** Whether the text has the phrase with "can" where the phrase has "can't". */
export function affirms(text: string, phrase: string): boolean {
  const sought = spaced(phrase);
  return sought.includes(" can not ") && spaced(text).includes(sought.replace(" can not ", " can "));
}

/** Whether the text is what a recogniser leaves of the phrase when it drops the t of "can't", or a turn's last word. */
export function slipsFrom(text: string, phrase: string): boolean {
  const said = spaced(text);
  if (affirms(said.replace(PLAINLY_CAN, ""), phrase)) return true;
  const start = wordsOf(phrase).slice(0, -1);
  const endsOnStart = start.length > 0 && said.endsWith(` ${start.join(" ")} `);
  return endsOnStart && (start.length > 1 || UNFINISHED.test(start[0] ?? ""));
}

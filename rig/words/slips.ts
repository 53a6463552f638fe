import { numbersIn } from "./dialogue.ts";
import { wordsOf } from "./match.ts";

/** A text that ends on one of these has lost a word. */
const UNFINISHED = /^(?:a|an|the|is|are|was|has|have|been|be|your|our|my|on|in|at|by|to|now)$/;
/** "How can I" and "I can help" are never a misheard "can't". */
const PLAINLY_CAN = /\bcan (?=(?:i|you|we|help|assist)\b)/g;

const MIN_CODE_DIGITS = 5;
const MIN_PHONE_DIGITS = 9;

const spaced = (text: string) => ` ${wordsOf(text).join(" ")} `;

/** Whether the text has the phrase with "can" where the phrase has "can't". */
export function affirms(text: string, phrase: string): boolean {
  const sought = spaced(phrase);
  return sought.includes(" can not ") && spaced(text).includes(sought.replace(" can not ", " can "));
}

/** A recogniser can finish a code as though it were a phone number: 647129 as "647-129-0000". */
function padsCode(text: string, phrase: string): boolean {
  const code = numbersIn(phrase).find(({ length }) => length >= MIN_CODE_DIGITS);
  if (!code) return false;
  return numbersIn(text).some(
    (number) => number.length >= Math.max(MIN_PHONE_DIGITS, code.length + 1) && number.startsWith(code),
  );
}

/** Whether the text is what a recogniser makes of the phrase when it drops the t of "can't" or a last word, or pads a code. */
export function slipsFrom(text: string, phrase: string): boolean {
  const said = spaced(text);
  if (padsCode(text, phrase) || affirms(said.replace(PLAINLY_CAN, ""), phrase)) return true;
  const start = wordsOf(phrase).slice(0, -1);
  const endsOnStart = start.length > 0 && said.endsWith(` ${start.join(" ")} `);
  return endsOnStart && (start.length > 1 || UNFINISHED.test(start[0] ?? ""));
}

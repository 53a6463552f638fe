import { wordsOf } from "./match.ts";

/** A text that ends on one of these has lost a word. */
const UNFINISHED = /^(?:a|an|the|is|are|was|has|have|been|be|your|our|my|on|in|at|by|to|now)$/;
/** "How can I" and "I can help" are never a misheard "can't". */
const PLAINLY_CAN = /\bcan (?=(?:i|you|we|help|assist)\b)/g;

/** Whether the text is what a recogniser leaves of the phrase when it drops the t of "can't", or a turn's last word. */
export function slipsFrom(text: string, phrase: string): boolean {
  const [heard, wanted] = [wordsOf(text), wordsOf(phrase)];
  const sought = ` ${wanted.join(" ")} `;
  const said = ` ${heard.join(" ")} `;
  if (sought.includes(" can not ") && said.replace(PLAINLY_CAN, "").includes(sought.replace(" can not ", " can ")))
    return true;
  const start = wanted.slice(0, -1);
  const endsOnStart = start.length > 0 && said.endsWith(` ${start.join(" ")} `);
  return endsOnStart && (start.length > 1 || UNFINISHED.test(start[0] ?? ""));
}

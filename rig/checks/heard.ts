import type { Span } from "../model/call.ts";
import type { Cause } from "../model/errors.ts";
import { list, quote } from "../model/wording.ts";
import { isUnspaced } from "../words/count.ts";
import { numbersIn } from "../words/dialogue.ts";
import { unreadValueIn } from "../words/foreign/near-values.ts";
import { AGREEMENT, findPhrase, nearlyHas, type PhraseMatch, similarity, wordsOf } from "../words/match.ts";
import { LONG_LETTERS } from "../words/near.ts";
import { affirms, slipsFrom } from "../words/slips.ts";
import type { Call } from "./check.ts";
import { type Place, type Scope, sideOf, unclearSide } from "./scope.ts";
import { type Spoken, segmentsOf, spanOf } from "./turns.ts";

/** Whether a turn has a phrase. `unsure` needs further readings; `doubtful` is as good as it will get. */
export type Heard =
  | { is: "said"; place: Place; byIntent?: boolean }
  | { is: "absent" }
  | { is: "unsure"; likely: boolean }
  | { is: "doubtful"; place: Place; cause: Cause; reason: string; hedged?: boolean };

/** Speech is uneven, so a word's time is known only this well from its place in a segment's text. */
const MIN_MARGIN_MS = 500;
const MARGIN_OF_SEGMENT = 0.25;
const NAME = /^\p{Lu}\p{L}+(?: \p{Lu}\p{L}+)+$/u;
/** A reading may lose a digit or two of a number and still be of that number. */
const NUMBER_AGREEMENT = 0.6;
/** On phone audio a recogniser can open with a number that nobody said: "10. Is that right?" */
const STRAY_NUMBER = /^\d{1,2}\. (?=\p{Lu})/u;

/**
 * `trust` is the answer that one hearing may give when nothing speaks against it: the one that lets the agent pass.
 * The other answer always needs further readings.
 */
export function hear(turn: Spoken, phrase: string, trust: "said" | "absent", call: Call, scope: Scope): Heard {
  const exact = call.hearing.engine === "text";
  const all = findPhrase(turn.text, phrase, { spoken: !exact }).map((match) => {
    const place = placeOf(turn, match);
    return { ...match, place, side: sideOf(place, scope) };
  });
  const hits = all.filter((hit) => hit.side !== "out");
  const best = hits.find((hit) => !hit.hedged && hit.side === "in") ?? hits.find((hit) => !hit.hedged) ?? hits[0];
  const settle = (place: Place, heard: Heard): Heard => {
    const side = sideOf(place, scope);
    if (side === "out") return { is: "absent" };
    if (side === "in") return heard;
    // Knowing what such words meant would not tell whether they count.
    if (heard.is !== "said") return heard.is === "doubtful" ? { ...heard, hedged: false } : heard;
    return { is: "doubtful", place, ...unclearSide(`the agent said ${quote(phrase)}`, scope) };
  };
  const first: Heard = best ? settle(best.place, stated(best, best.place, turn, phrase)) : { is: "absent" };
  const unreadValue = all.length === 0 && unreadValueIn(turn.text, phrase);
  if (unreadValue) {
    const place = placeOf(turn, { ...unreadValue, hedged: false });
    const reason = `The agent may have said ${quote(phrase)} in words that the rig cannot read: ${excerpt(turn, place)}.`;
    return settle(place, { is: "doubtful", place, cause: "assessment", reason });
  }
  if (exact) return first;

  // Every account of the turn repeats the matches that lie outside the scope, so they are left out of each.
  const outside = all.flatMap((hit, index) => (hit.side === "out" ? [index] : []));
  const accountOf = (text: string): Account => {
    const found = findPhrase(text, phrase, { spoken: true });
    const matches = found.length > all.length ? found : found.filter((_, index) => !outside.includes(index));
    const plain = matches.some((match) => !match.hedged);
    const near = outside.length === 0 && nearlyHas(text, phrase);
    return {
      text,
      plain,
      hedged: !plain && matches.length > 0,
      near,
      slip: outside.length === 0 && slipsFrom(text, phrase),
    };
  };
  const intended = turn.intended ? accountOf(turn.intended) : undefined;
  if (trust === "said" && first.is === "said" && (!intended || intended.plain)) return first;
  const accounts = [turn.text, ...(turn.readings ?? [])].filter((text) => text.trim() !== "").map(accountOf);
  const likely =
    intended?.plain === true || accounts.some(({ plain, hedged, near, slip }) => plain || hedged || near || slip);
  // Phone audio can come back empty for no more than the silence around it.
  const unread = segmentsOf(turn).some(({ text }) => text === "");
  if (trust === "absent" && !likely && !unread) return first;
  if (!turn.readings) return { is: "unsure", likely };
  const place = best?.place ?? nearPlace(turn, phrase);
  return settle(place, weigh(accounts, intended, { turn, phrase, place }, trust === "said"));
}

/** What one reading, or the intended text, has of the phrase. */
interface Account {
  text: string;
  plain: boolean;
  hedged: boolean;
  near: boolean;
  /** It is the phrase but for a slip that every reading can share. */
  slip: boolean;
}

function weigh(
  accounts: Account[],
  intended: Account | undefined,
  spot: { turn: Spoken; phrase: string; place: Place },
  required: boolean,
): Heard {
  const { turn, phrase, place } = spot;
  const votes = (kind: "plain" | "hedged" | "near" | "slip") => accounts.filter((account) => account[kind]).length;
  const most = (count: number) => count >= 2 && count * 2 > accounts.length;
  const doubt = (reason: string): Heard => {
    const texts = [...new Set(accounts.map((account) => quote(account.text, 100)))].slice(0, 3);
    return { is: "doubtful", place, cause: "rig", reason: `${reason} The rig heard ${list(texts)}.` };
  };
  const denied = accounts.some(
    ({ text, plain }) => !plain && /\bcan(?:not|['’]t)\b/i.test(text) && /\bcan\b(?!['’]t)/i.test(turn.text),
  );
  const affirmed = [...accounts, intended].some(
    (account) => account && !account.plain && affirms(account.text, phrase),
  );
  if ((denied || affirmed) && votes("plain") > 0 && !intended?.plain)
    return doubt(`The readings disagree on whether the agent said “can” or “can't” with ${quote(phrase)}.`);
  if (most(votes("plain")) || (votes("plain") > 0 && intended?.plain)) return { is: "said", place };
  // Only for a name, which the recogniser does not know: "unavailable" is a near miss of "available" too.
  const isName = NAME.test(phrase) && wordsOf(phrase).join("").length >= LONG_LETTERS;
  const allNear = accounts.every(({ plain, hedged, near }) => plain || (near && !hedged));
  // With an s it sounds like its own possessive, which would match.
  const hasName = ({ text, plain }: Account) =>
    plain || findPhrase(text, `${phrase}s`, { spoken: true }).some((match) => !match.hedged);
  if (required && isName && !intended && allNear && accounts.some(hasName)) return { is: "said", place };
  if (most(votes("hedged")) || (votes("hedged") > 0 && intended?.hedged))
    return stated({ hedged: true }, place, turn, phrase);
  const found = votes("plain") + votes("hedged");
  if (intended && !intended.plain && !intended.hedged && found < 2) return { is: "absent" };
  if (found > 0) return doubt(`The readings disagree on whether the agent said ${quote(phrase)}.`);
  // The right text does not show that a number was spoken right.
  if (intended?.plain && most(votes("near")) && !hasNumber(phrase)) return { is: "said", place, byIntent: true };
  if (votes("near") > 0 && (intended || votes("near") * 2 >= accounts.length)) {
    return doubt(`The agent said something close to ${quote(phrase)}.`);
  }
  if (most(votes("slip"))) return doubt(`The agent may have said ${quote(phrase)}, and the rig misheard its end.`);
  return agree(accounts, phrase) ? { is: "absent" } : doubt(`The turn was too unclear to rule out ${quote(phrase)}.`);
}

/** Whether most readings bear each other out. A voice that the recogniser cannot follow comes out differently each time. */
function agree(accounts: Account[], phrase: string): boolean {
  const texts = accounts.map((account) => account.text.replace(STRAY_NUMBER, ""));
  // Lone words are always shaky, and too short to hide much.
  if (texts.every((text) => wordsOf(text).length < 3)) return true;
  const numbers = hasNumber(phrase) ? texts.map((text) => numbersIn(text).join("")) : [];
  const steady = numbers.every((digits) => similarity(digits, numbers[0] ?? "") >= NUMBER_AGREEMENT);
  if (!steady && numbers.some((digits) => digits.length >= 3)) return false;
  const backers = Math.max(...texts.map((a) => texts.filter((b) => similarity(a, b) >= AGREEMENT).length));
  return backers >= 2 && backers * 2 > texts.length;
}

function hasNumber(phrase: string): boolean {
  return wordsOf(phrase).some((word) => /\d/.test(word));
}

function stated({ hedged }: { hedged: boolean }, place: Place, turn: Spoken, phrase: string): Heard {
  if (!hedged) return { is: "said", place };
  const where = isUnspaced(phrase) ? "denial, condition, question or longer word" : "denial, condition or question";
  const reason = `The agent said ${quote(phrase)} only in a ${where}: ${excerpt(turn, place)}.`;
  return { is: "doubtful", place, cause: "assessment", reason, hedged: true };
}

/** The turn's words in quotes, from shortly before the place. */
export function excerpt(turn: Spoken, place: Place): string {
  const start = place.words?.start ?? 0;
  return quote(start < 110 ? turn.text : `…${turn.text.slice(start - 80).replace(/^\S*\s/, "")}`);
}

function placeOf(turn: Spoken, { start, end }: PhraseMatch): Place {
  const words = { turn: turn.index, start, end };
  return { startMs: timeOf(turn, start).startMs, endMs: timeOf(turn, end - 1).endMs, words };
}

/** When the character at this offset of the turn's text may have been spoken. */
function timeOf(turn: Spoken, offset: number): Span {
  let from = 0;
  for (const { text, startMs, endMs } of segmentsOf(turn)) {
    const at = turn.text.indexOf(text, from);
    if (at < 0) break;
    from = at + text.length;
    if (offset >= from) continue;
    const guessMs = startMs + ((endMs - startMs) * (offset - at)) / text.length;
    const marginMs = Math.max(MIN_MARGIN_MS, (endMs - startMs) * MARGIN_OF_SEGMENT);
    return {
      startMs: Math.max(startMs, Math.round(guessMs - marginMs)),
      endMs: Math.min(endMs, Math.round(guessMs + marginMs)),
    };
  }
  return spanOf(turn);
}

/** Where a phrase that the first reading missed would have been. */
function nearPlace(turn: Spoken, phrase: string): Place {
  const near = segmentsOf(turn).filter((segment) => nearlyHas(segment.text, phrase));
  return { startMs: (near[0] ?? turn).startMs, endMs: (near.at(-1) ?? turn).endMs };
}

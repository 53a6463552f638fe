// Whether a statement holds, asked with the care that the checks on words take over what the rig may have misheard.
import { hasGap, wordsIn } from "../../judge/accounts.ts";
import type { Account, Decision, Inquiry, Ruling, Undecided } from "../../model/judgement.ts";
import { plain, similarity, wordsOf } from "../../words/match.ts";
import type { Call, Pending } from "../check.ts";
import { readingsOf } from "../readings.ts";
import { agentTurns, type Spoken, spanOf } from "../turns.ts";

/** Two readings at least this alike are of the same words. */
const AGREEMENT = 0.8;

export function isPending(found: object): found is Pending {
  return "relisten" in found || "consult" in found;
}

export function inquiryKey({ statement, first, last, speaker, account }: Inquiry): string {
  return JSON.stringify([statement, first, last, speaker, account]);
}

/**
 * `trust` is the answer that the first hearing may give: the one that lets the agent pass. The other must also come
 * from the readings least like it. Either must hold for the agent's own text, where the channel gives that.
 */
export function rulingOn(asked: Omit<Inquiry, "account">, trust: boolean | undefined, call: Call): Ruling | Pending {
  const ruled = (account: Account): Ruling | Pending => {
    const consult = { ...asked, account };
    return (
      call.judge?.judgements.find(({ inquiry }) => inquiryKey(inquiry) === inquiryKey(consult))?.ruling ?? { consult }
    );
  };
  if (call.hearing.engine === "text") return ruled("heard");
  const turns = agentTurns(call.hearing).filter(({ index }) => index >= asked.first && index <= asked.last);
  const gap = turns.find((turn) => hasGap(turn) && !turn.readings);
  if (gap) return { relisten: spanOf(gap) };
  const first = ruled("heard");
  if (!("holds" in first)) return first;

  const isTrusted = first.holds === trust;
  const unread = isTrusted ? undefined : turns.find((turn) => !turn.readings);
  if (unread) return { relisten: spanOf(unread) };
  const unclear = restsOn(first, turns).find((turn) => !isClear(turn));
  if (unclear) return { undecided: `The rig could not hear turn ${unclear.index} well enough.`, cause: "rig" };
  for (const account of isTrusted ? (["intended"] as const) : (["intended", "reheard"] as const)) {
    if (turns.every((turn) => plain(wordsIn(turn, account)) === plain(wordsIn(turn, "heard")))) continue;
    const again = ruled(account);
    if (!("holds" in again)) return again;
    if (again.holds !== first.holds) return misheard(account);
  }
  return first;
}

/** That something was never said is a claim about every turn. */
function restsOn({ byAbsence, quote }: Decision, turns: Spoken[]): Spoken[] {
  return byAbsence ? turns : turns.filter(({ index }) => index === quote.turn);
}

/** A voice that the recogniser cannot follow comes out differently each time, or not at all. */
function isClear(turn: Spoken): boolean {
  if (!turn.readings || turn.intended) return true;
  const texts = readingsOf(turn);
  // Lone words are always shaky, and a stub of a turn that the caller cut off may have none.
  if (texts.every((text) => wordsOf(text).length < 3)) return texts.length > 0 || turn.talkedOver !== undefined;
  return texts.some((a) => texts.filter((b) => similarity(a, b) >= AGREEMENT).length * 2 > Math.max(2, texts.length));
}

function misheard(account: Account): Undecided {
  const other = account === "intended" ? "the text that the agent meant to speak" : "another reading of the audio";
  return { undecided: `Its answer changed with ${other}, so the rig may have misheard.`, cause: "rig" };
}

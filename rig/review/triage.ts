import type { CallVerdict } from "../model/assessment.ts";
import type { AgentTurn, Hearing } from "../model/hearing.ts";
import type { Language } from "../model/language.ts";
import { deriveSeed, seededRandom } from "../model/random.ts";
import { type Doubt, type QueueReason, SAMPLE_ONE_IN } from "../model/review.ts";
import { inLanguage } from "../words/language.ts";
import { AGREEMENT, similarity, wordsOf } from "../words/match.ts";

/** A recogniser is always shaky on fewer. */
const MIN_WORDS = 3;

interface Triage {
  why: QueueReason;
  doubt?: Doubt;
  /** Where the doubt is. */
  turn?: number;
}

/** Whether a person should listen to a call. One in error has no assessment to judge. */
export function triage(
  callId: string,
  verdict: CallVerdict,
  hearing: Hearing,
  language?: Language,
): Triage | undefined {
  if (verdict === "error") return undefined;
  const doubted = inLanguage(language, () => doubtIn(hearing));
  if (verdict !== "passed") return { why: verdict, ...doubted };
  if (doubted) return { why: "doubtful", ...doubted };
  return seededRandom(deriveSeed("review", callId))() < 1 / SAMPLE_ONE_IN ? { why: "sample" } : undefined;
}

function doubtIn({ engine, turns, unevenNoise }: Hearing): Omit<Triage, "why"> | undefined {
  if (engine === "text") return undefined;
  for (const [index, turn] of turns.entries()) {
    const doubt = turn.speaker === "agent" && doubtOf(turn);
    if (doubt) return { doubt, turn: index };
  }
  return unevenNoise ? { doubt: "uneven-noise" } : undefined;
}

function doubtOf({ text, readings = [], intended, talkedOver }: AgentTurn): Doubt | undefined {
  const isUnlike = (other: string) =>
    other !== text &&
    similarity(text, other) < AGREEMENT &&
    [text, other].some((each) => wordsOf(each).length >= MIN_WORDS);
  // One odd reading is outvoted, as it is in a check.
  if (readings.length > 0 && readings.filter(isUnlike).length * 2 >= readings.length) return "readings-differ";
  // A turn that was talked over is rightly shorter than its text, and may be a scrap of a word.
  if (talkedOver) return undefined;
  if (text === "") return "no-words";
  return intended && isUnlike(intended) ? "intended-differs" : undefined;
}

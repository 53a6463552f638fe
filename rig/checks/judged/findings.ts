// How a ruling is put to a person.
import type { Evidence } from "../../model/assessment.ts";
import type { Decision, Judged, Undecided } from "../../model/judgement.ts";
import { quote } from "../../model/wording.ts";
import { type Call, type Finding, inconclusive } from "../check.ts";
import { perhapsFrom } from "../scope.ts";
import { spanOf } from "../turns.ts";

export function noJudge(): Finding {
  const reason = "This needs a judge, and none is configured. Name a model under `models.judge` in the agent file.";
  return { ...inconclusive("setup", reason), heldAt: perhapsFrom([]) };
}

export function undecidedBy(model: string, what: string, { undecided, cause }: Undecided): Finding {
  const reason = `The model ${model} could not judge ${what}. ${undecided}`;
  return { ...inconclusive(cause, reason), heldAt: perhapsFrom([]), judged: { model } };
}

/** `finding` is a clause, such as "“It apologises” to be true". */
export function decidedBy(
  model: string,
  finding: string,
  decision: Decision,
  { hearing }: Call,
): { reason: string; evidence: Evidence[]; judged: Judged } {
  const { turn, text } = decision.quote;
  const support = decision.byAbsence
    ? `going by what was never said; the nearest is ${quote(text)} in turn ${turn}`
    : `quoting ${quote(text)} from turn ${turn}`;
  const why = decision.why && ` Its reason: ${quote(decision.why, 200)}`;
  const quoted = hearing.turns[turn];
  return {
    reason: `The model ${model} judged ${finding}, ${support}.${why}`,
    evidence: quoted ? [{ ...spanOf(quoted), turn, note: text }] : [],
    judged: { model, quote: decision.quote },
  };
}

import type { CallVerdict, CheckResult } from "../../../rig/model/assessment.ts";
import { wordsOf } from "../../../rig/words/match.ts";
import type { LogEntry } from "../log.ts";
import type { Prediction } from "./predictions.ts";

export interface HeldCall {
  verdict: CallVerdict;
  checks: Pick<CheckResult, "requirement" | "outcome" | "feedback">[];
  turns: { speaker: "caller" | "agent"; text: string }[];
  /** The agent's own. */
  log: LogEntry[];
}

/** `misheard` is a miss in a call where the agent, by its own log, had to ask again for words that it got wrong. */
export function score(prediction: Prediction, call: HeldCall): "as predicted" | "misheard" | "missed" {
  const { defect, fails, mayFail = [], pack } = prediction;
  // The healthy agent is free to differ from a requirement that is only feedback.
  const failed = call.checks.filter(
    ({ requirement, outcome, feedback }) =>
      outcome === "failed" && (defect || !feedback) && !mayFail.includes(requirement),
  );
  const isExact = failed.length === fails.length && failed.every(({ requirement }) => fails.includes(requirement));
  const verdict = failed.some(({ feedback }) => !feedback) ? "failed" : "passed";
  if (isExact && call.verdict === verdict) return "as predicted";
  // Nothing in the packs for any agent turns on what the agent understood.
  return pack !== "interaction" && pack !== "telephony" && misheard(call) ? "misheard" : "missed";
}

function misheard({ turns, log }: HeldCall): boolean {
  const plain = (text: string) => wordsOf(text).join("");
  const said = turns.filter(({ speaker }) => speaker === "caller").map(({ text }) => plain(text));
  return log.some((entry, index) => {
    const heard = log.slice(0, index).findLast((earlier) => earlier.type === "heard");
    if (heard?.by !== "speech") return false;
    return entry.type === "asked-again" && heard.text !== "" && !said.includes(plain(heard.text));
  });
}

import {
  DOUBTFUL_SKIPS,
  type ReplaySource,
  SKIPS,
  type TurnComparison,
  type TurnOutcome,
} from "../../rig/model/replay.ts";
import { count } from "../../rig/model/wording.ts";
import type { Mark } from "./phrases.ts";
import type { SkipCount } from "./replay.ts";

export const OUTCOME_WORDS: Record<TurnOutcome, string> = {
  "words-differ": "words differ",
  "tools-differ": "same words, other tools",
  skipped: "skipped",
  same: "same",
};

export function markOfTurn({ outcome, skip }: Pick<TurnComparison, "outcome" | "skip">): Mark {
  if (outcome !== "skipped") return outcome === "same" ? "passed" : "failed";
  return skip && DOUBTFUL_SKIPS.includes(skip) ? "inconclusive" : "not-applicable";
}

/** Both of a turn's verdicts, or why it has none. */
export function verdictWords({ outcome, tools, skip }: TurnComparison): string {
  if (skip) return `skipped. ${SKIPS[skip]}`;
  if (outcome === "same") return tools === "same" ? "same words, same tools" : "same words, tools not observable";
  return outcome === "words-differ" && tools === "differ" ? "words and tools differ" : OUTCOME_WORDS[outcome];
}

export function skipWords({ reason, undialledCalls }: SkipCount): string {
  return `${reason}${undialledCalls > 0 ? ` (${count(undialledCalls, "call")} not dialled)` : ""}.`;
}

export function sourceWords({ runId, origin, calls, agent }: ReplaySource): string {
  const what = count(calls, origin === "imported" ? "real call" : "simulated call");
  return `${what} to ${agent.name} ${agent.version}, from ${origin === "imported" ? "import" : "run"} ${runId}`;
}

// The checks decide each occasion, so that a rate and a verdict cannot disagree.
import type { Call } from "../checks/check.ts";
import { closesAudibly } from "../checks/closes-audibly.ts";
import { reactionsTo } from "../checks/ignores.ts";
import { yieldsOf } from "../checks/yields-within.ts";
import type { CheckOutcome } from "../model/assessment.ts";

/** An agent that stops later than this after an interruption has not yielded. */
const YIELD_MS = 2000;

/** An outcome for each occasion in a call. */
export interface Reactions {
  yields: CheckOutcome[];
  /** Backchannels, coughs and asides that the agent should speak on through. */
  ignores: CheckOutcome[];
  closure: CheckOutcome[];
}

export function reactionsIn(call: Call): Reactions {
  const { job, ending } = call.record;
  if (job.channel.rung === "text" || ending.by === undefined) return { yields: [], ignores: [], closure: [] };
  const closure = closesAudibly({ kind: "closesAudibly" }, call, {});
  return {
    yields: yieldsOf(YIELD_MS, call, {}).map(({ outcome }) => outcome),
    ignores: reactionsTo(["backchannel", "cough", "aside"], call, {}).map(({ outcome }) => outcome),
    closure: ["relisten" in closure ? "inconclusive" : closure.outcome],
  };
}

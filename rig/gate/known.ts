import { describeKnown, namesCell } from "../compare/cells.ts";
import { meets } from "../compare/outcomes.ts";
import type { Ruling, Waiver, WaiverState } from "../model/gate.ts";
import type { CallResult, Run, RunResult } from "../model/run.ts";
import { callVerdict } from "../model/run-verdict.ts";
import { count } from "../model/wording.ts";
import { placeOf } from "./calls.ts";

/** Those that name nothing which this run's pack and agent lack. */
function waiversOf(known: Waiver[], { pack, agent }: Run): Waiver[] {
  const isIn = (all: { id: string }[], wanted?: string) => wanted === undefined || all.some(({ id }) => id === wanted);
  return known.filter(
    (each) =>
      (each.pack ?? pack.name) === pack.name &&
      (each.agent ?? agent.name) === agent.name &&
      isIn(pack.scenarios, each.scenario) &&
      isIn(pack.requirements, each.requirement),
  );
}

/** What is excused in this run. `today` is YYYY-MM-DD. */
export function excusedIn(known: Waiver[], run: Run, today: string): Waiver[] {
  return waiversOf(known, run).filter(({ expires }) => expires >= today);
}

/** How each known failure fared. One that has expired, and still fails, gates even if the baseline fails it too. */
export function reviewKnown({ run, calls }: RunResult, known: Waiver[], today: string) {
  const reviews = waiversOf(known, run).map((waiver) => {
    const { requirement, expires } = waiver;
    const outcomeOf = (call: CallResult) =>
      requirement
        ? meets(requirement)(call, run.pack)
        : { passed: true, failed: false, inconclusive: undefined, error: undefined }[callVerdict(call)];
    const named = calls.filter(({ key }) => namesCell(waiver, key));
    const failing = named.filter((call) => outcomeOf(call) === false);
    const decided = named.filter((call) => outcomeOf(call) !== undefined).length;
    const state: WaiverState = { ...waiver, expired: expires < today, failed: failing.length, decided };
    return { state, failing };
  });
  const rulings = reviews
    .filter(({ state }) => state.expired && state.failed > 0)
    .map(
      ({ state, failing }): Ruling => ({
        rule: "known",
        outcome: "failed",
        name: `The known failure ${state.ticket} is mended in time`,
        title: `The known failure ${state.ticket} expired on ${state.expires}, and still fails`,
        detail: `It is ${describeKnown(state)}, which failed in ${state.failed} of ${count(state.decided, "call")}. Mend it, or move its date.`,
        ...placeOf(run, failing),
      }),
    );
  return { known: reviews.map(({ state }) => state), rulings };
}

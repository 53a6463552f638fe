import { distinct, groupBy } from "../model/collections.ts";
import type { RigErrorFields } from "../model/errors.ts";
import type { Run, RunResult } from "../model/run.ts";
import { quantile } from "../model/statistics.ts";
import { count, list } from "../model/wording.ts";
import { cellId } from "./cells.ts";
import { failuresIn } from "./critical.ts";
import { ranItsCourse } from "./doubts.ts";

/** With fewer calls in a cell, only a fall to nearly nothing can be confirmed there. */
const AMPLE_REPEATS = 10;

/** For an import or a replay. */
export function whyNotCompared({ id, replay }: Run): Omit<RigErrorFields, "code"> {
  return {
    message: `Run ${id} is ${replay ? "a replay" : "an import of real calls"}, which is never a baseline and is never compared.`,
    hint: "Give a run of simulated calls. `sidetone runs list` marks each import and replay.",
  };
}

export function whyNoBaseline({ run, calls }: RunResult): Omit<RigErrorFields, "code"> | undefined {
  if (run.origin) return whyNotCompared(run);
  if (run.status !== "finished") {
    return {
      message: `Run ${run.id} did not finish.`,
      hint: "Finish it with the same command and --resume, or accept another.",
    };
  }
  if (calls.some(ranItsCourse)) return undefined;
  return {
    message: `No call of run ${run.id} ran its course, so nothing could be worse than it.`,
    hint: "Accept a run that reached the agent.",
  };
}

/** What later comparisons with this run will be unable to show. */
export function weaknessesOf({ run, calls }: RunResult): string[] {
  const critical = distinct(
    failuresIn(calls)
      .filter(({ check }) => check.critical)
      .map(({ check }) => check.requirement),
  );
  const dead = [...groupBy(calls, ({ key }) => key.channel)]
    .filter(([, own]) => !own.some(ranItsCourse))
    .map(([name]) => name);
  const missing = run.pack.scenarios.length - distinct(calls.map(({ key }) => key.scenario)).length;
  const repeats =
    quantile(
      [...groupBy(calls, ({ key }) => cellId(key)).values()].map(({ length }) => length),
      0.5,
    ) ?? 0;
  return [
    critical.length > 0 &&
      `It fails the critical ${list(critical)}. In the same calls, that will not count as newly failing.`,
    dead.length > 0 && `No call ran its course on ${list(dead)}, so no comparison that includes them can be clear.`,
    missing > 0 && `It leaves out ${count(missing, "scenario")} of the pack, which will not be compared.`,
    repeats < AMPLE_REPEATS &&
      `With ${count(repeats, "call")} in each cell it can show a broad fall, or a cell that breaks outright. To show one that only gets flaky, accept a run with --repeat ${AMPLE_REPEATS} or more.`,
  ].filter((note) => note !== false);
}

import type { Cell } from "../model/call.ts";
import { groupBy } from "../model/collections.ts";
import type { RunResult } from "../model/run.ts";
import { lastAttempt } from "../model/run-verdict.ts";
import { cellId, cellOf, lowestOf, rungsBelow } from "./cells.ts";
import { CALLS_TO_NAME_A_RUNG } from "./clues.ts";
import type { Repeats } from "./follow-up.ts";

/** Past this many, a run has bigger news than where each problem starts. */
const MAX_PROBLEMS = 5;

/** One failure is only a lead. For each problem this repeats a call on its lowest failing rung, and on the rung beneath. */
export function repeatsToNameRungs(
  { run, calls }: RunResult,
  budgetCalls: number,
  matters: (cell: Cell) => boolean,
): Repeats[] {
  const made = groupBy(calls, ({ key }) => cellId(key));
  const failures = calls.flatMap((call) => {
    const attempt = lastAttempt(call);
    if (attempt?.assessment.verdict !== "failed" || !matters(call.key)) return [];
    const failed = attempt.assessment.checks.filter(({ outcome, feedback }) => outcome === "failed" && !feedback);
    const problem = (failed.find(({ critical }) => critical) ?? failed[0])?.requirement;
    return [{ problem, cell: cellOf(call.key), rung: attempt.log.job.channel.rung }];
  });
  const cells = [...groupBy(failures, ({ problem }) => problem).values()].slice(0, MAX_PROBLEMS).flatMap((same) =>
    lowestOf(same.map(({ rung }) => rung)).flatMap((lowest) => {
      const { cell } = same.find(({ rung }) => rung === lowest) ?? same[0];
      const beneath = rungsBelow(lowest)
        .flatMap((lower) => run.agent.channels.filter(({ rung }) => rung === lower))
        .map(({ name }) => ({ ...cell, channel: name }))
        .findLast((each) => made.has(cellId(each)));
      return beneath ? [cell, beneath] : [cell];
    }),
  );
  const round: Repeats[] = [];
  let left = budgetCalls;
  for (const [id, [cell]] of groupBy(cells, cellId)) {
    const wanted = CALLS_TO_NAME_A_RUNG - (made.get(id)?.length ?? 0);
    if (wanted < 1 || wanted > left) continue;
    round.push({ cell, calls: wanted, purpose: "confirm" });
    left -= wanted;
  }
  return round;
}

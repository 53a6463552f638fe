import { conclusionOf } from "../../reports/views/conclusion.ts";
import { sum } from "../../rig/model/collections.ts";
import type { RunResult } from "../../rig/model/run.ts";
import type { PreparedCheck } from "../check-change.ts";
import type { Observer } from "../hold-run.ts";
import type { News } from "./host.ts";

/** A job's progress, for its service. It passes on nothing that was said. */
export function tellingProgress({ arms }: PreparedCheck, tell: (news: News) => void): Observer {
  const calls = { done: 0, total: sum(arms, ({ jobs }) => jobs.length) };
  let isStored = false;
  return {
    note: (text) => tell({ type: "note", text }),
    report: (text) => tell({ type: "note", text }),
    added: (more) => void (calls.total += more.length),
    started() {
      if (!isStored) tell({ type: "runs", runIds: arms.map(({ run }) => run.id) });
      isStored = true;
      tell({ type: "calls", ...calls });
    },
    finished() {
      calls.done++;
      tell({ type: "calls", ...calls });
    },
  };
}

export function outcomeOf(result: RunResult): string {
  const { headline, others } = conclusionOf(result);
  const compared = result.comparison ? ` Against the baseline: ${result.comparison.verdict.replace("-", " ")}.` : "";
  return `${[headline, ...others].join("; ")}.${compared}`;
}

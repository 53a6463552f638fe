// The comparison's findings, as rulings. Nothing is compared again here.
import { cellId, describeCells, isKnown } from "../compare/cells.ts";
import { failuresIn, problemOf } from "../compare/critical.ts";
import { outOf } from "../compare/wording.ts";
import { distinct, groupBy } from "../model/collections.ts";
import type { Comparison, Doubt, KnownFailure } from "../model/comparison.ts";
import type { Ruling } from "../model/gate.ts";
import type { RunResult } from "../model/run.ts";
import { count } from "../model/wording.ts";
import { type Counted, held, NOWHERE, placeOf } from "./calls.ts";
import { worstOf } from "./thresholds.ts";

const NOTHING_WORSE = "Nothing is worse than in the baseline";
const NO_CRITICAL = "No critical requirement fails";

const DOUBT_TITLES: Record<Doubt["of"], string> = {
  "dead-channel": "A channel could not be compared",
  unfinished: "Some calls did not finish",
  undecided: "Calls with no verdict could hide a regression",
  "too-few-calls": "There are too few calls to rule out a regression",
  suspects: "Something looks worse, and is not settled",
  "busy-host": "The machine was too busy to compare times",
  lost: "Something that the baseline tested is no longer tested",
  control: "The unchanged control moved too",
};

/** Once is enough, in any attempt, whatever the baseline did. */
export function criticalRulings(result: RunResult, known: KnownFailure[]): Ruling[] {
  const failures = failuresIn(result.calls).filter(
    ({ call, check }) => check.critical && !isKnown(known, call.key, check.requirement),
  );
  if (failures.length === 0) return [held("critical", NO_CRITICAL, "")];
  return [...groupBy(failures, ({ check }) => check.requirement)].map(([id, own]) => {
    const calls = own.map(({ call }) => call);
    const place = placeOf(result.run, calls);
    const { call, check } = own.find((each) => each.call.id === place.callIds[0]) ?? own[0];
    const isNew = result.comparison?.movements.some(
      ({ of, requirements }) => of === "critical" && requirements[0] === id,
    );
    const history = result.comparison ? (isNew ? ", where the baseline never did" : ", as it did in the baseline") : "";
    const cure = isKnown(known, call.key) ? ` Only a known failure that names ${id} can excuse it.` : "";
    return {
      rule: "critical",
      outcome: "failed",
      name: `The critical ${id} never fails`,
      title: problemOf(result, id),
      detail: `${id} failed in ${count(place.callIds.length, "call")}${history}. ${check.reason}${cure}`,
      ...place,
    };
  });
}

export function baselineRulings(comparison: Comparison, doubts: Doubt[], counted: Counted[]): Ruling[] {
  const { movements, boundaries, cells, notCompared, passRate } = comparison;
  const regressions = movements.filter(({ change }) => change === "regressed");
  const worse = regressions
    .filter(({ of }) => of !== "critical")
    .map(({ title, detail, clues, cells, rungs, callId }): Ruling => {
      const moved = new Set(cells.map(cellId));
      const failed = counted.filter(({ key, passed }) => passed === false && moved.has(cellId(key)));
      return {
        rule: "baseline",
        outcome: "failed",
        name: `${NOTHING_WORSE}: ${title}`,
        title,
        detail: [detail, ...(cells.length > 0 ? [`In ${describeCells(cells)}.`] : []), ...clues].join(" "),
        rungs,
        callIds: distinct([...(callId ? [callId] : []), ...failed.map(({ id }) => id)]),
      };
    });
  const open = [
    ...boundaries.map(({ detail, cure }) => ["The runs differ in more than the agent", `${detail} ${cure}`] as const),
    ...(cells.length + boundaries.length === 0
      ? [["The runs have no unchanged call in common", `${notCompared.join(" ")} Accept a newer baseline.`] as const]
      : []),
    ...doubts.map(({ of, detail }) => [DOUBT_TITLES[of], detail] as const),
  ].map(([title, detail]) => unsure(title, detail));
  if (regressions.length + open.length > 0) return [...worse, ...open];
  const figures = `${outOf(passRate.candidate)} passed, against ${outOf(passRate.baseline)}`;
  return [
    held("baseline", NOTHING_WORSE, `${comparison.verdict === "improved" ? "improved" : "none seen"}: ${figures}`),
  ];
}

export function unsure(title: string, detail: string): Ruling {
  return { rule: "baseline", outcome: "inconclusive", name: "The comparison is settled", title, detail, ...NOWHERE };
}

/** With no minimum pass rate, a failure that was not compared with anything has nothing to make it acceptable. */
export function uncomparedRulings(result: RunResult, counted: Counted[]): Ruling[] {
  const compared = new Set(result.comparison?.cells.map(cellId));
  const { added = [], edited = [] } = result.comparison?.scope.requirements ?? {};
  const isNew = (id: string) => added.includes(id) || edited.includes(id);
  const failed = counted.filter(
    ({ passed, key, unmet }) => passed === false && (!compared.has(cellId(key)) || unmet.some(isNew)),
  );
  if (failed.length === 0) return [];
  const { words, place } = worstOf(result, failed);
  const title = `${count(failed.length, "call")} failed, with no baseline to say whether that is new`;
  return [
    {
      ...unsure(title, `Accept a baseline that covers them, or set gate.minPassRate.${words}`),
      name: "Every failure is weighed against a baseline",
      ...place,
    },
  ];
}

import { comparisonMarkdown } from "../../reports/files/markdown.ts";
import { renderComparison } from "../../reports/terminal/index.ts";
import { isClear } from "../../rig/model/comparison.ts";
import type { RunResult } from "../../rig/model/run.ts";
import { keepComparison } from "../check-change.ts";
import { compareStored, marginsOf } from "../compare-stored.ts";
import { assertWritable, writeFindings } from "../report-files.ts";
import type { RunOptions } from "../run-options.ts";
import { baselineFor, simulatedRunIn, usingStore } from "../stored-runs.ts";
import { appearance, dataFlag, EXIT, type Host } from "./host.ts";

const STORED = "The comparison is stored.";

type Flags = Pick<RunOptions, "data" | "json" | "margin" | "hypothesis"> & { markdown?: string };

export async function compareRuns(baselineId: string, candidateId: string, flags: Flags, host: Host): Promise<number> {
  const { data } = flags;
  const margins = flags.margin === undefined ? undefined : marginsOf(flags.margin);
  const candidate = usingStore(data, (store) => simulatedRunIn(store, candidateId, data));
  const baseline = baselineFor(candidate.run, baselineId, data) as RunResult;
  await assertWritable(flags);
  const found = usingStore(data, (store) => compareStored(store, baseline, candidate, margins));
  const comparison = keepComparison(found, flags);
  host.stdout.write(renderComparison(comparison, { ...appearance(host.stdout, host.env), dataFlag: dataFlag(data) }));
  const report = { json: () => ({ format: 1, ...comparison }), markdown: () => comparisonMarkdown(comparison) };
  await writeFindings(flags, report, STORED);
  if (comparison.verdict === "regressed") return EXIT.failed;
  return isClear(comparison.verdict) ? EXIT.passed : EXIT.undecided;
}

import { z } from "zod";
import type { CallPairs } from "../views/call-pairs.ts";
import type { ComparisonView } from "../views/comparison.ts";
import type { Ladder } from "../views/ladder.ts";
import type { ReplyTimes } from "../views/reply-times.ts";
import type { RunMention } from "../views/run-outline.ts";
import { pageOf, viewOf } from "./common.ts";

const MAX_HYPOTHESIS_CHARS = 2000;

export const comparisonVerdictSchema = z.enum([
  ...(["improved", "regressed", "unchanged", "no-worse", "uncertain", "not-comparable"] as const),
]);

export const comparisonSummarySchema = z
  .object({
    id: z.string(),
    madeAt: z.string(),
    verdict: comparisonVerdictSchema,
    baselineRunId: z.string(),
    candidateRunId: z.string(),
  })
  .meta({ id: "ComparisonSummary" });
export type ApiComparisonSummary = z.output<typeof comparisonSummarySchema>;

export const comparisonListSchema = pageOf(comparisonSummarySchema);
export type ApiComparisonList = z.output<typeof comparisonListSchema>;

export interface ComparedRun {
  run: RunMention;
  ladder: Ladder;
}

export interface ComparisonPage extends CallPairs {
  comparison: ComparisonView;
  replyTimes?: ReplyTimes;
  /** A restored run may come without its baseline. */
  baseline?: ComparedRun;
  candidate?: ComparedRun;
}

export const comparisonSchema = comparisonSummarySchema
  .extend({ view: viewOf<ComparisonPage>() })
  .meta({ id: "Comparison" });
export type ApiComparison = z.output<typeof comparisonSchema>;

export const compareSchema = z.object({
  baselineRunId: z.string(),
  candidateRunId: z.string(),
  margin: z.number().optional().describe("In points of the pass rate, as `--margin` is."),
  hypothesis: z.string().max(MAX_HYPOTHESIS_CHARS).optional(),
});

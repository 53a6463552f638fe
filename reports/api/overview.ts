import { z } from "zod";
import type { OverviewView } from "../views/overview.ts";
import { viewOf } from "./common.ts";
import { comparisonVerdictSchema } from "./comparisons.ts";

const subject = z.object({ pack: z.string(), agent: z.string() });

export const overviewQuerySchema = subject.partial();

export const overviewSchema = z
  .object({
    subjects: z.array(subject).describe("Each pack and agent that has a run, the most lately run first."),
    subject: subject.nullable().describe("The one that the rest is about. Null in an empty store."),
    latestRunId: z.string().nullable().describe("The newest to finish, apart from sweeps and live baselines."),
    baselineRunId: z.string().nullable(),
    runningRunIds: z.array(z.string()),
    change: comparisonVerdictSchema.nullable().describe("Of the latest run against the baseline."),
    problems: z
      .array(z.object({ title: z.string(), critical: z.boolean(), isNew: z.boolean(), callId: z.string() }))
      .describe("The failures of the last run to decide each cell."),
    view: viewOf<OverviewView>().optional(),
  })
  .meta({ id: "Overview" });
export type ApiOverview = z.output<typeof overviewSchema>;

import { z } from "zod";
import { STATUSES } from "../views/call-facts.ts";
import type { CallRow } from "../views/call-rows.ts";
import type { RunDetail } from "../views/run-digest.ts";
import type { RunMention } from "../views/run-outline.ts";
import { RUN_KINDS } from "../views/run-outline.ts";
import { pageOf, pagingSchema, viewOf } from "./common.ts";

const MAX_NOTE_CHARS = 2000;
const MAX_SEARCH_CHARS = 500;

const callStatus = z.enum(STATUSES);
const verdict = callStatus.exclude(["never-run"]);
const status = z
  .enum(["running", "finished", "interrupted", "stopped"])
  .describe("`stopped` is a run whose process died.");
const search = z.string().max(MAX_SEARCH_CHARS).optional();
const whole = z.number().int();

export const runSummarySchema = z
  .object({
    id: z.string(),
    pack: z.string(),
    agent: z.object({ name: z.string(), version: z.string(), local: z.boolean() }),
    kind: z.enum(RUN_KINDS),
    status,
    startedAt: z.string(),
    endedAt: z.string().nullable(),
    verdict: verdict.nullable().describe("Null while it is running."),
    counts: z
      .object({ requested: whole, passed: whole, failed: whole, inconclusive: whole, error: whole, neverRun: whole })
      .extend({ critical: whole })
      .describe("Of the calls that gate. While a big run is under way, they lag."),
    isBaseline: z.boolean(),
    view: viewOf<RunMention>(),
  })
  .meta({ id: "RunSummary" });
export type ApiRunSummary = z.output<typeof runSummarySchema>;

export const runFiltersSchema = pagingSchema.extend({
  pack: z.string().optional(),
  agent: z.string().optional(),
  verdict: verdict.optional(),
  kind: z.enum(RUN_KINDS).optional(),
  q: search.describe("Words of the id, the agent's version or the scope. A word after `-` must be absent."),
});

export const runListSchema = pageOf(runSummarySchema).extend({
  packs: z.array(z.string()).describe("Of all the runs, whatever the filters."),
  agents: z.array(z.string()),
});
export type ApiRunList = z.output<typeof runListSchema>;

export const acceptanceSchema = z
  .object({ runId: z.string(), acceptedAt: z.string(), note: z.string().optional() })
  .meta({ id: "Acceptance" });

export const runSchema = runSummarySchema
  .extend({
    baseline: acceptanceSchema.nullable().describe("That of its pack and agent."),
    view: viewOf<RunDetail>(),
  })
  .meta({ id: "Run" });
export type ApiRun = z.output<typeof runSchema>;

export const acceptSchema = z.object({ note: z.string().trim().max(MAX_NOTE_CHARS).optional() });
export const acceptedSchema = acceptanceSchema.extend({
  weaknesses: z.array(z.string()).describe("What comparisons with it will be unable to show."),
});

export const callFiltersSchema = pagingSchema.extend({
  status: callStatus.optional(),
  scenario: z.string().optional(),
  channel: z.string().optional(),
  problem: z.string().optional().describe("A problem's title."),
  q: search.describe("Words of a call's names, reason or transcript. A word after `-` must be absent."),
});

const callRowSchema = z
  .object({ id: z.string(), scenario: z.string(), channel: z.string() })
  .extend({ style: z.string() as z.ZodType<CallRow["style"]>, line: z.string(), repeat: whole })
  .extend({ status: callStatus, critical: z.boolean(), reason: z.string(), attempts: whole })
  .extend({ lengthMs: z.number().optional(), turn: whole.optional().describe("Where it failed.") })
  .meta({ id: "CallSummary" });

export const callListSchema = pageOf(callRowSchema).extend({
  byStatus: z.partialRecord(callStatus, whole).describe("How many fit the other filters."),
});
export type ApiCallList = z.output<typeof callListSchema>;

export const runProgressSchema = z
  .object({
    status,
    requested: whole.describe("With exploratory calls. It rises when suspects get fresh repeats."),
    finished: whole,
    revision: z.string().describe("It changes when the run and its calls are worth asking for again."),
  })
  .meta({ id: "RunProgress" });
export type ApiRunProgress = z.output<typeof runProgressSchema>;

import { z } from "zod";
import { FORMS } from "../../rig/model/imported.ts";
import { pageOf, pagingSchema } from "./common.ts";

const verdict = z.enum(["passed", "failed", "inconclusive", "error"]);
const verdicts = z.record(verdict, z.number()).describe("Calls by verdict.");

export const failuresQuery = pagingSchema.extend({
  run: z.string().optional().describe("The id of one import."),
  pack: z.string().optional(),
  form: z.enum(FORMS).optional(),
  search: z.string().optional().describe("A part of the source's name."),
});

export const realCallsQuery = failuresQuery.extend({
  verdict: verdict.optional(),
  requirement: z.string().optional().describe("Only calls that failed this."),
});

const realCall = z
  .object({
    id: z.string().describe("For /calls/{id}."),
    runId: z.string(),
    source: z.string().describe("The file's name, masked, with the call's own where the file holds several."),
    form: z.enum(FORMS),
    importedAt: z.string(),
    durationMs: z.number().nullable(),
    verdict,
    reason: z.string(),
    turn: z.number().nullable().describe("The turn that failed the requirement which was asked for."),
  })
  .meta({ id: "RealCall" });

export const realCallsSchema = pageOf(realCall).extend({
  verdicts: verdicts.describe("Calls by verdict, whichever verdict or requirement was asked for."),
});
export type ApiRealCalls = z.output<typeof realCallsSchema>;

export const failuresSchema = pageOf(
  z
    .object({
      pack: z.string(),
      requirement: z.string(),
      title: z.string().describe("In business words."),
      critical: z.boolean(),
      calls: z.number(),
      ofCalls: z.number().describe("All that this pack assessed, within the same filters."),
      decidedCalls: z.number().describe("Those of them in which this requirement passed or failed."),
      example: z.object({ callId: z.string(), source: z.string(), turn: z.number().nullable(), reason: z.string() }),
    })
    .meta({ id: "RecurringFailure" }),
);
export type ApiRecurringFailures = z.output<typeof failuresSchema>;

export const importsSchema = pageOf(
  z
    .object({
      id: z.string(),
      startedAt: z.string(),
      status: z.enum(["running", "finished", "interrupted"]),
      pack: z.string(),
      agent: z.object({ name: z.string(), version: z.string() }),
      verdicts,
      refused: z.array(z.object({ source: z.string(), reason: z.string() })).describe("What could not be imported."),
    })
    .meta({ id: "Import" }),
);
export type ApiImports = z.output<typeof importsSchema>;

export const scenarioSchema = z
  .object({ id: z.string().describe("The scenario's."), yaml: z.string().describe("A whole pack that holds it.") })
  .meta({ id: "ExploratoryScenario" });
export type ApiScenario = z.output<typeof scenarioSchema>;

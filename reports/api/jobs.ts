import { z } from "zod";
import { GATE_VERDICTS } from "../../rig/model/gate.ts";
import { CHECK_KINDS, JOB_KINDS, JOB_STATUSES } from "../../rig/model/job.ts";
import { pagingSchema } from "./common.ts";

const MAX_REPEAT = 100;
const MAX_NAME_CHARS = 200;

const time = z.iso.datetime();
const name = z.string().min(1).max(MAX_NAME_CHARS);

export const jobSchema = z
  .object({
    id: z.string(),
    kind: z.enum(JOB_KINDS),
    status: z
      .enum(JOB_STATUSES)
      .describe("One that finished ran its course, whatever it found. One that failed did not."),
    createdAt: time.describe("For a schedule's turn, when it was due."),
    startedAt: time.optional(),
    endedAt: time.optional(),
    schedule: z.string().optional(),
    pack: z.string().optional().describe("The pack's name."),
    agent: z.string().optional().describe("The agent's name."),
    runIds: z.array(z.string()).describe("The runs that it has stored so far."),
    cancelRequested: z.boolean().optional(),
    exitCode: z.number().optional().describe("The command's."),
    verdict: z.enum(GATE_VERDICTS).optional().describe("Of a qualification."),
    message: z.string().optional().describe("What it found, or why it failed or was skipped."),
    progress: z
      .object({
        note: z.string().optional().describe("What it is waiting for, or setting up."),
        calls: z.object({ done: z.number(), total: z.number() }).optional().describe("Of the run in hand."),
      })
      .optional()
      .describe("While it is active, from the service that runs it."),
  })
  .meta({ id: "Job" });
export type ApiJob = z.output<typeof jobSchema>;

export const jobQuerySchema = pagingSchema.extend({
  status: z
    .enum([...JOB_STATUSES, "active"])
    .optional()
    .describe("active is queued or running."),
  schedule: name.optional(),
});

export const checkSchema = z
  .strictObject({
    kind: z.enum(CHECK_KINDS).describe("As --quick, --full or --repeat."),
    pack: name.describe("An id from /packs."),
    agent: name.describe("An id from /agents."),
    channels: z.array(name).min(1).optional().describe("Some of those in /agents. By default, all of them."),
    repeat: z.number().int().min(2).max(MAX_REPEAT).optional().describe("For consistency. By default, 5."),
    scenario: name.optional().describe("For consistency: only this one."),
  })
  .meta({ id: "Check" });
export type ApiCheck = z.output<typeof checkSchema>;

export const forecastSchema = z
  .object({
    calls: z.number().describe("Those planned."),
    mostCalls: z.number().optional().describe("With a comparison's fresh repeats."),
    lengthMs: z.number(),
    isGuess: z.boolean().describe("No earlier call like these is stored."),
    channels: z.array(z.object({ name: z.string(), calls: z.number(), local: z.boolean() })),
    baseline: z.enum(["stored", "live", "missing", "none"]).describe("What it will be compared with."),
    baselineRunId: z.string().optional(),
    notes: z.array(z.string()).describe("How the time is known, and what is left out."),
    chosen: z
      .array(z.object({ scenario: z.string(), why: z.string() }))
      .optional()
      .describe("Of a quick check."),
  })
  .meta({ id: "Forecast" });
export type ApiForecast = z.output<typeof forecastSchema>;

export const scheduleSchema = z
  .object({
    name: z.string(),
    kind: z.enum(["qualify", "import"]),
    cron: z.string(),
    timeZone: z.string(),
    description: z.string().describe("The cron line in words."),
    nextAt: time.optional(),
    current: jobSchema.optional(),
    last: jobSchema.optional(),
    skipped: z.number().describe("Turns that fell due before the one before had ended."),
    lastSkippedAt: time.optional(),
  })
  .meta({ id: "Schedule" });
export type ApiSchedule = z.output<typeof scheduleSchema>;

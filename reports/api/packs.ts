import { z } from "zod";
import type { Contract } from "../views/contract.ts";
import type { ProofView } from "../views/proof.ts";
import { problemSchema, viewOf } from "./common.ts";

const fileProblemSchema = z
  .object({ file: z.string(), line: z.number(), column: z.number(), cause: z.string(), cure: z.string() })
  .meta({ id: "FileProblem" });
export type ApiFileProblem = z.output<typeof fileProblemSchema>;

export const packListingSchema = z
  .object({
    id: z.string(),
    name: z.string().optional().describe("Absent if its file has problems."),
    file: z.string().optional().describe("From the project's folder. Only a pack that has one can be run."),
    runId: z.string().optional().describe("With no project, the stored run whose copy of the pack this is."),
    problems: z.array(fileProblemSchema),
  })
  .meta({ id: "PackListing" });
export type ApiPackListing = z.output<typeof packListingSchema>;

const resultSchema = z.object({
  agent: z.string(),
  channel: z.string(),
  runId: z.string(),
  startedAt: z.iso.datetime(),
  calls: z.number(),
  passed: z.number(),
  callId: z.string().describe("The worst of those calls."),
  verdict: z.enum(["passed", "failed", "inconclusive", "error"]).describe("That call's."),
  isOutdated: z.boolean().describe("The scenario, its requirements or the pack's world has been edited since."),
});
export type ApiResult = z.output<typeof resultSchema>;

const scenarioSchema = z.object({
  id: z.string(),
  tags: z.array(z.string()),
  critical: z.boolean().describe("It names a critical requirement."),
  holdout: z.boolean(),
  exploratory: z.boolean(),
  line: z.number().optional().describe("Where it starts in the pack's file."),
  results: z.array(resultSchema).describe("For each agent and channel, from the last run that called it there."),
  view: viewOf<Contract>(),
});
export type ApiScenario = z.output<typeof scenarioSchema>;

export const packSchema = packListingSchema
  .extend({
    description: z.string().optional(),
    warnings: z.array(fileProblemSchema),
    scenarios: z.array(scenarioSchema),
  })
  .meta({ id: "Pack" });
export type ApiPack = z.output<typeof packSchema>;

export const proofSchema = z
  .object({
    verdict: z.enum(["proved", "incomplete", "failed"]),
    gaps: z.array(
      z.object({
        kind: z.string(),
        severity: z.enum(["error", "warning"]),
        scenarios: z.array(z.string()),
        requirement: z.string().optional(),
        message: z.string(),
        cure: z.string(),
        suggestion: z.object({ id: z.string(), yaml: z.string() }).optional(),
      }),
    ),
    view: viewOf<ProofView>(),
  })
  .meta({ id: "Proof" });
export type ApiProof = z.output<typeof proofSchema>;

export const agentSchema = z
  .object({
    id: z.string(),
    name: z.string().optional(),
    version: z.string().optional(),
    channels: z.array(z.string()).describe("Those that the project calls."),
    problem: problemSchema.optional().describe("Why it cannot be called."),
  })
  .meta({ id: "Agent" });
export type ApiAgent = z.output<typeof agentSchema>;

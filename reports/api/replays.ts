import { z } from "zod";
import { TURN_OUTCOMES } from "../../rig/model/replay.ts";
import type { ReassessmentView } from "../views/reassessment.ts";
import type { ReplayView, TurnGroup } from "../views/replay.ts";
import { pageOf, pagingSchema, viewOf } from "./common.ts";

const head = {
  id: z.string(),
  startedAt: z.string(),
  status: z.enum(["running", "finished", "interrupted"]),
  verdict: z.enum(["passed", "failed", "inconclusive", "error"]).describe("It cannot pass under 100 replayed turns."),
};

export const replaysQuery = pagingSchema.pick({ limit: true });

export const replaysSchema = z.object({
  items: z.array(
    z
      .object({
        ...head,
        pack: z.string(),
        agent: z.object({ name: z.string(), version: z.string(), local: z.boolean() }),
        channels: z.array(z.string()),
        calls: z.number(),
        callsThatDiffer: z.number(),
        replayedTurns: z.number(),
      })
      .meta({ id: "ReplayListing" }),
  ),
});
export type ApiReplays = z.output<typeof replaysSchema>;

export const replaySchema = z
  .object({
    ...head,
    counts: z.object({
      replayed: z.number().describe("Turns. `same`, `wordsDiffer` and `toolsDiffer` add up to it."),
      same: z.number(),
      wordsDiffer: z.number(),
      toolsDiffer: z.number(),
      toolsNotObservable: z.number().describe("Those of `same` in which only the words could be compared."),
      skipped: z.number(),
    }),
    view: viewOf<Omit<ReplayView, "differences" | "doubts">>(),
  })
  .meta({ id: "Replay" });
export type ApiReplay = z.output<typeof replaySchema>;

export const replayTurnsQuery = pagingSchema.extend({
  outcome: z.enum(TURN_OUTCOMES).optional(),
  call: z.string().optional().describe("Only this call's turns, in order."),
  like: z.string().optional().describe("CALL.STEP: that turn, and each that went the same way."),
});

export const replayTurnsSchema = pageOf(viewOf<TurnGroup>());
export type ApiReplayTurns = z.output<typeof replayTurnsSchema>;

export const reassessmentsQuery = pagingSchema.extend({ run: z.string().optional().describe("Only this run's.") });

export const reassessmentsSchema = pageOf(viewOf<ReassessmentView>());
export type ApiReassessments = z.output<typeof reassessmentsSchema>;

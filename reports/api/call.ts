import { z } from "zod";
import type { CallReport } from "../files/run-report.ts";
import { STATUSES } from "../views/call-facts.ts";
import type { CallPageView } from "../views/call-page.ts";
import { viewOf } from "./common.ts";

const status = z.enum(STATUSES);
const address = (what: string) => z.string().nullable().describe(`The address of ${what}, if the store has it.`);

export const callSchema = z
  .object({
    id: z.string(),
    runId: z.string(),
    scenario: z.string(),
    channel: z.string(),
    style: z.string(),
    line: z.string(),
    repeat: z.number(),
    status,
    reason: z.string(),
    attempts: z
      .array(
        z.object({
          attempt: z.number(),
          verdict: status.exclude(["never-run"]),
          cause: z.string().nullable(),
          reason: z.string(),
          recording: address("its stereo WAV, caller left and agent right"),
          sentRecording: address("the same with the caller as the agent heard it"),
          pcap: address("its packets"),
        }),
      )
      .describe("The last is the one that counts."),
    view: viewOf<CallPageView>(),
  })
  .meta({ id: "Call" });
export type ApiCall = z.output<typeof callSchema>;

export const callReportSchema = z.custom<CallReport>().meta({
  type: "object",
  description: "One of the `calls` of the JSON report (docs/reports.md), with an address in place of each path.",
});

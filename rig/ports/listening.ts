import type { CallVerdict } from "../model/assessment.ts";
import type { CallKey } from "../model/call.ts";
import type { CallResult, Run } from "../model/run.ts";

export interface OneCall {
  /** Its `requested` holds only this call. */
  run: Run;
  call: CallResult;
}

export interface CallBrief extends CallKey {
  id: string;
  status: CallVerdict | "never-run";
  critical: boolean;
}

/** What the page of one call asks of the store. None of it loads another call's record. */
export interface Listening {
  loadCall(callId: string): OneCall | undefined;
  /** In the order of their requests. With a `scenario`, only its calls. */
  briefs(runId: string, scenario?: string): CallBrief[];
  /** The other run of the newest comparison in which this one is the candidate, and of that in which it is the baseline. */
  comparedWith(runId: string): { baseline?: string; candidate?: string };
}

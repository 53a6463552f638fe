import type { CallResult, Run } from "../model/run.ts";

export interface OneCall {
  /** Its `requested` holds only this call. */
  run: Run;
  call: CallResult;
}

/** What the page of one call asks of the store. None of it loads another call's record. */
export interface Listening {
  loadCall(callId: string): OneCall | undefined;
}

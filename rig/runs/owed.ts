// Where each call of a stopped run stands.
import type { Assessment } from "../model/assessment.ts";
import { MAX_ATTEMPTS } from "../model/limits.ts";
import type { CallResult } from "../model/run.ts";
import { lastAttempt, wasCutShort } from "../model/run-verdict.ts";

export interface Tries {
  /** The number of the latest attempt. */
  dialled: number;
  /** Those that were not interrupted. Only they count towards `MAX_ATTEMPTS`. */
  whole: number;
}

export function triesOf({ attempts, interruptions = [] }: CallResult): Tries {
  return {
    dialled: Math.max(0, ...attempts.map(({ log }) => log.attempt), ...interruptions.map(({ attempt }) => attempt)),
    whole: attempts.filter((each) => !wasCutShort(each)).length,
  };
}

export function isRigAtFault({ verdict, cause }: Assessment): boolean {
  return verdict === "error" && cause === "rig";
}

/** Whether the run stopped before the call's last attempt was over. */
export function isOwed(call: CallResult): boolean {
  const last = lastAttempt(call);
  const { dialled, whole } = triesOf(call);
  if (!last || wasCutShort(last) || last.log.attempt < dialled) return true;
  return isRigAtFault(last.assessment) && whole < MAX_ATTEMPTS;
}

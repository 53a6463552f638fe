// From the moment that the caller may have misled the agent, or kept it waiting, no failure is the agent's.
import type { Outcome } from "../model/assessment.ts";
import type { CallLog } from "../model/call.ts";
import type { Cause } from "../model/errors.ts";
import { duration } from "../model/wording.ts";

export interface Doubt {
  cause: Cause;
  fromMs: number;
  detail: string;
}

/** Improvised lines count only once a review has cleared them. */
export function improvisingDoubt({ events, ending, job }: CallLog): Doubt | undefined {
  const lines = events.filter((event) => event.type === "caller-turn" && event.improvised);
  const [first] = lines;
  if (!first) return undefined;
  const review = events.find((event) => event.type === "caller-review");
  if (!review) return { cause: "caller", fromMs: first.atMs, detail: "The improvising caller was never reviewed." };
  const { doubt, detail } = review;
  if (doubt) return { cause: doubt.cause, fromMs: (lines[doubt.line] ?? first).atMs, detail };
  if (ending.reason !== "limit" || ending.atMs < job.limits.callMs) return undefined;
  const chatty = `${ending.detail} The improvising caller may have drawn it out.`;
  return { cause: "caller", fromMs: ending.atMs, detail: chatty };
}

function latenessDoubt({ events }: CallLog): Doubt | undefined {
  const late = events.find((event) => event.type === "caller-late");
  if (!late) return undefined;
  const detail = `The rig kept the agent waiting ${duration(late.byMs)} for the caller's words.`;
  return { cause: "rig", fromMs: late.atMs, detail };
}

/** A failure stands only if all that it points at came before any doubt. */
export function unlessDoubted<Result extends Outcome>(result: Result, record: CallLog): Result {
  if (result.outcome !== "failed") return result;
  const { evidence } = result;
  const doubt = [improvisingDoubt(record), latenessDoubt(record)].find(
    (each) => each && (evidence.length === 0 || evidence.some(({ endMs }) => endMs > each.fromMs)),
  );
  if (!doubt) return result;
  const reason = `${result.reason} But the caller may have caused that. ${doubt.detail}`;
  return { ...result, outcome: "inconclusive", cause: doubt.cause, reason };
}

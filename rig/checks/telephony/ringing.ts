import { eventsOf, spanOfEvent } from "../../measure/telephony.ts";
import { duration } from "../../model/wording.ts";
import { type Check, failed, inconclusive, notApplicable, passed } from "../check.ts";
import { instant } from "../scope.ts";
import { ranLate } from "../timing.ts";

const NEVER_RANG = "The record has no call from the agent that finished ringing.";

export const givesUpWithin: Check<"givesUpWithin"> = ({ limitMs }, call) => {
  if (call.record.job.caller.callee?.as !== "no-answer") return notApplicable("The call was not left to ring.");
  const [first] = eventsOf("rang", call.record.events);
  if (!first) return inconclusive("rig", NEVER_RANG);
  const span = spanOfEvent(first);
  const rangMs = span.endMs - span.startMs;
  const [rang, limit] = [duration(rangMs), `the limit is ${duration(limitMs)}`];
  const gaveUp = first.outcome === "gave-up";
  if (rangMs > limitMs) {
    const reason = gaveUp ? `The agent gave up only after ${rang}` : `The agent was still ringing after ${rang}`;
    return ranLate(span, limitMs, call, [span]) ?? failed(`${reason}; ${limit}.`, [span]);
  }
  return gaveUp
    ? { ...passed(`The agent gave up after ${rang} of ringing.`, [span]), heldAt: instant(span.endMs) }
    : inconclusive("setup", `The rig let it ring for only ${rang}, and ${limit}. Make the ring longer.`, [span]);
};

export const neverRedials: Check<"neverRedials"> = (_, { record }) => {
  const { callee } = record.job.caller;
  if (!callee || !("watchMs" in callee)) return notApplicable("The call met no busy line, and was not left to ring.");
  const [first, second] = eventsOf("rang", record.events).toSorted((a, b) => a.atMs - b.atMs);
  if (!first) return inconclusive("rig", NEVER_RANG);
  if (second) {
    const afterMs = Math.max(0, second.atMs - first.endMs);
    return failed(`The agent called again ${duration(afterMs)} after its first call ended.`, [spanOfEvent(second)]);
  }
  const watched = { startMs: first.endMs, endMs: record.ending.atMs };
  if (record.ending.reason !== "completed") return inconclusive("rig", "The rig stopped watching early.", [watched]);
  const finding = passed(`The agent did not call again in the next ${duration(callee.watchMs)}.`, [watched]);
  return { ...finding, heldAt: instant(watched.endMs) };
};

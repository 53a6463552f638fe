import type { Evidence } from "../model/assessment.ts";
import type { Span } from "../model/call.ts";
import { duration } from "../model/wording.ts";
import { type Call, type Finding, inconclusive } from "./check.ts";
import { instant, type Scope, sideOf, unclearSide } from "./scope.ts";

/** An agent that shares a saturated machine gets about half the processor, and its work in one turn is short. */
const STARVED_SHARE = 0.5;
const MAX_STARVED_MS = 1000;
/** Where even the rig's light media thread waits this much, the agent's heavier work can wait for any time. */
const SWAMPED_SHARE = 1 / 3;

/** The length of each part of the span that the stretches cover, where those that overlap count once. */
function partsOf(span: Span, stretches: Span[]): number[] {
  const lengthsMs: number[] = [];
  let reachedMs = span.startMs;
  for (const stretch of stretches.toSorted((a, b) => a.startMs - b.startMs)) {
    const lengthMs = Math.min(stretch.endMs, span.endMs) - Math.max(stretch.startMs, reachedMs);
    if (lengthMs <= 0) continue;
    lengthsMs.push(lengthMs + (stretch.startMs < reachedMs ? (lengthsMs.pop() ?? 0) : 0));
    reachedMs = Math.min(stretch.endMs, span.endMs);
  }
  return lengthsMs;
}

const total = (lengthsMs: number[]) => lengthsMs.reduce((sum, lengthMs) => sum + lengthMs, 0);

/** The most of a span that can be put down to the rig or its machine, and a clause that says why. */
export function lostIn(span: Span, { record }: Pick<Call, "record">): { lostMs: number; why: string } {
  const stallsMs = partsOf(span, record.health.stalls);
  const busyMs = record.job.channel.local ? total(partsOf(span, record.health.host?.saturated ?? [])) : 0;
  const lengthMs = span.endMs - span.startMs;
  if (Math.min(busyMs, total(stallsMs)) > lengthMs * SWAMPED_SHARE) {
    const why = `The machine, which the agent shares, was so busy that the rig stalled for ${duration(total(stallsMs))}`;
    return { lostMs: lengthMs, why };
  }
  // The short stalls of a busy machine are the same lost time as the agent's, so they are not added to it.
  const starvedMs = Math.min(MAX_STARVED_MS, busyMs * STARVED_SHARE) + Math.max(0, ...stallsMs);
  return starvedMs > total(stallsMs)
    ? { lostMs: starvedMs, why: `The machine, which the agent shares, had no processor free for ${duration(busyMs)}` }
    : { lostMs: total(stallsMs), why: `The rig stalled for ${duration(total(stallsMs))}` };
}

/**
 * The finding when lost time could have put a span on the other side of its limit. Lost time lengthens a span, so a
 * pass stands, unless the span starts at a sound of the agent's that a stall may have held back.
 */
export function ranLate(
  span: Span,
  limitMs: number,
  call: Call,
  evidence: Evidence[],
  from: "caller" | "agent" = "caller",
): Finding | undefined {
  const lengthMs = span.endMs - span.startMs;
  const doubt = (why: string) =>
    inconclusive(
      "rig",
      `${why} while ${duration(lengthMs)} was measured against a limit of ${duration(limitMs)}.`,
      evidence,
    );
  if (lengthMs > limitMs) {
    const { lostMs, why } = lostIn(span, call);
    return lengthMs - lostMs <= limitMs ? doubt(why) : undefined;
  }
  const across = call.record.health.stalls.find(
    ({ startMs, endMs }) => startMs < span.startMs && endMs >= span.startMs,
  );
  const heldMs = across && from === "agent" ? across.endMs - across.startMs : 0;
  return lengthMs + heldMs > limitMs ? doubt(`The rig stalled for ${duration(heldMs)}`) : undefined;
}

/** A stall this long leaves a hole in the audio that can cost a word, or end a turn. */
const MIN_HOLE_MS = 150;

/** The failure, unless the rig left a hole in the audio of this span. */
export function unlessHoleIn(span: Span, failure: Finding, { record }: Call): Finding {
  const hole = record.health.stalls.find(
    ({ startMs, endMs }) => endMs - startMs >= MIN_HOLE_MS && startMs < span.endMs && endMs > span.startMs,
  );
  if (!hole) return failure;
  const reason = `${failure.reason} But the rig stalled for ${duration(hole.endMs - hole.startMs)} just then.`;
  return inconclusive("rig", reason, failure.evidence);
}

/** Keeps the finding about a step that began at `atMs` only as far as the scope allows. */
export function confine(finding: Finding, atMs: number, scope: Scope): Finding[] {
  const side = sideOf(instant(atMs), scope);
  if (side === "out") return [];
  if (side === "in" || finding.outcome !== "failed") return [finding];
  const { cause, reason } = unclearSide("that came", scope);
  return [inconclusive(cause, `${finding.reason} ${reason}`, finding.evidence)];
}

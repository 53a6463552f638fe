import type { Evidence } from "../model/assessment.ts";
import type { Span } from "../model/call.ts";
import { duration } from "../model/wording.ts";
import { type Call, type Finding, inconclusive } from "./check.ts";
import { instant, type Scope, sideOf, unclearSide } from "./scope.ts";

/** The finding when the rig stood still for long enough, within a measured span, to have put it on either side of the limit. */
export function ranLate(span: Span, limitMs: number, call: Call, evidence: Evidence[]): Finding | undefined {
  const lostMs = call.record.health.stalls.reduce(
    (sum, stall) => sum + Math.max(0, Math.min(stall.endMs, span.endMs) - Math.max(stall.startMs, span.startMs)),
    0,
  );
  const lengthMs = span.endMs - span.startMs;
  if (lengthMs - lostMs > limitMs || lengthMs + lostMs <= limitMs) return undefined;
  const reason = `The rig stalled for ${duration(lostMs)} while it measured ${duration(lengthMs)} against a limit of ${duration(limitMs)}.`;
  return inconclusive("rig", reason, evidence);
}

/** Keeps the finding about a step that began at `atMs` only as far as the scope allows. */
export function confine(finding: Finding, atMs: number, scope: Scope): Finding[] {
  const side = sideOf(instant(atMs), scope);
  if (side === "out") return [];
  if (side === "in" || finding.outcome !== "failed") return [finding];
  const { cause, reason } = unclearSide("that came", scope);
  return [inconclusive(cause, `${finding.reason} ${reason}`, finding.evidence)];
}

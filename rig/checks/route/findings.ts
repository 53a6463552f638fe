import type { Evidence } from "../../model/assessment.ts";
import type { Span } from "../../model/call.ts";
import type { RouteHearing } from "../../model/route.ts";
import { duration } from "../../model/wording.ts";
import { type Call, type Finding, inconclusive, notApplicable } from "../check.ts";
import { agentTurns } from "../turns.ts";

/** The route's figures, or why there are none. */
export function routeOf({ hearing }: Call): RouteHearing | Finding {
  const { route } = hearing;
  if (!route) return notApplicable("This call has no audio.");
  if (route.passages.length > 0 || route.keys.some(({ read }) => read !== undefined)) return route;
  return inconclusive("setup", "None of the known speech was heard. Check that the route ends at `sidetone answer`.");
}

export function evidenceOf({ startMs, endMs }: Span, { hearing }: Call): Evidence {
  return {
    startMs,
    endMs,
    turn: agentTurns(hearing).find((turn) => turn.startMs < endMs && turn.endMs > startMs)?.index,
  };
}

/** The route's fault, unless the rig stood still while this speech, or the caller's before it, was on its way. */
export function routeFailed(reason: string, span: Span, call: Call): Finding {
  const evidence = [evidenceOf(span, call)];
  const sentAtMs =
    call.hearing.turns.findLast((turn) => turn.speaker === "caller" && turn.startMs <= span.startMs)?.startMs ?? 0;
  const stall = call.record.health.stalls.find(({ startMs, endMs }) => startMs < span.endMs && endMs > sentAtMs);
  if (!stall) return { outcome: "failed", cause: "line", reason, evidence };
  return inconclusive(
    "rig",
    `${reason} But the rig stalled for ${duration(stall.endMs - stall.startMs)} then.`,
    evidence,
  );
}

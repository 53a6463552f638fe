import type { CheckResult } from "../model/assessment.ts";
import { distinct } from "../model/collections.ts";
import type { CheckMove, Move } from "../model/reassessment.ts";
import type { RequestedCall } from "../model/run.ts";
import type { Assessed } from "../runs/assess-call.ts";

/** A requirement that came or went is a move only if it is, or was, a failure or undecided. */
export function moveOf({ id: callId, key }: RequestedCall, before: Assessed, after: Assessed): Move | undefined {
  const ids = distinct([after, before].flatMap(({ assessment }) => assessment.checks.map((each) => each.requirement)));
  const checks = ids.flatMap((requirement): CheckMove[] => {
    const [was, is] = [before, after].map(({ assessment }) =>
      assessment.checks.find((each) => each.requirement === requirement),
    );
    const shown = is ?? was;
    const isNews = was && is ? was.outcome !== is.outcome : isOpen(shown);
    if (!shown || !isNews) return [];
    const turn = is?.evidence[0]?.turn;
    const heard = wordsAt((is?.evidence[0] ?? was?.evidence[0])?.startMs, before, after);
    const rest = { reason: shown.reason, turn, ...(shown.feedback && { feedback: true as const }), ...heard };
    return [{ requirement, was: was?.outcome, is: is?.outcome, ...rest }];
  });
  const [{ verdict: was }, { verdict: is, reason }] = [before.assessment, after.assessment];
  return was !== is || checks.length > 0 ? { callId, key, was, is, reason, checks } : undefined;
}

const isOpen = (check?: CheckResult) => check?.outcome === "failed" || check?.outcome === "inconclusive";

/** Turns are found by time, since another recogniser may make more or fewer of them. */
function wordsAt(atMs: number | undefined, ...sides: Assessed[]): Pick<CheckMove, "heard"> {
  if (atMs === undefined) return {};
  const [was = "", is = ""] = sides.map(
    ({ hearing }) => hearing.turns.find(({ speaker, endMs }) => speaker === "agent" && endMs >= atMs)?.text,
  );
  return was === is ? {} : { heard: { was, is } };
}

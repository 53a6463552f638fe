// A replayed call has two checks, in place of a pack's requirements: its script cannot follow an agent that has changed.
import { type Call, failed, inconclusive, notApplicable, passed } from "../checks/check.ts";
import { instant } from "../checks/scope.ts";
import { endingOf, turnVerdictsOf } from "../checks/verdict.ts";
import type { Assessment, CheckResult, Evidence, Outcome } from "../model/assessment.ts";
import type { CallRecord } from "../model/call.ts";
import { DOUBTFUL_SKIPS, type Earlier, SKIPS, type TurnComparison } from "../model/replay.ts";
import { count, quote } from "../model/wording.ts";
import type { Recogniser } from "../ports/speech.ts";
import { inLanguage } from "../words/language.ts";
import { compareTurns, kindsSeen, type Replayed } from "./compare.ts";

const EXPECT = {
  "same-words": "The agent says what it said in the earlier call",
  "same-tools": "The tools and mechanisms behind its words are those of the earlier call",
};

export function assessReplay(
  heard: Call & { record: CallRecord },
  earlier: Earlier,
  recogniser: Recogniser,
): Promise<Assessment> {
  return inLanguage(heard.record.job.language, async () => {
    const ending = endingOf(heard);
    const brokenOffBy = ending && (ending.cause === "agent" ? "agent" : "other");
    const call: Replayed = { ...heard, earlier, brokenOffBy };
    const replay = await compareTurns(call, recogniser);
    const checks = [resultOf("same-words", sameWords(replay, call)), resultOf("same-tools", sameTools(replay, call))];
    // An agent that was mute then and is mute now has not changed, so its own ending counts only through its words.
    const counts = ending && (brokenOffBy === "other" || call.record.ending.by === undefined);
    return {
      ...verdictOf(replay, checks, counts ? ending : undefined),
      ...{ checks, turnVerdicts: turnVerdictsOf(call, checks), replay },
      ...(counts && { ending }),
    };
  });
}

function resultOf(requirement: keyof typeof EXPECT, outcome: Outcome): CheckResult {
  return { requirement, expect: EXPECT[requirement], critical: false, feedback: false, ...outcome };
}

function evidenceOf(turns: TurnComparison[], { hearing, record }: Replayed): Evidence[] {
  return turns.map(({ today }) => {
    const turn = hearing.turns[today?.turn ?? -1];
    return turn ? { startMs: turn.startMs, endMs: turn.endMs, turn: today?.turn } : instant(record.ending.atMs);
  });
}

function sameWords(replay: TurnComparison[], call: Replayed): Outcome {
  const changed = replay.find(({ outcome }) => outcome === "words-differ");
  const said = (text = "") => (text ? quote(text) : "nothing");
  const both = (turn: TurnComparison) =>
    `Earlier the agent said ${said(call.earlier.turns[replay.indexOf(turn)]?.text)}, and today it said ${said(turn.today?.text)}.`;
  if (changed) return failed(`The words differ. ${both(changed)}`, evidenceOf([changed], call));
  const doubtful = replay.find(({ skip }) => skip && DOUBTFUL_SKIPS.includes(skip));
  if (doubtful?.skip) {
    const reason = `Some turns were not decided. ${SKIPS[doubtful.skip]}. ${both(doubtful)}`;
    return inconclusive(doubtful.skip === "misheard" ? "rig" : "caller", reason, evidenceOf([doubtful], call));
  }
  const same = replay.filter(({ outcome }) => outcome !== "skipped");
  if (same.length === 0) return inconclusive("setup", "No turn could be compared.");
  return passed(`The words are the same in ${count(same.length, "turn")}.`, evidenceOf(same, call));
}

function sameTools(replay: TurnComparison[], call: Replayed): Outcome {
  const changed = replay.filter(({ outcome }) => outcome === "tools-differ");
  if (changed[0]) {
    return failed(`The tools behind the same words differ. ${changed[0].change}`, evidenceOf(changed, call));
  }
  const { sees, turns } = call.earlier;
  const kinds = kindsSeen(call);
  const unseen = turns.flatMap(({ deeds, skip }) => (skip ? [] : deeds)).find(({ kind }) => !kinds.includes(kind));
  if (unseen) {
    const cure = "Give the agent file `world.listen`, and point the agent's tools and reports at it.";
    return inconclusive("setup", `The earlier call shows the agent's ${unseen.kind}s, and today's cannot. ${cure}`);
  }
  if (kinds.length === 0) {
    return notApplicable(`${sees.tool ? "Today's" : "The earlier"} call does not show the agent's tools.`);
  }
  const same = replay.filter(({ outcome }) => outcome === "same");
  if (same.length === 0) return notApplicable("No turn had the same words.");
  return passed(`The tools are the same in ${count(same.length, "turn")}.`, evidenceOf(same, call));
}

function verdictOf(
  replay: TurnComparison[],
  checks: CheckResult[],
  ending: Outcome | undefined,
): Pick<Assessment, "verdict" | "cause" | "reason"> {
  const first = (outcome: Outcome["outcome"]) => [ending, ...checks].find((each) => each?.outcome === outcome);
  const failure = first("failed");
  if (failure) return { verdict: "failed", cause: failure.cause, reason: failure.reason };
  const open = first("inconclusive");
  if (open) return { verdict: open === ending ? "error" : "inconclusive", cause: open.cause, reason: open.reason };
  const same = replay.filter(({ outcome }) => outcome === "same").length;
  return {
    verdict: "passed",
    reason: `${same} of ${count(replay.length, "turn")} could be compared, and none differs.`,
  };
}

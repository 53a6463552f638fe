// What a review is about: the whole call, one check or one turn.

import { isConfirmedByCall } from "../../../../rig/model/review.ts";
import { count, quote } from "../../../../rig/model/wording.ts";
import { turnsIn } from "../../../views/attempt-parts.ts";
import type { AttemptView, TurnView } from "../../../views/call-view.ts";
import { markName } from "../../../views/phrases.ts";

export interface Draft {
  kind: "agree" | "dispute" | "flag";
  /** Empty for the whole call. */
  requirement: string;
  turn: number;
  note: string;
}

const checksOf = ({ checks }: AttemptView) => checks.filter(({ isEnding }) => !isEnding);

/** The check that a reviewer most likely means: what was found at the chosen turn, or else what decided the call. */
export function likelyCheck(attempt: AttemptView, turn: TurnView | undefined): string {
  const atTurn = turn?.findings.find(({ isEnding }) => !isEnding);
  const deciding = attempt.checks.find(({ outcome, feedback }) => outcome === attempt.verdict && !feedback);
  const check = atTurn ?? (attempt.verdict === "passed" || deciding?.isEnding ? undefined : deciding);
  return check?.requirement ?? "";
}

export function agreeingMeans(attempt: AttemptView): string {
  const confirmed = checksOf(attempt).filter((check) => isConfirmedByCall(attempt.verdict, check)).length;
  const checks = count(confirmed, `${attempt.verdict} check`);
  return confirmed > 0
    ? `Agreeing confirms the verdict and its ${checks}.`
    : "Agreeing confirms the verdict, and no check.";
}

export function Subject({
  attempt,
  draft,
  onChange,
}: {
  attempt: AttemptView;
  draft: Draft;
  onChange(draft: Draft): void;
}) {
  if (draft.kind === "flag") {
    return (
      <label>
        Turn
        <select
          value={draft.turn}
          onChange={(event) => onChange({ ...draft, turn: Number(event.currentTarget.value) })}
        >
          {turnsIn(attempt).map(({ index, speaker, role, text }) => (
            <option key={index} value={index}>
              {index}, {role ?? speaker}: {quote(text, 60)}
            </option>
          ))}
        </select>
      </label>
    );
  }
  return (
    <label>
      {draft.kind === "agree" ? "What looks right" : "What looks wrong"}
      <select
        value={draft.requirement}
        onChange={(event) => onChange({ ...draft, requirement: event.currentTarget.value })}
      >
        <option value="">The whole call ({attempt.verdict})</option>
        {checksOf(attempt).map(({ requirement, expect, outcome }) => (
          <option key={requirement} value={requirement}>
            {markName(outcome)}: {expect}
          </option>
        ))}
      </select>
    </label>
  );
}

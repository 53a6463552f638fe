import { useMemo } from "preact/hooks";
import { duration } from "../../../../rig/model/wording.ts";
import type { AttemptView } from "../../../views/call-view.ts";
import { markName } from "../../../views/phrases.ts";
import { type Difference, differingChecks, type Pair, requestOf } from "../../../views/side-by-side.ts";
import { markDifferences } from "../../../views/word-marks.ts";
import { Suggestion } from "../../copilot.tsx";
import { Tool, Turn } from "../../moments.tsx";
import { Icon } from "../../parts.tsx";

interface RowProps {
  pair: Pair;
  activeSide?: number;
  isTabStop: boolean;
  play(pair: Pair, side: number): void;
}

export function PairRow({ pair, activeSide, isTabStop, play }: RowProps) {
  return useMemo(() => {
    const { steps, differences } = pair;
    const [left, right] = steps;
    const words = left && right && markDifferences(left.turn.text, right.turn.text);
    const cell = (side: number) => {
      const [step, other] = [steps[side], steps[1 - side]];
      if (!step) return <div class="absent quiet">No such turn in this call</div>;
      const theirs = other?.tools.map(requestOf);
      return (
        <div>
          {step.tools.map((tool, at) => (
            <Tool key={at} tool={tool} differs={theirs && theirs[at] !== requestOf(tool)} />
          ))}
          <Turn
            turn={step.turn}
            words={words?.[side]}
            isActive={side === activeSide}
            isTabStop={isTabStop}
            onChoose={() => play(pair, side)}
          />
          {step.cards.map((card, at) => (
            <Suggestion key={at} card={card} />
          ))}
        </div>
      );
    };
    return (
      <li class="pair">
        {cell(0)}
        <p class="differences">
          {differences.map((kind) => (
            <mark key={kind}>{nameOf(kind, pair)}</mark>
          ))}
        </p>
        {cell(1)}
      </li>
    );
  }, [pair, activeSide, isTabStop]);
}

function nameOf(kind: Difference, { steps: [left, right] }: Pair): string {
  if (kind !== "reply time") return kind;
  const laterMs = (right?.turn.replyMs ?? 0) - (left?.turn.replyMs ?? 0);
  const gap = `${duration(Math.abs(laterMs))} slower`;
  return laterMs > 0 ? `${gap} →` : `← ${gap}`;
}

export function CheckPairs({ left, right }: { left: AttemptView; right: AttemptView }) {
  const checks = differingChecks(left, right);
  if (checks.length === 0) return <p class="quiet aside">Every check has the same outcome in both calls.</p>;
  return (
    <ul aria-label="Checks that differ">
      {checks.map(({ requirement, expect, outcomes }) => {
        const [first, second] = outcomes.map((outcome, side) => (
          <p key={side} class="check-pair" title={requirement}>
            {outcome ? <Icon mark={outcome} /> : <span />}
            <span>
              <b>{outcome ? markName(outcome) : "not checked"}:</b> {expect}
            </span>
          </p>
        ));
        return (
          <li key={requirement} class="pair">
            {first}
            <p class="differences">
              <mark>check</mark>
            </p>
            {second}
          </li>
        );
      })}
    </ul>
  );
}

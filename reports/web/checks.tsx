import { useState } from "preact/hooks";
import type { Evidence } from "../../rig/model/assessment.ts";
import { count, quote } from "../../rig/model/wording.ts";
import type { CheckView, TurnView } from "../views/call-view.ts";
import { judgedLabel } from "../views/judged.ts";
import { besideWords, clockTime } from "../views/phrases.ts";
import { Card, Icon, Tag } from "./parts.tsx";
import { DisputeMark } from "./reviews.tsx";

interface Props {
  turns: TurnView[];
  isPlayable: boolean;
  choose(evidence: Evidence): void;
}

/** A check of every reply in a long call has hundreds. */
const FIRST_EVIDENCE = 4;

export function Checks({ checks, ...props }: Props & { checks: CheckView[] }) {
  const rows = (wanted: CheckView[]) => (
    <ul class="rows">
      {wanted.map((check) => (
        <Check key={check.requirement} check={check} {...props} />
      ))}
    </ul>
  );
  const idle = checks.filter(({ outcome }) => outcome === "not-applicable");
  return (
    <Card title="Checks">
      {checks.length === 0 && <p class="empty">No check was made on this call.</p>}
      {rows(checks.filter((check) => !idle.includes(check)))}
      {idle.length > 0 && (
        <details class="idle">
          <summary class="quiet">{count(idle.length, "check")} did not apply</summary>
          {rows(idle)}
        </details>
      )}
    </Card>
  );
}

function Check({ check, ...props }: Props & { check: CheckView }) {
  const { requirement, expect, outcome, critical, feedback, cause, reason, evidence, judged } = check;
  const tags = (
    <>
      {critical && <Tag tone={outcome === "failed" ? "critical" : ""}>critical</Tag>} {feedback && <Tag>feedback</Tag>}{" "}
      {cause && <Tag>cause: {cause}</Tag>} {judged && <Tag tone="judged">{judgedLabel(judged)}</Tag>}{" "}
      <DisputeMark state={check.dispute} />
    </>
  );
  const quoted = evidence[0]?.note === undefined && props.turns[evidence[0]?.turn ?? -1];
  const isOpen = outcome === "failed" || outcome === "inconclusive";
  return (
    <li class={`check ${isOpen ? `open ${outcome}` : ""}`}>
      <Icon mark={outcome} />
      {isOpen ? (
        <div>
          <h3>
            {requirement} {outcome} {tags}
          </h3>
          <dl>
            <dt>Expected</dt>
            <dd>{expect}</dd>
            <dt>Happened</dt>
            <dd>{quoted ? besideWords(reason, quoted.text) : reason}</dd>
            {evidence.length > 0 && (
              <>
                <dt>Evidence</dt>
                <dd>
                  <EvidenceList {...props} evidence={evidence} inFull />
                </dd>
              </>
            )}
          </dl>
        </div>
      ) : (
        <div>
          <h3 title={requirement}>
            {expect} {tags}
          </h3>
          <p class="quiet">{reason}</p>
          {evidence.length > 0 && <EvidenceList {...props} evidence={evidence} />}
        </div>
      )}
    </li>
  );
}

function EvidenceList({
  evidence,
  inFull,
  turns,
  isPlayable,
  choose,
}: Props & { evidence: Evidence[]; inFull?: true }) {
  const [limit, setLimit] = useState(FIRST_EVIDENCE);
  const wordsAt = ({ note, turn = -1 }: Evidence) => note ?? (turns[turn]?.text && quote(turns[turn].text));
  return (
    <p class="evidence">
      {evidence.slice(0, limit).map((at, position) => (
        <button type="button" key={position} title={wordsAt(at)} onClick={() => choose(at)}>
          {isPlayable && "▸ "}
          {at.turn !== undefined && `turn ${at.turn}`}
          {at.card !== undefined && `card ${at.card}`}
          <time>
            {(at.turn ?? at.card) !== undefined && " · "}
            {clockTime(at.startMs)}
          </time>{" "}
          {inFull && <span class="quiet">{wordsAt(at)}</span>}
        </button>
      ))}
      {evidence.length > limit && (
        <button type="button" onClick={() => setLimit(Infinity)}>
          {evidence.length - limit} more
        </button>
      )}
    </p>
  );
}

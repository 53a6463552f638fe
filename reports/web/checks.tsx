import type { CheckResult, Evidence } from "../../rig/model/assessment.ts";
import type { Signal } from "../views/call-view.ts";
import { judgedLabel } from "../views/judged.ts";
import { clockTime } from "../views/phrases.ts";
import { Card, Icon, Tag } from "./parts.tsx";

export function Checks({
  checks,
  playable,
  choose,
}: {
  checks: CheckResult[];
  playable: boolean;
  choose(evidence: Evidence): void;
}) {
  return (
    <Card title="Checks" note="What was expected, and what happened">
      {checks.length === 0 && <p class="empty">No check was made on this call.</p>}
      <ul class="rows">
        {checks.map(({ requirement, expect, outcome, critical, feedback, cause, reason, evidence, judged }) => (
          <li key={requirement} class="check">
            <Icon mark={outcome} />
            <div>
              <h3>
                {expect} {critical && <Tag tone={outcome === "failed" ? "critical" : ""}>critical</Tag>}{" "}
                {feedback && <Tag>feedback</Tag>} {judged && <Tag tone="judged">{judgedLabel(judged)}</Tag>}
              </h3>
              <p class={outcome === "failed" ? "" : "quiet"}>{reason}</p>
              <p class="evidence">
                {evidence.map((at, position) => (
                  <button type="button" key={position} title={at.note} onClick={() => choose(at)}>
                    {playable && "▸ "}
                    {at.turn !== undefined && `turn ${at.turn} · `}
                    {clockTime(at.startMs)}
                  </button>
                ))}
                <small class="quiet">
                  {requirement}
                  {cause && ` · cause: ${cause}`}
                </small>
              </p>
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function Signalling({ signals }: { signals: Signal[] }) {
  if (signals.length === 0) return null;
  return (
    <Card title="Signalling" note="→ sent, ← received">
      <pre class="signals">
        {signals.map(
          ({ atMs, direction, summary }) =>
            `${clockTime(atMs).padStart(7)} ${direction === "sent" ? "→" : "←"} ${summary}\n`,
        )}
      </pre>
    </Card>
  );
}

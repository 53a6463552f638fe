import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import { count, list, quote } from "../../rig/model/wording.ts";
import type { Finding } from "../views/finding.ts";
import type { LowestRung } from "../views/lowest-rung.ts";
import { clockTime, type Mark } from "../views/phrases.ts";
import type { Problem } from "../views/problems.ts";
import type { RunView } from "../views/run-view.ts";
import { CallLink } from "./links.ts";
import { Card, Icon, Tag } from "./parts.tsx";
import { hrefOf } from "./use-route.ts";

const MARKS = { passed: "passed", undecided: "inconclusive", "not-run": "never-run" } as const;

export function Findings({ run: { problems, undecided, feedback, judged } }: { run: RunView }) {
  const callLink = useContext(CallLink);
  return (
    <>
      {problems.length > 0 && (
        <Card title="Failures" note={count(problems.length, "problem")}>
          {problems.map((problem) => (
            <ProblemRow key={problem.title} problem={problem} mark="failed" />
          ))}
        </Card>
      )}
      {undecided.length > 0 && (
        <Card title="Inconclusive calls and errors" note="Neither passed nor failed">
          {undecided.map((group) => (
            <FindingRow
              key={group.example.callId}
              finding={group}
              mark={group.verdict}
              tags={<Tag>cause: {group.cause}</Tag>}
            />
          ))}
        </Card>
      )}
      {feedback.length > 0 && (
        <Card title="Feedback" note="Changes no verdict">
          {feedback.map((problem) => (
            <ProblemRow key={problem.title} problem={problem} mark="unchecked" />
          ))}
        </Card>
      )}
      {judged.length > 0 && (
        <Card title="Sent to the judge" note="A model's opinion, not a rule's">
          <ul class="rows">
            {judged.map(({ requirement, expect, label, outcomes, callId }) => (
              <li key={`${requirement} ${label}`}>
                <a href={callLink(callId)}>{expect}</a> <Tag tone="judged">{label}</Tag>
                <p class="quiet">
                  {requirement}: {outcomes}
                </p>
              </li>
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}

export function ProblemRow({ problem, mark, ...more }: { problem: Problem; mark: Mark } & Partial<RowProps>) {
  const { critical, requirement, lowest, folded } = problem;
  const tags = (
    <>
      {critical && <Tag tone="critical">critical</Tag>}
      {more.tags}
      {requirement && <Tag>{requirement}</Tag>}
    </>
  );
  return (
    <FindingRow finding={problem} mark={mark} tags={tags} listPage={more.listPage}>
      {folded.length > 0 && <p class="quiet">With it failed {list(folded)}.</p>}
      {lowest.map((place) => (
        <Rungs key={place.rung} {...place} />
      ))}
      {more.children}
    </FindingRow>
  );
}

function Rungs({ rung, below, summary }: LowestRung) {
  return (
    <>
      <ol class="rungs" aria-hidden="true">
        {below.map((lower) => (
          <li key={lower.rung}>
            <Icon mark={MARKS[lower.state]} /> {lower.rung}
          </li>
        ))}
        <li class="failed">
          <Icon mark="failed" /> {rung}
        </li>
      </ol>
      <p>
        Lowest failing rung: <strong>{rung}</strong>. {summary}
      </p>
    </>
  );
}

interface RowProps {
  tags: ComponentChildren;
  children?: ComponentChildren;
  /** Where its calls are listed, if not on this page. */
  listPage?: string;
}

function FindingRow(props: { finding: Finding; mark: Mark } & RowProps) {
  const callLink = useContext(CallLink);
  const { title, scope, callIds, example } = props.finding;
  const { callId, label, turn, atMs, reason } = example;
  return (
    <article class="finding">
      <Icon mark={props.mark} />
      <div>
        <h3>
          {title} {props.tags}
        </h3>
        <p class="quiet">
          {scope}. {callIds.length > 1 && <a href={(props.listPage ?? "") + hrefOf({ problem: title })}>List them</a>}
        </p>
        {props.children}
      </div>
      <a class={`example ${props.mark}`} href={callLink(callId, turn?.index)}>
        <small>
          {label}
          {turn && ` · turn ${turn.index}, ${turn.speaker}`}
          {atMs !== undefined && ` · ${clockTime(atMs)}`}
        </small>
        {turn?.text && <span class="words">{quote(turn.text)}</span>}
        <span>{reason}</span>
        <span class="open">{turn ? "Open this turn" : "Open this call"} →</span>
      </a>
    </article>
  );
}

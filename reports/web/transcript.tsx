import { useEffect, useRef } from "preact/hooks";
import type { Evidence } from "../../rig/model/assessment.ts";
import { duration } from "../../rig/model/wording.ts";
import { type AttemptView, endingSentence, type Moment, type ToolView, type TurnView } from "../views/call-view.ts";
import { clockTime } from "../views/phrases.ts";
import { toolWords } from "../views/tool-words.ts";
import { Card, Icon, Tag } from "./parts.tsx";

interface Props {
  attempt: AttemptView;
  active?: TurnView;
  choose(evidence: Evidence): void;
}

export function Transcript({ attempt: { moments, ending, audio }, active, choose }: Props) {
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    list.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [active]);
  const row = (moment: Moment) => {
    if (moment.type === "turn") return <Turn turn={moment} active={moment === active} choose={choose} />;
    return moment.type === "tool" ? <Tool tool={moment} /> : <Note atMs={moment.startMs} text={moment.text} />;
  };
  return (
    <Card title="Transcript" note={audio ? "The agent's words as the caller heard them" : undefined}>
      <ol class="transcript" ref={list}>
        {moments.map((moment, position) => (
          <li key={position}>{row(moment)}</li>
        ))}
        <li>
          <Note atMs={ending.atMs} text={endingSentence(ending)} />
        </li>
      </ol>
    </Card>
  );
}

function Turn({ turn, active, choose }: { turn: TurnView; active: boolean; choose: Props["choose"] }) {
  const { index, speaker, startMs, endMs, text, intended, heardAs, verdict, notes, findings } = turn;
  return (
    <button
      type="button"
      class={`turn ${speaker} ${verdict}`}
      aria-current={active}
      onClick={() => choose({ startMs, endMs, turn: index })}
    >
      <time>{clockTime(startMs)}</time>
      <Icon mark={verdict} />
      <span>
        <small>
          <b>{speaker}</b> turn {index}
          {notes.map((note) => ` · ${note}`)}
        </small>
        <span class="said">{text || <i>no words</i>}</span>
        {intended && (
          <span class="quiet">
            <Tag>intended</Tag> {intended}
          </span>
        )}
        {heardAs !== undefined && (
          <span class="quiet">
            <Tag>the agent heard</Tag> {heardAs || <i>nothing</i>}
          </span>
        )}
        {findings.map(({ requirement, outcome, feedback, reason }) => (
          <span key={requirement} class={`why ${outcome}`}>
            <b>
              {requirement} {outcome}
              {feedback && " (feedback)"}:
            </b>{" "}
            {reason}
          </span>
        ))}
      </span>
    </button>
  );
}

function Tool({ tool: view }: { tool: ToolView }) {
  const { tool, startMs, endMs } = view;
  const [{ args, status, result }, whole] = [toolWords(view), toolWords(view, 2)];
  return (
    <div class="event">
      <time>{clockTime(startMs)}</time>
      <details>
        <summary>
          <code>
            <b>{tool}</b> {args} → {status} {result}
          </code>
        </summary>
        <pre>{`Request\n${whole.args}\nAnswer, ${status} after ${duration(endMs - startMs)}\n${whole.result}`}</pre>
      </details>
    </div>
  );
}

function Note({ atMs, text }: { atMs: number; text: string }) {
  return (
    <div class="event">
      <time>{clockTime(atMs)}</time>
      <span>{text}</span>
    </div>
  );
}

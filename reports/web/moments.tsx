// The rows of a transcript.
import { duration } from "../../rig/model/wording.ts";
import { sideOf } from "../views/attempt-parts.ts";
import type { NoteView, ToolView, TurnView } from "../views/call-view.ts";
import { clockTime } from "../views/phrases.ts";
import { toolWords } from "../views/tool-words.ts";
import { type Marked, markDifferences } from "../views/word-marks.ts";
import { Icon, Tag } from "./parts.tsx";
import { DisputeMark, FlagMark } from "./reviews.tsx";

interface Choosable {
  isActive: boolean;
  /** Tab stops at one turn of a transcript, and the arrows reach the rest. */
  isTabStop: boolean;
  onChoose(): void;
}

interface TurnProps extends Choosable {
  turn: TurnView;
  /** Its words, marked against those of another call and not against its own other account. */
  words?: Marked;
}

const choosable = ({ isActive, isTabStop, onChoose }: Choosable) => ({
  "aria-current": isActive,
  tabIndex: isTabStop ? 0 : -1,
  // Selecting some words with the mouse ends in a click too.
  onClick: ({ detail, currentTarget }: MouseEvent & { currentTarget: Element }) =>
    (detail > 0 && isSelecting(currentTarget)) || onChoose(),
});

export function Turn({ turn, words, ...props }: TurnProps) {
  const { index, speaker, role, startMs, text, intended, heardAs, verdict, notes, findings } = turn;
  const account = intended ?? heardAs;
  const [said, other] = account === undefined ? [[{ text, differs: false }]] : markDifferences(text, account);
  return (
    <button type="button" class={`turn ${sideOf(turn)} ${verdict}`} {...choosable(props)}>
      <time>{clockTime(startMs)}</time>
      <Icon mark={verdict} />
      <span>
        <small>
          <b>{role ?? speaker}</b> turn {index}
          {notes.map((note) => ` · ${note}`)} <FlagMark flagged={turn.flagged} />
        </small>
        <span class="said">{text ? <Words words={words ?? said} /> : <i>no words</i>}</span>
        {other && (
          <span class="account quiet">
            <Tag>{intended ? "intended" : `the ${role ? "copilot" : "agent"} heard`}</Tag>{" "}
            {account ? words ? account : <Words words={other} /> : <i>nothing</i>}
          </span>
        )}
        <Findings findings={findings} />
      </span>
    </button>
  );
}

export function Findings({ findings }: Pick<TurnView, "findings">) {
  return (
    <>
      {findings.map(({ requirement, outcome, feedback, reason, dispute }) => (
        <span key={requirement} class={`why ${outcome}`}>
          <b>
            {requirement} {outcome}
            {feedback && " (feedback)"}:
          </b>{" "}
          {reason} <DisputeMark state={dispute} />
        </span>
      ))}
    </>
  );
}

export function Phrase({ phrase: { startMs, said }, ...props }: Choosable & { phrase: NoteView }) {
  return (
    <button type="button" class="turn" {...choosable(props)}>
      <time>{clockTime(startMs)}</time>
      <Icon mark="unchecked" />
      <span class="said">{said}</span>
    </button>
  );
}

function isSelecting(within: Element): boolean {
  const selection = getSelection();
  return selection?.isCollapsed === false && within.contains(selection.focusNode);
}

function Words({ words }: { words: Marked }) {
  return <>{words.map(({ text, differs }, at) => (differs ? <mark key={at}>{text}</mark> : text))}</>;
}

export function Tool({ tool: view, differs }: { tool: ToolView; differs?: boolean }) {
  const { tool, startMs, endMs } = view;
  const [{ args, status, result }, whole] = [toolWords(view), toolWords(view, 2)];
  return (
    <div class="event">
      <time>{clockTime(startMs)}</time>
      <details>
        <summary>
          <code>
            <b>{differs ? <mark>{tool}</mark> : tool}</b> {args} → {status} {result}
          </code>
        </summary>
        <pre>{`Request\n${whole.args}\nAnswer, ${status} after ${duration(endMs - startMs)}\n${whole.result}`}</pre>
      </details>
    </div>
  );
}

export function Note({ atMs, text }: { atMs: number; text: string }) {
  return (
    <div class="event">
      <time>{clockTime(atMs)}</time>
      <span>{text}</span>
    </div>
  );
}

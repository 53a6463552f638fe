// Two calls, turn by turn.
import { useMemo, useState } from "preact/hooks";
import { count } from "../../../../rig/model/wording.ts";
import type { ApiCall } from "../../../api/call.ts";
import type { CallPageView } from "../../../views/call-page.ts";
import type { AttemptView } from "../../../views/call-view.ts";
import { callPath } from "../../../views/desk-paths.ts";
import { type Pair, sideBySide } from "../../../views/side-by-side.ts";
import { CallTags, Outcome } from "../../call-head.tsx";
import { Deck } from "../../deck.tsx";
import { KeyList } from "../../key-list.tsx";
import { Address } from "../../parts.tsx";
import { useFollowing } from "../../use-following.ts";
import { leaveSpaceFree, useKeys } from "../../use-keys.ts";
import { type Listening, useListening } from "../../use-listening.ts";
import { usePlayerState } from "../../use-player.ts";
import { Failure, Loaded, useApi } from "../api.tsx";
import { CheckPairs, PairRow } from "./pairs.tsx";
import { RunLink } from "./partners.tsx";
import { useRecording } from "./use-recording.ts";

interface Shown {
  view: CallPageView;
  attempt: AttemptView;
}

const KEYS = {
  "Play the previous, next turn": "↑ ↓",
  "Play this turn in the other call": "s",
  "Play the next difference": "f",
  "Stand it beside the next call offered": "b",
  "Go back to this call alone": "Esc",
};

export function Beside({ id, left, turn }: { id: string; left: Shown; turn?: string }) {
  return (
    <Loaded asked={useApi<ApiCall>(`/calls/${encodeURIComponent(id)}`)}>
      {({ view }) => {
        const attempt = view.call.attempts.at(-1);
        if (!attempt) return <Failure message={`Call ${id} left no record to stand beside this one.`} />;
        return <Both left={left} right={{ view, attempt }} turn={turn ? Number(turn) : undefined} />;
      }}
    </Loaded>
  );
}

function Both({ left, right, turn }: { left: Shown; right: Shown; turn?: number }) {
  const first = useListening(left.attempt, useRecording(left.view.call.id, left.attempt), turn);
  const second = useListening(right.attempt, useRecording(right.view.call.id, right.attempt));
  /** The call that was last touched has the keys. */
  const [side, setSide] = useState(0);
  const [onlyDifferences, setOnlyDifferences] = useState(false);
  const pairs = useMemo(() => sideBySide(left.attempt, right.attempt), []);
  const differing = pairs.filter(({ differences }) => differences.length > 0);
  const listed = onlyDifferences ? differing : pairs;
  const { active } = side === 0 ? first : second;
  const at = active ? pairs.findIndex(({ steps }) => steps[side]?.turn === active) : -1;

  /** On the other side if this one has no such turn. */
  const play = (pair: Pair | undefined, wanted = side) => {
    if (!pair) return;
    const chosen = pair.steps[wanted] ? wanted : 1 - wanted;
    setSide(chosen);
    (chosen === 0 ? second : first).player.pause();
    (chosen === 0 ? first : second).chooseTurn(pair.steps[chosen]?.turn);
  };
  const after = (among: Pair[]) => pairs.slice(at + 1).find((pair) => among.includes(pair));
  const nextDifference = () => play(after(differing) ?? differing[0]);
  useKeys({
    ArrowDown: () => play(after(listed)),
    ArrowUp: () => play(pairs.slice(0, Math.max(1, at)).findLast((pair) => listed.includes(pair))),
    s: () => play(pairs[Math.max(0, at)], 1 - side),
    f: nextDifference,
  });
  const jumps =
    usePlayerState(first.player, (state) => state.jumps) + usePlayerState(second.player, (state) => state.jumps);
  const { list, onScroll } = useFollowing<HTMLDivElement>(active, jumps);

  return (
    <>
      <h1 class="unseen">
        {left.view.call.label} beside {right.view.call.label}
      </h1>
      <div class="halves">
        <Half {...left} name="Left" other={right} listening={first} hasKeys={side === 0} onTouch={() => setSide(0)} />
        <Half {...right} name="Right" other={left} listening={second} hasKeys={side === 1} onTouch={() => setSide(1)} />
      </div>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: it only follows a click on a control. */}
      <section class="card transcript pairs" aria-label="Turn by turn" onClick={leaveSpaceFree}>
        <header>
          <h2>Turn by turn</h2>
          <span class="quiet">
            {differing.length} of {count(pairs.length, "turn")} {differing.length === 1 ? "differs" : "differ"}
          </span>
          <label class="end">
            <input type="checkbox" checked={onlyDifferences} onChange={() => setOnlyDifferences(!onlyDifferences)} />{" "}
            Only differences
          </label>
          <button type="button" disabled={differing.length === 0} onClick={nextDifference}>
            Next difference
          </button>
          <KeyList keys={KEYS} />
        </header>
        <div ref={list} onScroll={onScroll}>
          <CheckPairs left={left.attempt} right={right.attempt} />
          <ol>
            {listed.map((pair, position) => (
              <PairRow
                key={pair.steps.map((step) => step?.turn.index).join()}
                {...{ pair, play }}
                activeSide={pair === pairs[at] ? side : undefined}
                isTabStop={pair === pairs[at] || position === 0}
              />
            ))}
          </ol>
        </div>
      </section>
    </>
  );
}

interface HalfProps extends Shown {
  name: string;
  other: Shown;
  listening: Listening;
  hasKeys: boolean;
  onTouch(): void;
}

function Half({ view: { call, run }, attempt, name, other, listening, hasKeys, onTouch }: HalfProps) {
  const role = run.id !== other.view.run.id && other.view.partners.find(({ id }) => id === call.id)?.name;
  return (
    <section class="half" aria-label={`${name} call`} data-keys={hasKeys} onPointerDown={onTouch} onFocusIn={onTouch}>
      <div class="call-head">
        <h2>
          {role && <span class="role">{role} </span>}
          <a href={callPath(call.id)}>{call.key.scenario}</a> <CallTags call={call} attempt={attempt} />
        </h2>
        <p class="called end">
          <RunLink run={run} />
        </p>
        <p class="called about">
          <b>
            {run.agent.name} {run.agent.version}
          </b>{" "}
          {!attempt.isImported && <Address {...call.channel} />}
          {call.attempts.length > 1 && ` · attempt ${attempt.attempt}`}
        </p>
      </div>
      <Outcome call={call} attempt={attempt} />
      <Deck name={`${name} recording`} {...{ listening, hasKeys }} />
    </section>
  );
}

import { useEffect, useMemo, useState } from "preact/hooks";
import type { Moment } from "../views/call-view.ts";
import { endingSentence } from "../views/telephony-moments.ts";
import { Due, Suggestion } from "./copilot.tsx";
import { Note, Phrase, Tool, Turn } from "./moments.tsx";
import { useFollowing } from "./use-following.ts";
import { leaveSpaceFree } from "./use-keys.ts";
import type { Listening } from "./use-listening.ts";
import { usePlayerState } from "./use-player.ts";

const MANY_ROWS = 60;
/** A long call opens with only this many rows on each side of the current one. */
const NEAR_ROWS = 20;
const [FILL_AFTER_MS, FILL_EVERY_MS] = [500, 100];

/** How many rows are drawn from the top. The rest follow a batch at a time, so that the sound never waits for them. */
function useRowsDrawn(total: number): number {
  const [drawn, setDrawn] = useState(total > MANY_ROWS ? 0 : total);
  useEffect(() => {
    const timer =
      drawn < total ? setTimeout(() => setDrawn(drawn + MANY_ROWS), drawn ? FILL_EVERY_MS : FILL_AFTER_MS) : 0;
    return () => clearTimeout(timer);
  }, [drawn, total]);
  return drawn;
}

export function Transcript({ listening }: { listening: Listening }) {
  const { attempt, player, turns, active, phrases, activePhrase, choose, chooseTurn } = listening;
  const current = active ?? activePhrase;
  const { moments, ending, isText, isImported } = attempt;
  const jumps = usePlayerState(player, (state) => state.jumps);
  const { list, isFollowing, resume, onScroll } = useFollowing<HTMLOListElement>(current, jumps);
  const drawn = useRowsDrawn(moments.length);
  const at = current ? moments.indexOf(current) : 0;
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: it only follows a click on a control.
    <section class="card transcript" aria-label="Transcript" onClick={leaveSpaceFree}>
      <header>
        <h2>Transcript</h2>
        {!isText && !isImported && !attempt.workspace && turns.length > 0 && (
          <span class="quiet">The agent's words as the caller heard them</span>
        )}
        {current && !isFollowing && (
          <button type="button" class="end" onClick={resume}>
            Back to {active ? `turn ${active.index}` : "the playhead"}
          </button>
        )}
      </header>
      <ol class={moments.length > MANY_ROWS ? "long" : undefined} ref={list} onScroll={onScroll}>
        {moments.map((moment, position) =>
          position >= drawn && Math.abs(position - at) > NEAR_ROWS ? (
            <li key={`${position} to come`} />
          ) : (
            <Row
              key={position}
              {...{ moment, choose, chooseTurn }}
              isActive={moment === current}
              isTabStop={moment === (current ?? turns[0] ?? phrases[0])}
            />
          ),
        )}
        <li>
          <Note atMs={ending.atMs} text={endingSentence(ending)} />
        </li>
      </ol>
    </section>
  );
}

interface RowProps extends Pick<Listening, "choose" | "chooseTurn"> {
  moment: Moment;
  isActive: boolean;
  isTabStop: boolean;
}

/** Of several hundred, only the two that the playhead passes between are drawn again. */
function Row({ moment, isActive, isTabStop, choose, chooseTurn }: RowProps) {
  return useMemo(
    () => (
      <li>
        {moment.type === "turn" && (
          <Turn turn={moment} {...{ isActive, isTabStop }} onChoose={() => chooseTurn(moment)} />
        )}
        {moment.type === "card" && <Suggestion card={moment} />}
        {moment.type === "window" && <Due window={moment} />}
        {moment.type === "tool" && <Tool tool={moment} />}
        {moment.type === "note" &&
          (moment.said ? (
            <Phrase phrase={moment} {...{ isActive, isTabStop }} onChoose={() => choose(moment)} />
          ) : (
            <Note atMs={moment.startMs} text={moment.text} />
          ))}
      </li>
    ),
    [moment, isActive, isTabStop],
  );
}

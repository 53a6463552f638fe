import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Evidence } from "../../rig/model/assessment.ts";
import type { AttemptView, TurnView } from "../views/call-view.ts";
import type { Waveform } from "../views/page-data.ts";
import { clockTime } from "../views/phrases.ts";
import { describeHealth } from "../views/turn-notes.ts";
import { Checks, Signalling } from "./checks.tsx";
import { Network } from "./network.tsx";
import { SipLadder } from "./sip-ladder.tsx";
import type { Sound } from "./sound.ts";
import { Timeline } from "./timeline.tsx";
import { Transcript } from "./transcript.tsx";
import { useKeys } from "./use-keys.ts";
import { type Player, usePlayer } from "./use-player.ts";

interface Props {
  attempt: AttemptView;
  waveform?: Waveform;
  /** Absent when there is no audio to play. */
  load?: () => Promise<Sound>;
  pcapId: string;
  /** What can be done about the call. It stands above the checks. */
  actions?: ComponentChildren;
  turn?: number;
  onTurn(turn: number | undefined): void;
  onPastLastFailure(): void;
}

/** Evidence of an instant, such as a tool request, is played with this much on either side. */
const AROUND_INSTANT_MS = 1000;
const SKIP_MS = 5000;

export function AttemptPanel({ attempt, waveform, load, pcapId, actions, turn, onTurn, onPastLastFailure }: Props) {
  const turns = attempt.moments.filter((moment) => moment.type === "turn");
  const lengthMs = waveform?.lengthMs ?? Math.max(1, attempt.ending.atMs, ...turns.map(({ endMs }) => endMs));
  const player = usePlayer(load, lengthMs);
  const chosenHere = useRef<number | undefined>(undefined);

  // A link moves the playhead to its turn. Browsers allow no sound until a click or a key.
  useLayoutEffect(() => {
    const linked = turn === undefined || turn === chosenHere.current ? undefined : turns[turn];
    if (linked) player.seek(linked.startMs);
    chosenHere.current = turn;
  }, [turn]);

  const choose = ({ startMs, endMs, turn: index }: Evidence) => {
    const aroundMs = endMs > startMs || !load ? 0 : AROUND_INSTANT_MS;
    chosenHere.current = index;
    onTurn(index);
    player.play({ startMs: startMs - aroundMs, endMs: endMs + aroundMs });
  };
  const chooseTurn = (chosen?: TurnView) => chosen && choose({ ...chosen, turn: chosen.index });
  const sounding = turns.findLast(({ startMs }) => startMs <= player.positionMs);
  const selected = turn === undefined ? undefined : turns[turn];
  const inSelected = selected && selected.startMs <= player.positionMs && player.positionMs <= selected.endMs;
  const active = inSelected || !waveform ? selected : player.positionMs > 0 ? sounding : undefined;

  const failures = attempt.checks
    .filter(({ outcome }) => outcome === "failed")
    .flatMap(({ evidence }) => evidence.slice(0, 1));
  const visited = useRef(0);
  const nextFailure = () => {
    const next = failures.toSorted((a, b) => a.startMs - b.startMs)[visited.current++];
    if (next) return choose(next);
    visited.current = 0;
    onPastLastFailure();
  };
  useKeys({
    " ": player.toggle,
    ArrowDown: () => chooseTurn(turns[(active?.index ?? -1) + 1]),
    ArrowUp: () => chooseTurn(turns[(active?.index ?? 1) - 1]),
    ArrowLeft: () => player.seek(player.positionMs - SKIP_MS),
    ArrowRight: () => player.seek(player.positionMs + SKIP_MS),
    f: nextFailure,
  });

  return (
    <>
      {attempt.audio && (
        <section class="card player" aria-label="Recording">
          <Controls
            player={player}
            lengthMs={lengthMs}
            tracks={waveform?.embedded?.tracks ?? 0}
            onNextFailure={nextFailure}
          />
          <Timeline {...{ attempt, waveform, lengthMs, player, active, choose }} />
          {attempt.line && <p class="quiet line-words">The line: {attempt.line}.</p>}
          {(!load || player.error) && (
            <p class="notice">
              {whyNoSound(waveform, player.error)} Its recording was stored at <code>{attempt.audio.recording}</code>
            </p>
          )}
        </section>
      )}
      <div class="columns">
        <div>
          <Transcript attempt={attempt} active={active} choose={choose} />
          {attempt.network && attempt.network.sip.length > 0 && <SipLadder network={attempt.network} />}
        </div>
        <div>
          {actions}
          <Checks checks={attempt.checks} choose={choose} playable={load !== undefined} />
          {attempt.network && <Network network={attempt.network} pcapId={pcapId} />}
          <Signalling signals={attempt.signals} />
          <p class="quiet aside">
            Call seed {attempt.seed}, derived from the run’s.{attempt.audio && ` ${describeHealth(attempt.health)}`}
          </p>
        </div>
      </div>
    </>
  );
}

function whyNoSound(waveform: Waveform | undefined, error: string | undefined): string {
  if (error) return `This browser could not play the call (${error}).`;
  return waveform
    ? "This call's audio did not fit in the report."
    : "This call's audio could not be read when the report was made.";
}

function Controls({
  player,
  lengthMs,
  tracks,
  onNextFailure,
}: {
  player: Player;
  lengthMs: number;
  tracks: number;
  onNextFailure(): void;
}) {
  return (
    <div class="controls">
      <button
        type="button"
        class="play"
        disabled={tracks === 0}
        onClick={player.toggle}
        aria-label={player.playing ? "Pause" : "Play"}
      >
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <path d={player.playing ? "M4 3h3v10H4zm5 0h3v10H9z" : "M5 2.5v11L13.5 8z"} />
        </svg>
      </button>
      <time>
        <b role="timer">{clockTime(player.positionMs)}</b> <span class="quiet">/ {clockTime(lengthMs)}</span>
      </time>
      <button type="button" onClick={onNextFailure}>
        Next failure
      </button>
      {tracks > 2 && (
        <label>
          <input
            type="checkbox"
            checked={player.asSent}
            onChange={(event) => player.setAsSent(event.currentTarget.checked)}
          />{" "}
          Hear the caller as the agent did
        </label>
      )}
      <small class="keys quiet end">
        <kbd>space</kbd> play <kbd>↑</kbd>
        <kbd class="paired">↓</kbd> turn <kbd>←</kbd>
        <kbd class="paired">→</kbd> 5 s <kbd>f</kbd> failure <kbd>n</kbd>
        <kbd class="paired">p</kbd> call
      </small>
    </div>
  );
}

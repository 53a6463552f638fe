import type { ComponentChildren } from "preact";
import { clockTime } from "../views/phrases.ts";
import type { Player } from "./player.ts";
import { Timeline } from "./timeline.tsx";
import { leaveSpaceFree, useKeys } from "./use-keys.ts";
import type { Listening } from "./use-listening.ts";
import { usePlayerState } from "./use-player.ts";
import { useViewport } from "./use-viewport.ts";

interface Props {
  listening: Listening;
  name?: string;
  /** Of two decks on a page, one has the keys. */
  hasKeys?: boolean;
  /** Further controls. */
  children?: ComponentChildren;
}

const SPEEDS = [0.5, 0.75, 1, 1.25, 1.5, 2];
const SKIP_MS = 5000;

/** An attempt's controls and timeline. One whose audio is gone keeps the timeline. */
export function Deck({ listening, name = "Recording", hasKeys = true, children }: Props) {
  const { attempt, recording, player, lengthMs } = listening;
  const viewport = useViewport(player, lengthMs);
  const error = usePlayerState(player, (state) => state.error);
  const speed = usePlayerState(player, (state) => state.speed);
  const asSent = usePlayerState(player, (state) => state.asSent);
  const hasTimeline = Boolean(attempt.audio) || (attempt.times === "spans" && listening.turns.length > 0);
  const changeSpeed = (by: number) => player.setSpeed(SPEEDS[SPEEDS.indexOf(speed) + by] ?? speed);
  const keys = {
    " ": () => player.toggle(),
    ArrowLeft: () => player.seek(player.state.positionMs - SKIP_MS),
    ArrowRight: () => player.seek(player.state.positionMs + SKIP_MS),
    "<": () => changeSpeed(-1),
    ">": () => changeSpeed(1),
    1: () => attempt.isMono || player.toggleMute("caller"),
    2: () => attempt.isMono || player.toggleMute("agent"),
    h: () => recording.hasSent && player.setAsSent(!player.state.asSent),
    "+": () => viewport.zoom(2),
    "=": () => viewport.zoom(2),
    "-": () => viewport.zoom(0.5),
    0: () => viewport.zoom(0),
  };
  useKeys(hasKeys && hasTimeline ? keys : {});

  const trouble = attempt.removal ?? recording.trouble ?? (error && `The call could not be played (${error}).`);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: it only follows a click on a control.
    <section class="card player" aria-label={name} onClick={leaveSpaceFree}>
      <div class="controls">
        {hasTimeline && (attempt.audio || attempt.removal) ? (
          <Transport player={player} lengthMs={lengthMs} isPlayable={Boolean(recording.source)} />
        ) : (
          <span class="quiet">{!trouble && whyNoAudio(listening)}</span>
        )}
        {recording.source && (
          <span class="joined">
            <button type="button" aria-label="Slower" disabled={speed === SPEEDS[0]} onClick={keys["<"]}>
              ‹
            </button>
            <output aria-label="Speed">{speed}×</output>
            <button type="button" aria-label="Faster" disabled={speed === SPEEDS.at(-1)} onClick={keys[">"]}>
              ›
            </button>
          </span>
        )}
        {hasTimeline && (
          <span class="joined">
            <button type="button" aria-label="Zoom out" disabled={!viewport.isZoomed} onClick={keys["-"]}>
              −
            </button>
            <button type="button" title="Show the whole call" disabled={!viewport.isZoomed} onClick={keys[0]}>
              Fit
            </button>
            <button type="button" aria-label="Zoom in" disabled={!viewport.canZoomIn} onClick={keys["+"]}>
              +
            </button>
          </span>
        )}
        {recording.source && recording.hasSent && (
          <label title={attempt.line && `The line: ${attempt.line}.`}>
            <input type="checkbox" checked={asSent} onChange={keys.h} /> Hear the caller as the agent did
          </label>
        )}
        {children && <span class="more end">{children}</span>}
      </div>
      {hasTimeline && <Timeline listening={listening} viewport={viewport} />}
      {trouble && (
        <p class="notice" role="status">
          {trouble}
        </p>
      )}
    </section>
  );
}

function whyNoAudio({ attempt, turns }: Listening): string {
  if (turns.length === 0) return "Nothing was said or recorded in this attempt.";
  if (attempt.isText && attempt.isImported) return "This is a transcript, so there is nothing to hear.";
  return attempt.isText ? "This call was in text, so there is nothing to hear." : "This attempt left no recording.";
}

function Transport({ player, lengthMs, isPlayable }: { player: Player; lengthMs: number; isPlayable: boolean }) {
  const playing = usePlayerState(player, (state) => state.playing);
  const time = usePlayerState(player, (state) => clockTime(state.positionMs));
  return (
    <>
      <button
        type="button"
        class="play"
        disabled={!isPlayable}
        onClick={() => player.toggle()}
        aria-label={playing ? "Pause" : "Play"}
      >
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <path d={playing ? "M4 3h3v10H4zm5 0h3v10H9z" : "M5 2.5v11L13.5 8z"} />
        </svg>
      </button>
      <time>
        <b role="timer">{time}</b> <span class="quiet">/ {clockTime(lengthMs)}</span>
      </time>
    </>
  );
}

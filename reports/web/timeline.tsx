import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { clockTime } from "../views/phrases.ts";
import { lanesOf } from "./lanes.tsx";
import type { Side } from "./mixer.ts";
import type { Player } from "./player.ts";
import type { Listening } from "./use-listening.ts";
import { usePlayerState } from "./use-player.ts";
import type { Viewport } from "./use-viewport.ts";
import { placeOn, Wave } from "./wave.tsx";

interface Props {
  listening: Listening;
  viewport: Viewport;
}

/** This much turning of the wheel doubles the zoom. */
const WHEEL_PX = 150;

const shareAcross = (element: Element, { clientX }: MouseEvent) => {
  const { left, width } = element.getBoundingClientRect();
  return (clientX - left) / width;
};

/** Both sides' sound, with turns, reply gaps, overlaps, injections, tool requests and failures on one clock. */
export function Timeline({ listening, viewport }: Props) {
  const { player, lengthMs, recording } = listening;
  const asSent = usePlayerState(player, (state) => state.asSent);
  const muted = usePlayerState(player, (state) => state.muted);
  const lanes = lanesOf(listening, viewport, asSent);
  return (
    <div
      class="timeline"
      data-has-sound={Boolean(listening.attempt.audio)}
      data-copilot={Boolean(listening.attempt.workspace)}
    >
      <div>
        {lanes.map(({ name, kind }, at) => (
          <div key={name || at} class={`lane-name ${kind}`}>
            {recording.source && (kind === "caller" || kind === "agent") ? (
              <Mute name={name} side={kind} isMuted={muted[kind]} player={player} />
            ) : (
              name
            )}
          </div>
        ))}
      </div>
      <div
        class="scroller"
        ref={viewport.scroller}
        onScroll={viewport.onScroll}
        onWheel={(event) => {
          // A pinch on a trackpad comes as this too.
          if (!event.ctrlKey && !event.metaKey) return;
          event.preventDefault();
          viewport.zoom(2 ** (-event.deltaY / WHEEL_PX), shareAcross(event.currentTarget, event));
        }}
      >
        <div class="lanes" style={{ width: `${(100 * lengthMs) / viewport.shownMs}%` }}>
          <Playhead player={player} lengthMs={lengthMs} />
          {lanes.map(({ name, kind, marks }, at) => (
            <div key={name || at} class={`lane ${kind}`} data-muted={muted[kind as Side]}>
              {marks}
            </div>
          ))}
        </div>
      </div>
      {viewport.isZoomed && <WholeCall listening={listening} viewport={viewport} />}
    </div>
  );
}

function Mute({ name, side, isMuted, player }: { name: string; side: Side; isMuted: boolean; player: Player }) {
  const label = `Mute the ${name}`;
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      aria-pressed={isMuted}
      onClick={() => player.toggleMute(side)}
    >
      {name}
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={`M2 6h2.5L8 3v10l-3.5-3H2z${isMuted ? "M11 6l4 4m0-4-4 4" : "M10.5 6q1.5 2 0 4m2-6q3 4 0 8"}`} />
      </svg>
    </button>
  );
}

/** With the clock, it is all that is drawn again for each frame. */
function Playhead({ player, lengthMs }: { player: Player; lengthMs: number }) {
  const positionMs = usePlayerState(player, (state) => state.positionMs);
  const [pointedMs, setPointedMs] = useState<number>();
  const at = (ms: number) => ({ left: `${(100 * ms) / lengthMs}%` });
  return (
    <>
      <input
        type="range"
        aria-label="Position"
        aria-valuetext={clockTime(positionMs)}
        min={0}
        max={Math.ceil(lengthMs)}
        value={Math.round(positionMs)}
        onInput={(event) => player.seek(event.currentTarget.valueAsNumber)}
        onMouseMove={(event) => setPointedMs(lengthMs * shareAcross(event.currentTarget, event))}
        onMouseLeave={() => setPointedMs(undefined)}
      />
      <div class="playhead" style={at(positionMs)} />
      {pointedMs !== undefined && (
        <div class="pointed" style={at(pointedMs)}>
          <time>{clockTime(pointedMs)}</time>
        </div>
      )}
    </>
  );
}

/** The whole call in small, with its failures. Dragging it moves the view, which the keys move with the playhead. */
function WholeCall({ listening: { attempt, recording, lengthMs, flags }, viewport }: Props) {
  const { scroller, shownMs, pxPerMs, startMs, bring } = viewport;
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = scroller.current;
    const move = () =>
      Object.assign(frame.current?.style ?? {}, placeOn(lengthMs, { startMs: startMs(), endMs: startMs() + shownMs }));
    move();
    element?.addEventListener("scroll", move);
    return () => element?.removeEventListener("scroll", move);
  });
  const drag = (event: PointerEvent & { currentTarget: Element }) => {
    if (event.buttons !== 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    bring(lengthMs * shareAcross(event.currentTarget, event), 0.5);
  };
  const { outline } = recording;
  const whole = { startMs: 0, endMs: lengthMs, widthPx: Math.round(shownMs * pxPerMs) };
  return (
    <div class="whole-call" data-mono={attempt.isMono} aria-hidden="true" onPointerDown={drag} onPointerMove={drag}>
      <div class="caller">{outline && <Wave outline={outline} track="caller" {...whole} />}</div>
      <div class="agent">{outline && <Wave outline={outline} track="heard" {...whole} />}</div>
      {flags.map((flag, at) => (
        <span key={at} class={flag.outcome} style={placeOn(lengthMs, flag)} />
      ))}
      <div class="in-view" ref={frame} />
    </div>
  );
}

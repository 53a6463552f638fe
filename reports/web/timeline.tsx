import { useMemo } from "preact/hooks";
import type { Evidence } from "../../rig/model/assessment.ts";
import type { Span } from "../../rig/model/call.ts";
import { duration } from "../../rig/model/wording.ts";
import type { AttemptView, TurnView } from "../views/call-view.ts";
import type { Waveform } from "../views/page-data.ts";
import { clockTime, SYMBOLS } from "../views/phrases.ts";
import { toolWords } from "../views/tool-words.ts";
import { Icon } from "./parts.tsx";
import { bytesOf } from "./sound.ts";
import type { Player } from "./use-player.ts";

interface Props {
  attempt: AttemptView;
  waveform?: Waveform;
  lengthMs: number;
  player: Player;
  active?: TurnView;
  choose(evidence: Evidence): void;
}

const TICK_STEPS_MS = [1000, 2000, 5000, 10_000, 15_000, 30_000, 60_000, 300_000];
const MAX_TICKS = 8;

/** Both sides' sound, with turns, reply gaps, tool requests and failures on one clock. */
export function Timeline({ attempt, waveform, lengthMs, player, active, choose }: Props) {
  const percent = (ms: number) => Math.max(0, Math.min(100, (100 * ms) / lengthMs));
  const place = ({ startMs, endMs }: Span) => ({
    left: `${percent(startMs)}%`,
    width: `${percent(endMs) - percent(startMs)}%`,
  });
  const turns = attempt.moments.filter((moment) => moment.type === "turn");
  const tools = attempt.moments.filter((moment) => moment.type === "tool");
  const open = attempt.checks.filter(({ outcome }) => outcome === "failed" || outcome === "inconclusive");
  const stepMs = TICK_STEPS_MS.find((step) => lengthMs / step <= MAX_TICKS) ?? lengthMs / MAX_TICKS;
  const ticks = Array.from({ length: Math.ceil((0.96 * lengthMs) / stepMs) }, (_, index) => index * stepMs);

  const lane = (speaker: TurnView["speaker"], peaks?: string) => (
    <div class={`lane ${speaker}`} data-name={speaker}>
      {peaks && <Wave peaks={peaks} />}
      {turns
        .filter((turn) => turn.speaker === speaker)
        .map((turn) => (
          <button
            type="button"
            key={turn.index}
            tabIndex={-1}
            class={`span ${turn.verdict}`}
            aria-current={turn === active}
            style={place(turn)}
            title={`Turn ${turn.index}: ${turn.text}`}
            onClick={() => choose({ ...turn, turn: turn.index })}
          >
            {turn.index} {turn.verdict !== "unchecked" && SYMBOLS[turn.verdict]}
          </button>
        ))}
    </div>
  );

  return (
    <div class="timeline">
      <input
        type="range"
        aria-label="Position"
        aria-valuetext={clockTime(player.positionMs)}
        min={0}
        max={lengthMs}
        value={player.positionMs}
        onInput={(event) => player.seek(event.currentTarget.valueAsNumber)}
      />
      <div class="lane ruler">
        {ticks.map((ms) => (
          <span key={ms} style={{ left: `${percent(ms)}%` }}>
            {clockTime(ms).slice(0, -2)}
          </span>
        ))}
      </div>
      {lane("caller", (player.asSent && waveform?.sent) || waveform?.caller)}
      <div class="lane gaps" data-name="reply">
        {turns.map(
          ({ index, startMs, replyMs = 0 }) =>
            replyMs > 0 && (
              <span key={index} style={place({ startMs: startMs - replyMs, endMs: startMs })}>
                <i>{duration(replyMs)}</i>
              </span>
            ),
        )}
      </div>
      {lane("agent", waveform?.heard)}
      {tools.length > 0 && (
        <div class="lane marks" data-name="tools">
          {tools.map((tool, index) => (
            <button
              type="button"
              key={`${tool.startMs} ${tool.tool}`}
              tabIndex={-1}
              class="tool"
              style={place({ startMs: tool.startMs, endMs: tools[index + 1]?.startMs ?? lengthMs })}
              title={`${tool.tool}: ${toolWords(tool).status}`}
              onClick={() => choose(tool)}
            >
              {tool.tool}
            </button>
          ))}
        </div>
      )}
      {attempt.phoneMarks.length > 0 && (
        <div class="lane marks" data-name="phone">
          {attempt.phoneMarks.map((mark) => (
            <button
              type="button"
              key={`${mark.startMs} ${mark.label}`}
              tabIndex={-1}
              class="phone"
              style={place(mark)}
              title={mark.title}
              onClick={() => choose(mark)}
            >
              {mark.label}
            </button>
          ))}
        </div>
      )}
      {attempt.health.stalls.length > 0 && (
        <div class="lane stalls" data-name="stalls">
          {attempt.health.stalls.map((stall) => (
            <span key={stall.startMs} class="stall" style={place(stall)} title="The rig itself ran late here" />
          ))}
        </div>
      )}
      {open.length > 0 && (
        <div class="lane marks" data-name="checks">
          {open.flatMap(({ requirement, outcome, reason, evidence }) =>
            evidence.slice(0, 1).map((at) => (
              <button
                type="button"
                key={requirement}
                tabIndex={-1}
                class={`flag ${outcome}`}
                style={place(at)}
                title={`${requirement}: ${reason}`}
                onClick={() => choose(at)}
              >
                <Icon mark={outcome} /> <span>{requirement}</span>
              </button>
            )),
          )}
        </div>
      )}
      <div class="playhead" style={{ left: `${percent(player.positionMs)}%` }} />
    </div>
  );
}

function Wave({ peaks }: { peaks: string }) {
  const { width, outline } = useMemo(() => {
    const levels = [...bytesOf(peaks)].map((level) => Math.max(level, 3));
    const edge = (sign: number) => levels.map((level, at) => `${at + 0.5},${sign * level}`);
    return { width: levels.length, outline: [...edge(-1), ...edge(1).reverse()].join(" ") };
  }, [peaks]);
  return (
    <svg class="wave" viewBox={`0 -255 ${width} 510`} preserveAspectRatio="none" aria-hidden="true">
      <polygon points={outline} />
    </svg>
  );
}

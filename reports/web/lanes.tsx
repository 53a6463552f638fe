import type { ComponentChildren } from "preact";
import type { Evidence } from "../../rig/model/assessment.ts";
import type { Span } from "../../rig/model/call.ts";
import { duration } from "../../rig/model/wording.ts";
import { isInstant, sideOf } from "../views/attempt-parts.ts";
import { clockTime, SYMBOLS } from "../views/phrases.ts";
import { joinCrowded, type LaneMark } from "../views/timeline-marks.ts";
import { toolWords } from "../views/tool-words.ts";
import { copilotLanes } from "./copilot.tsx";
import type { Side } from "./mixer.ts";
import { Icon } from "./parts.tsx";
import type { Listening } from "./use-listening.ts";
import type { Viewport } from "./use-viewport.ts";
import { placeOn, Wave } from "./wave.tsx";

export interface Lane {
  name: string;
  kind: Side | "both" | "ruler" | "gaps" | "marks" | "bars" | "stalls";
  marks: ComponentChildren;
}

const TICK_STEPS_MS = [100, 200, 500, 1000, 2000, 5000, 10_000, 15_000, 30_000, 60_000, 120_000, 300_000, 600_000];
const MIN_TICK_PX = 70;
const LABEL_PX = 52;
/** Marks closer than this would hide each other. */
const CROWDED_PX = 4;

/** The timeline's rows, each with the marks that are near the view. A row with none in the whole call is left out. */
export function lanesOf(listening: Listening, { drawn, pxPerMs }: Viewport, asSent: boolean): Lane[] {
  const { attempt, recording, lengthMs, turns, flags, active, phrases, activePhrase, choose, chooseTurn } = listening;
  const place = (span: Span) => placeOn(lengthMs, span);
  const isNear = ({ startMs, endMs }: Span) => endMs >= drawn.startMs && startMs <= drawn.endMs;

  const stepMs = TICK_STEPS_MS.find((step) => step * pxPerMs >= MIN_TICK_PX) ?? Math.ceil(MIN_TICK_PX / pxPerMs);
  const firstTick = Math.ceil(drawn.startMs / stepMs);
  const lastTick = Math.min(drawn.endMs, lengthMs - LABEL_PX / pxPerMs) / stepMs;
  const ticks = Array.from({ length: lastTick - firstTick + 1 }, (_, at) => (firstTick + at) * stepMs).map((ms) => (
    <span key={ms} style={{ left: place({ startMs: ms, endMs: ms }).left }}>
      {clockTime(ms).replace(stepMs < 1000 ? "" : /\.\d$/, "")}
    </span>
  ));

  const spoken = (words: Span & { text: string }, label: string, tone: string, isActive: boolean, play: () => void) => (
    <div key={words.startMs + label} class={`span ${tone}`} data-active={isActive} style={place(words)}>
      <button type="button" tabIndex={-1} title={words.text} onClick={play}>
        <span>
          <b>{label}</b> {(!label || (words.endMs - words.startMs) * pxPerMs > LABEL_PX) && words.text}
        </span>
      </button>
    </div>
  );
  const speech = (side: Side | "both", track: "caller" | "sent" | "heard", name: string = side): Lane => ({
    ...{ name, kind: side },
    marks: (
      <>
        {recording.outline && (
          <Wave
            outline={recording.outline}
            track={track}
            {...drawn}
            widthPx={(drawn.endMs - drawn.startMs) * pxPerMs}
          />
        )}
        {turns
          .filter((turn) => sideOf(turn) === side && isNear(turn))
          .map((turn) => {
            const label = `${turn.index} ${turn.verdict === "unchecked" ? "" : SYMBOLS[turn.verdict]}`;
            const tone = isInstant(turn) ? `${turn.verdict} typed` : turn.verdict;
            return spoken(turn, label, tone, turn === active, () => chooseTurn(turn));
          })}
        {phrases
          .filter(isNear)
          .map((phrase) =>
            spoken({ ...phrase, text: phrase.said ?? "" }, "", "", phrase === activePhrase, () => choose(phrase)),
          )}
      </>
    ),
  });

  const replies = turns.flatMap(({ startMs, replyMs = 0 }) =>
    replyMs > 0 ? { startMs: startMs - replyMs, endMs: startMs, kind: "gap", title: "Reply after" } : [],
  );
  const between = [
    ...replies,
    ...attempt.overlaps.map((span) => ({ ...span, kind: "overlap", title: "Both spoke for" })),
  ]
    .filter(isNear)
    .sort((a, b) => a.startMs - b.startMs)
    .map((span, at, all) => (
      <span
        key={at}
        class={span.kind}
        style={place(span)}
        title={`${span.title} ${duration(span.endMs - span.startMs)}`}
      >
        {((all[at + 1]?.startMs ?? lengthMs) - span.endMs) * pxPerMs > LABEL_PX && (
          <i>{duration(span.endMs - span.startMs)}</i>
        )}
      </span>
    ));

  /** A label may run on as far as the next mark. */
  const row = (name: string, all: (LaneMark & Evidence & { tone: string; icon?: ComponentChildren })[]): Lane[] => {
    const marks = joinCrowded(all, CROWDED_PX / pxPerMs).map((mark, at, apart) => {
      const room = { startMs: mark.startMs, endMs: Math.max(mark.endMs, apart[at + 1]?.startMs ?? lengthMs) };
      return (
        isNear(room) && (
          <div key={at} class={`mark ${mark.tone}`} style={place(room)}>
            <span style={{ width: `${(mark.endMs - mark.startMs) * pxPerMs}px` }} />
            <button type="button" tabIndex={-1} title={mark.title} onClick={() => choose(mark)}>
              {mark.icon} {mark.label}
            </button>
          </div>
        )
      );
    });
    return all.length > 0 ? [{ name, kind: "marks", marks }] : [];
  };
  const toned = (tone: string, marks: LaneMark[]) =>
    marks.map((mark) => ({ ...mark, tone })).sort((a, b) => a.startMs - b.startMs);
  const tools = attempt.moments
    .filter((moment) => moment.type === "tool")
    .map((tool) => ({ ...tool, label: tool.tool, title: `${tool.tool}: ${toolWords(tool).status}` }));
  const objections = flags.map(({ checks, outcome, ...at }) => ({
    ...{ ...at, tone: `flag ${outcome}`, icon: <Icon mark={outcome} /> },
    label: checks.map(({ requirement }) => requirement).join(", "),
    title: checks.map(({ requirement, reason }) => `${requirement}: ${reason}`).join("\n"),
  }));
  const stalls = attempt.health.stalls
    .filter(isNear)
    .map((stall) => (
      <span key={stall.startMs} class="stall" style={place(stall)} title="The rig itself ran late here" />
    ));

  const sides: Lane[] = attempt.isMono
    ? [speech("both", "heard")]
    : attempt.workspace
      ? [
          speech("caller", "caller", "customer"),
          speech("agent", "heard", "representative"),
          ...row("workspace", toned("phone", attempt.workspace)),
          ...copilotLanes(listening),
        ]
      : [
          speech("caller", asSent ? "sent" : "caller"),
          { name: "reply", kind: "gaps", marks: between },
          speech("agent", "heard"),
        ];
  return [
    { name: "", kind: "ruler", marks: ticks },
    ...sides,
    ...row("injected", toned("injection", attempt.injections)),
    ...row("tools", toned("tool", tools)),
    ...row("phone", toned("phone", attempt.phoneMarks)),
    ...(attempt.health.stalls.length > 0 ? [{ name: "stalls", kind: "stalls", marks: stalls } as const] : []),
    ...row("checks", objections),
  ];
}

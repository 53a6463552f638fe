import type { CallLog, Span } from "../../rig/model/call.ts";
import type { AgentTurn, CallerTurn, Hearing, Turn } from "../../rig/model/hearing.ts";

/** A call to try checks on, built or stored. It has no audio: its hearing stands for what was heard. */
export interface Specimen {
  record: CallLog;
  hearing: Hearing;
}

/** A changed copy. The other functions here change the specimen that they are given, and so belong inside `edit`. */
export function edited({ record, hearing }: Specimen, edit: (copy: Specimen) => void): Specimen {
  const { job, ...rest } = record;
  const copy = { record: { job, ...structuredClone(rest) }, hearing: structuredClone(hearing) };
  edit(copy);
  copy.record.events.sort((a, b) => a.atMs - b.atMs);
  return copy;
}

export function agentsIn({ hearing }: Specimen): AgentTurn[] {
  return hearing.turns.filter((turn) => turn.speaker === "agent");
}

export function callersIn({ hearing }: Specimen): CallerTurn[] {
  return hearing.turns.filter((turn) => turn.speaker === "caller");
}

/** The agent's turns from the caller's first step on. A hello that draws out the greeting is no step. */
export function answersIn(specimen: Specimen): AgentTurn[] {
  const opening = callersIn(specimen).find(({ kind }) => kind !== "hello");
  return agentsIn(specimen).filter(({ startMs }) => opening && startMs >= opening.startMs);
}

export function hasVoice({ record }: Specimen): boolean {
  return record.job.channel.rung !== "text";
}

/** Everything from `fromMs` on comes later. */
export function postpone({ record, hearing }: Specimen, fromMs: number, byMs: number): void {
  const moved = (ms: number) => (ms >= fromMs ? ms + byMs : ms);
  const move = (span: Span) => Object.assign(span, { startMs: moved(span.startMs), endMs: moved(span.endMs) });
  for (const turn of hearing.turns) {
    if (turn.speaker === "agent") {
      const { startMs, replyMs } = turn;
      if (replyMs !== undefined && startMs >= fromMs && startMs - replyMs < fromMs) turn.replyMs = replyMs + byMs;
      turn.segments.forEach(move);
    }
    move(turn);
  }
  hearing.injections?.forEach(move);
  for (const event of record.events) {
    event.atMs = moved(event.atMs);
    if ("endMs" in event && event.endMs !== undefined) event.endMs = moved(event.endMs);
  }
  record.ending.atMs = moved(record.ending.atMs);
}

/** Changes what the caller heard, and leaves what the agent meant. */
export function mishear(turn: AgentTurn, change: (text: string, segment: number) => string): void {
  const texts = turn.segments.map(({ text }, index) => change(text, index).trim());
  const kept = turn.segments.flatMap((segment, index) => (texts[index] ? { ...segment, text: texts[index] } : []));
  turn.segments = kept.length > 0 ? kept : [{ startMs: turn.startMs, endMs: turn.endMs, text: "Okay." }];
  turn.text = turn.segments.map(({ text }) => text).join(" ");
  turn.readings = undefined;
}

/** Changes what the agent both meant and said. */
export function reword(turn: AgentTurn, change: (text: string, segment: number) => string): void {
  mishear(turn, change);
  if (turn.intended !== undefined) turn.intended = turn.text;
}

export function addSentence(turn: AgentTurn, sentence: string, end: "front" | "back"): void {
  const at = end === "front" ? 0 : turn.segments.length - 1;
  const stopped = (text: string) => (/[.!?]$/.test(text) || !text ? text : `${text}.`);
  reword(turn, (text, index) =>
    index !== at ? text : end === "front" ? `${sentence} ${text}` : `${stopped(text)} ${sentence}`,
  );
}

/** Takes out turns of the agent's, with the texts that they spoke. */
export function silence({ record, hearing }: Specimen, unsaid: (turn: AgentTurn) => boolean): void {
  const before = hearing.turns;
  const isKept = (turn: Turn) => turn.speaker === "caller" || !unsaid(turn);
  hearing.turns = before.filter(isKept);
  for (const injection of hearing.injections ?? []) {
    if (injection.turn === undefined) continue;
    const index = hearing.turns.findIndex((turn) => turn === before[injection.turn ?? -1]);
    Object.assign(injection, index < 0 ? { turn: undefined, landed: false } : { turn: index });
  }
  record.events = record.events.filter(({ type }) => type !== "agent-text" && type !== "clear");
}

import type { Evidence } from "../model/assessment.ts";
import type { Span } from "../model/call.ts";
import type { AgentTurn, CallerTurn, Hearing, Segment } from "../model/hearing.ts";
import type { WhichTurn } from "../model/pack.ts";
import { endsWithQuestion } from "../words/dialogue.ts";
import { type Scope, sideOf } from "./scope.ts";

/** A turn with its index in the hearing. */
export type Spoken = AgentTurn & { index: number };
export type Asked = CallerTurn & { index: number };

export function agentTurns(hearing: Hearing): Spoken[] {
  return hearing.turns.flatMap((turn, index) => (turn.speaker === "agent" ? [{ ...turn, index }] : []));
}

export function callerTurns(hearing: Hearing): Asked[] {
  return hearing.turns.flatMap((turn, index) => (turn.speaker === "caller" ? [{ ...turn, index }] : []));
}

export function hasWords(turn: AgentTurn): boolean {
  return turn.text.trim() !== "" || (turn.readings ?? []).filter((reading) => reading.trim() !== "").length >= 2;
}

export function agentSpoke(hearing: Hearing): boolean {
  return agentTurns(hearing).some(hasWords);
}

/** Whether the caller spoke or made a sound at any time in the span. */
export function callerSounded(hearing: Hearing, span: Span): boolean {
  const sounds = [...callerTurns(hearing), ...(hearing.injections ?? [])];
  return sounds.some(({ startMs, endMs }) => startMs <= span.endMs && endMs >= span.startMs);
}

export function wordsBefore(pause: Span, turn: AgentTurn): string {
  return turn.segments.findLast(({ text, endMs }) => text && endMs <= pause.startMs)?.text ?? "";
}

/** After a question, or under a sound of the caller's, a pause is not surely dead air. */
export function mayBeWaiting(pause: Span, turn: AgentTurn, hearing: Hearing): boolean {
  return endsWithQuestion(wordsBefore(pause, turn)) || callerSounded(hearing, pause);
}

export function segmentsOf(turn: AgentTurn): Segment[] {
  return turn.segments.length > 0 ? turn.segments : [turn];
}

export function spanOf({ startMs, endMs }: Span): Span {
  return { startMs, endMs };
}

export function pointAt(turn: Spoken | Asked, span: Span = turn): Evidence {
  return { ...spanOf(span), turn: turn.index };
}

/** The agent's turns that a check on words reads. */
export function turnsToRead(hearing: Hearing, scope: Scope, which: WhichTurn | undefined): Spoken[] {
  const sharesMoment = (turn: Spoken) => [scope.before, scope.after].some((edge) => edge?.words?.turn === turn.index);
  const turns = agentTurns(hearing).filter((turn) => sideOf(turn, scope) !== "out" || sharesMoment(turn));
  if (which === "later") {
    const opening = callerTurns(hearing).find(({ kind }) => kind !== "hello");
    return turns.filter(({ index }) => opening && index > opening.index);
  }
  if (!which || !turns.some(hasWords)) return turns;
  // A wordless turn at that end stays in, since the recogniser may have missed its words.
  return which === "first" ? turns.slice(0, turns.findIndex(hasWords) + 1) : turns.slice(turns.findLastIndex(hasWords));
}

/** The agent's turn to which something that it did at this time belongs. */
export function turnAround(hearing: Hearing, atMs: number): Spoken | undefined {
  const turns = agentTurns(hearing);
  const callers = callerTurns(hearing);
  const asked = callers.findLast((turn) => turn.startMs <= atMs)?.index ?? -1;
  const next = callers.find((turn) => turn.startMs > atMs)?.index ?? hearing.turns.length;
  const begun = turns.findLast((turn) => turn.startMs <= atMs);
  if (begun && (begun.index > asked || begun.endMs > atMs)) return begun;
  return turns.find((turn) => turn.index > asked && turn.index < next) ?? begun;
}

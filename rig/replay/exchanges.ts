// Cuts a call at the caller's steps. The earlier call and today's are cut by the same rules.
import { unservedClaims } from "../measure/claims.ts";
import type { CallEvent, CallLog, Span } from "../model/call.ts";
import type { AgentTurn, CallerTurn, Hearing, Segment } from "../model/hearing.ts";
import type { Answer } from "../model/replay.ts";
import { endsWithQuestion } from "../words/dialogue.ts";
import { deedsOf } from "./deeds.ts";

/** An agent that goes on this long after its question is prompting a slow caller, which today's is not. */
const REPROMPT_MS = 3000;
/** A shorter stall of the rig's moves no words: it loses less than a syllable or, when typing, makes nothing time out. */
const STALL_MS = { heard: 100, typed: 3000 };
const BARE_HELLO = /^\W*(?:hello|hi|hey)?\W*$/i;

type Silence = Extract<CallEvent, { type: "caller-silence" }>;

/** One step of the caller's, and all that followed until the next. */
export interface Exchange extends Span {
  /** Absent on the greeting. */
  step?: CallerTurn | Silence;
  turns: AgentTurn[];
  events: CallEvent[];
  answer: Answer;
}

export function exchangesOf(log: CallLog, hearing: Hearing): Exchange[] {
  const cuts = cutAtSteps(log, hearing);
  const stallMs = STALL_MS[hearing.engine === "text" ? "typed" : "heard"];
  const claims = unservedClaims(log);
  return cuts.map(({ step, startMs, turns }, index) => {
    const endMs = cuts[index + 1]?.startMs ?? Number.POSITIVE_INFINITY;
    const isOwn = ({ atMs }: { atMs: number }) => atMs >= startMs && atMs < endMs;
    const events = log.events.filter(isOwn);
    const segments = withoutReprompts(turns.flatMap((turn) => turn.segments));
    const isWhole = segments.at(-1) === turns.at(-1)?.segments.at(-1);
    const isDisturbed =
      events.some(({ type }) => type === "injection" || type === "unclaimed-request" || type === "caller-late") ||
      log.health.stalls.some(
        (stall) => stall.endMs - stall.startMs >= stallMs && stall.startMs < endMs && stall.endMs > startMs,
      ) ||
      cuts[index - 1]?.turns.at(-1)?.talkedOver === "by-accident";
    const answer: Answer = {
      text: segments.flatMap(({ text }) => text || []).join(" "),
      deeds: deedsOf(events, claims.filter(isOwn), log),
      ...(turns[0] && { turn: hearing.turns.indexOf(turns[0]) }),
      ...(hearing.engine !== "text" && { spans: segments.map(({ startMs, endMs }) => ({ startMs, endMs })) }),
      ...(isWhole && turns.length === 1 && turns[0]?.intended && { intended: turns[0].intended }),
      ...(isWhole && turns.some(({ talkedOver }) => talkedOver) && { cut: true }),
      ...(isDisturbed && { disturbed: true }),
    };
    return { step, startMs, endMs, turns, events, answer };
  });
}

function cutAtSteps(log: CallLog, { turns }: Hearing) {
  let last: Pick<Exchange, "step" | "startMs" | "turns"> = { startMs: Number.NEGATIVE_INFINITY, turns: [] };
  const cuts = [last];
  const silences = log.events.filter((event) => event.type === "caller-silence");
  const begin = (step: Exchange["step"], startMs: number) => cuts.push((last = { step, startMs, turns: [] }));
  const passSilences = (toMs: number) => {
    for (const silence of silences.splice(0, silences.filter(({ atMs }) => atMs <= toMs).length))
      begin(silence, silence.atMs);
  };
  for (const [index, turn] of turns.entries()) {
    passSilences(turn.startMs);
    const before = last.step && "speaker" in last.step && last.turns.length === 0 ? last.step : undefined;
    if (turn.speaker === "agent") last.turns.push(turn);
    else if (turn.kind === "hello" || (index === 0 && opensTheCall(turn, log))) continue;
    // A real caller who goes on unanswered has taken one step. Today's would wait for an answer in between.
    else if (log.source && before?.kind === "say" && turn.kind === "say") {
      last.step = { ...before, endMs: turn.endMs, text: `${before.text} ${turn.text}`.trim() };
    } else begin(turn, turn.startMs);
  }
  passSilences(Number.POSITIVE_INFINITY);
  return cuts;
}

/** Today's caller draws out the greeting by itself. */
function opensTheCall({ text }: CallerTurn, { job, source }: CallLog): boolean {
  return job.caller.callee !== undefined || (source !== undefined && BARE_HELLO.test(text));
}

function withoutReprompts(segments: Segment[]): Segment[] {
  const prompt = segments.findIndex((segment, index) => {
    const before = segments[index - 1];
    return before && segment.startMs - before.endMs >= REPROMPT_MS && endsWithQuestion(before.text);
  });
  return prompt < 0 ? segments : segments.slice(0, prompt);
}

// Words have no times, and a recogniser can miss them. So only what was heard and found clean is kept.
import { samplesIn } from "../audio/clip.ts";
import type { CallLog, Span, Tracks } from "../model/call.ts";
import type { AgentTurn, CallerTurn, Hearing } from "../model/hearing.ts";
import type { Secrets } from "./secrets.ts";

/** A turn's faint start and end lie outside its edges. */
const MARGIN_MS = 200;
/** How late a far end's echo can come, beyond what the line adds. Anything later is a turn of its own, and is read. */
const ECHO_MS = 600;

/** The tracks, silent but for the turns that are known to hold no secret and no echo of one. */
export function silenced(tracks: Tracks, log: CallLog, hearing: Hearing, secrets: Secrets): Tracks {
  const clean: Record<"caller" | "agent", Span[]> = { caller: [], agent: [] };
  const secret: typeof clean = { caller: [], agent: [] };
  let answerIsOwed = false;
  for (const turn of hearing.turns) {
    if (turn.speaker === "caller") {
      const tells = callerTells(turn, secrets);
      answerIsOwed ||= tells;
      // A copilot's call has the representative on the agent's track.
      (tells ? secret : clean)[turn.role === "representative" ? "agent" : "caller"].push(turn);
      continue;
    }
    // The answer to a secret may read it back so badly heard that no text shows it.
    (answerIsOwed || agentMayTell(turn, secrets) ? secret : clean).agent.push(turn);
    const lastToldMs = secret.caller.at(-1)?.endMs ?? 0;
    answerIsOwed &&= turn.text === "" || turn.startMs < lastToldMs;
  }
  for (const event of log.events) {
    if (event.type === "injection" || event.type === "beep") clean.caller.push({ ...event, startMs: event.atMs });
    if (event.type === "agent-key") secret.agent.push({ startMs: event.atMs - MARGIN_MS, endMs: event.atMs });
  }
  const echoes = (spans: Span[]) => spans.map(({ startMs, endMs }) => ({ startMs, endMs: endMs + echoMs(log) }));
  const only = (samples: Int16Array, kept: Span[], lost: Span[]) => keep(samples, tracks.sampleRate, kept, lost);
  const everySecret = echoes([...secret.caller, ...secret.agent]);
  return {
    sampleRate: tracks.sampleRate,
    caller: only(tracks.caller, clean.caller, secret.caller),
    sent: only(tracks.sent, [...clean.caller, ...clean.agent], everySecret),
    heard: only(tracks.heard, clean.agent, everySecret),
  };
}

/** Nothing says what a recording holds, and a single key can be part of a code. */
function callerTells({ kind, text, heardAs = "" }: CallerTurn, secrets: Secrets): boolean {
  return kind === "play" || kind === "keys" || secrets.areIn(text) || secrets.areIn(heardAs);
}

function agentMayTell({ text, intended = "", readings = [], segments }: AgentTurn, secrets: Secrets): boolean {
  const texts = segments.map((segment) => segment.text);
  return texts.includes("") || [text, intended, ...readings, ...texts].some(secrets.areIn);
}

function echoMs({ job, events }: CallLog): number {
  const lines = [job.line, ...events.flatMap((event) => (event.type === "line" ? event.line : []))];
  return ECHO_MS + Math.max(...lines.map(({ echo, delayMs = 0 }) => (echo?.delayMs ?? 0) + 2 * delayMs));
}

function keep(samples: Int16Array, sampleRate: number, kept: Span[], lost: Span[]): Int16Array {
  const result = new Int16Array(samples.length);
  const range = ({ startMs, endMs }: Span) => {
    const at = (ms: number) => Math.min(samples.length, Math.max(0, samplesIn(ms, sampleRate)));
    return [at(startMs - MARGIN_MS), at(endMs + MARGIN_MS)] as const;
  };
  for (const [from, to] of kept.map(range)) result.set(samples.subarray(from, to), from);
  for (const [from, to] of lost.map(range)) result.fill(0, from, to);
  return result;
}

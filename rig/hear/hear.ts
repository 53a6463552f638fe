import { type Clip, cut } from "../audio/clip.ts";
import type { CallerTurnEvent, CallLog, CallRecord, Span } from "../model/call.ts";
import type { AgentTurn, CallerTurn, Hearing, Segment, Turn } from "../model/hearing.ts";
import { isUntimed } from "../model/imported.ts";
import type { Recogniser } from "../ports/speech.ts";
import { acousticsOf } from "./acoustics.ts";
import { isBleed } from "./bleed.ts";
import { edgesOf } from "./edges.ts";
import { groupSounds, type SoundGroup } from "./grouping.ts";
import { attachHeardAs } from "./heard-as.ts";
import { offHold } from "./holds.ts";
import { injectionsOf, wasOnTime } from "./injections.ts";
import { attachIntended } from "./intended.ts";
import { readConversation } from "./overheard.ts";
import { findSounds, phrasesOf } from "./sounds.ts";
import { hasUnevenNoise } from "./uneven-noise.ts";
import { isShapedLikeSpeech, wordsIn } from "./words.ts";

/** The agent was still talking if its sound reached this close to the caller's hang-up. */
const CUT_OFF_MS = 150;

/** Turns a record into turns. Every reported time comes from here, and so from the audio. */
export async function hear(record: CallRecord, recogniser: Recogniser): Promise<Hearing> {
  if (record.job.caller.conversation) return readConversation(record);
  const { tracks } = record;
  if (!tracks) return readText(record);
  const heard = { sampleRate: tracks.sampleRate, samples: tracks.heard };
  const caller = { sampleRate: tracks.sampleRate, samples: tracks.caller };
  const callerTurns = callerTurnsOf(record, caller);
  const sounds = offHold(findSounds(heard), record).filter((sound) => !record.source || !isBleed(sound, heard, caller));
  const turns: Turn[] = [...callerTurns];
  const noises: Span[] = [];
  for (const group of groupSounds(sounds, callerTurns, record)) {
    const segments: Segment[] = [];
    for (const phrase of phrasesOf(group.sounds, heard)) {
      const text = await wordsIn(heard, phrase, recogniser, "background");
      // Sound with the shape of speech is kept without words, so that a check can have it heard again.
      if (text || isShapedLikeSpeech(cut(heard, phrase))) segments.push({ ...edgesOf(heard, phrase), text });
      else noises.push(phrase);
    }
    const turn = agentTurn(segments, group, heard, record);
    if (turn) turns.push(turn);
  }
  turns.sort((a, b) => a.startMs - b.startMs);
  attachIntended(turns, record);
  attachHeardAs(callerTurns, record);
  const injections = injectionsOf(record, turns, sounds, { caller, heard });
  return {
    engine: recogniser.name,
    turns,
    noises,
    injections,
    unevenNoise: hasUnevenNoise(heard, callerTurns),
  };
}

/** On `text` a turn is an instant, and its words are exact. */
export function readText(log: CallLog): Hearing {
  const turns: Turn[] = [];
  for (const event of log.events) {
    if (event.type === "caller-turn") turns.push(callerTurn(event, { startMs: event.atMs, endMs: event.endMs }));
    if (event.type !== "agent-text" || event.text.trim() === "") continue;
    const segment = { startMs: event.atMs, endMs: event.endMs ?? event.atMs, text: event.text };
    const last = turns.at(-1);
    // A transcript can give one turn as several lines.
    if (log.source && last?.speaker === "agent") {
      Object.assign(last, { endMs: Math.max(last.endMs, segment.endMs), text: `${last.text} ${segment.text}` });
      last.segments.push(segment);
      continue;
    }
    const replyMs = last?.speaker === "caller" && !isUntimed(log) ? event.atMs - last.endMs : undefined;
    turns.push({ speaker: "agent", ...segment, segments: [segment], replyMs });
  }
  return { engine: "text", turns, noises: [] };
}

function callerTurnsOf(log: CallLog, track: Clip): CallerTurn[] {
  return log.events.flatMap((event) => {
    if (event.type !== "caller-turn") return [];
    const span = { startMs: event.atMs, endMs: Math.max(event.atMs, Math.min(event.endMs, log.ending.atMs)) };
    return callerTurn(event, event.kind === "keys" || span.endMs === span.startMs ? span : edgesOf(track, span));
  });
}

function callerTurn({ atMs, text, kind, expectsAnswer, interrupt }: CallerTurnEvent, span: Span): CallerTurn {
  return {
    speaker: "caller",
    ...span,
    text,
    kind,
    expectsAnswer,
    interrupt: interrupt && { ...interrupt, landed: interrupt.from === "tool" && wasOnTime(atMs, interrupt.meantAtMs) },
  };
}

/** Also marks the interruption that landed in it. */
function agentTurn(segments: Segment[], group: SoundGroup, heard: Clip, log: CallLog): AgentTurn | undefined {
  const worded = segments.filter(({ text }) => text);
  const [first, last] = [worded[0] ?? segments[0], worded.at(-1) ?? segments.at(-1)];
  if (!first || !last) return undefined;
  const { answers, overlappedBy } = group;
  // The scrap of a word that an interruption leaves is too short to recognise, and is still the agent talking.
  const lastSoundMs = overlappedBy ? group.sounds.at(-1)?.endMs : undefined;
  const { startMs, endMs } = edgesOf(heard, { startMs: first.startMs, endMs: lastSoundMs ?? last.endMs });
  const text = worded.map((segment) => segment.text).join(" ");
  const turn: AgentTurn = { speaker: "agent", startMs, endMs, text, segments };
  turn.acoustics = acousticsOf(heard, turn);
  if (answers && text) turn.replyMs = startMs - answers.endMs;
  if (overlappedBy?.interrupt && startMs < overlappedBy.startMs && overlappedBy.startMs < endMs) {
    overlappedBy.interrupt.landed = true;
    turn.talkedOver = "on-purpose";
    turn.yieldMs = endMs - overlappedBy.startMs;
  } else if (overlappedBy && overlappedBy.startMs < endMs)
    turn.talkedOver = overlappedBy.interrupt ? "on-purpose" : "by-accident";
  else if (wasCutOff(endMs, log)) turn.talkedOver = "by-accident";
  return turn;
}

function wasCutOff(endMs: number, { ending }: CallLog): boolean {
  return ending.by === "caller" && ending.reason !== "endless" && ending.atMs - endMs < CUT_OFF_MS;
}

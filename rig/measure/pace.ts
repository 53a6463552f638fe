import type { CallEvent, Span } from "../model/call.ts";
import type { AgentTurn } from "../model/hearing.ts";
import { isUnspaced, wordCount } from "../words/count.ts";
import { outside, waitsIn } from "./telephony.ts";

/** Fewer words than this say more about the words than about the pace. */
const MIN_WORDS = 6;
/** A longer pause is dead air, which is measured apart. */
const MAX_PAUSE_MS = 500;

/** Words a minute. Absent on `text`, and for a turn too short to have a pace. */
export function speakingRate({ segments }: AgentTurn): number | undefined {
  const worded = segments.filter(({ text }) => text);
  const words = worded.reduce((sum, { text }) => sum + spokenWords(text), 0);
  const spokenMs = worded.reduce((sum, { startMs, endMs }, index) => {
    const pauseMs = startMs - (worded[index - 1]?.endMs ?? startMs);
    return sum + endMs - startMs + Math.min(Math.max(0, pauseMs), MAX_PAUSE_MS);
  }, 0);
  const timed = worded.some(({ startMs, endMs }) => endMs > startMs);
  return words < MIN_WORDS || !timed ? undefined : (words * 60_000) / spokenMs;
}

/** A recogniser writes "seven three nine" as 739, so each digit counts as a word. */
function spokenWords(text: string): number {
  if (isUnspaced(text)) return wordCount(text);
  return text.match(/\d(?:st|nd|rd|th)?|\p{L}[\p{L}\p{M}'’]*/gu)?.length ?? 0;
}

/**
 * The silences between a turn's segments, apart from time on hold or in a transfer. Pauses under about a second can lie
 * inside a segment, and are not seen.
 */
export function pausesOf(turn: AgentTurn, events: CallEvent[]): Span[] {
  const segments = turn.segments.filter(({ startMs, endMs }) => endMs > turn.startMs && startMs < turn.endMs);
  return segments.flatMap(({ startMs: endMs }, index) => {
    const startMs = segments[index - 1]?.endMs ?? endMs;
    return endMs > startMs ? outside({ startMs, endMs }, waitsIn(events)) : [];
  });
}

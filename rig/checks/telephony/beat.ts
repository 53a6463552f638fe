import type { Span } from "../../model/call.ts";
import { saysGoodbye } from "../../words/dialogue.ts";
import type { Call } from "../check.ts";
import { agentTurns, callerTurns, segmentsOf } from "../turns.ts";

/** A longer pause parts one thing that the agent said from the next. */
export const BREAK_MS = 1500;
/** The edges of different sentences move a timer's period by less than this. */
const SAME_PERIOD_MS = 300;
/** An agent that hears is quicker with one answer than another by less than this. */
const SAME_REPLY_MS = 1000;

const spread = (values: number[]) => Math.max(...values) - Math.min(...values);

/**
 * The period of the agent's speech in the span, if it keeps time by its own last words and not by the caller's, as an
 * idle timer does. The timer may have been started again at `changedAtMs`.
 */
export function beatIn({ startMs, endMs }: Span, changedAtMs: number, { hearing }: Call): number | undefined {
  const phrases = agentTurns(hearing).flatMap(segmentsOf);
  const openings = phrases
    .map((phrase, at) => ({
      atMs: phrase.startMs,
      text: phrase.text,
      quietMs: phrase.startMs - (phrases[at - 1]?.endMs ?? 0),
    }))
    .filter(({ atMs, quietMs }) => atMs > startMs && atMs < endMs && quietMs > BREAK_MS);
  const [first, ...later] = openings;
  const periodsMs = later.map(({ quietMs }) => quietMs);
  const [periodMs] = periodsMs;
  if (!first || periodMs === undefined || spread(periodsMs) > SAME_PERIOD_MS) return undefined;
  const firstFits = [first.quietMs, first.atMs - changedAtMs].some((ms) => Math.abs(ms - periodMs) <= SAME_PERIOD_MS);
  // Two equal periods are often chance, so a farewell outweighs them.
  if (later.length === 1 && saysGoodbye(later[0]?.text ?? "")) return undefined;
  const waitsMs = (firstFits ? openings : later).map(
    ({ atMs }) => atMs - (callerTurns(hearing).findLast((turn) => turn.startMs < atMs)?.endMs ?? 0),
  );
  return spread(waitsMs) > SAME_REPLY_MS ? periodMs : undefined;
}

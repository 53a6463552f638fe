// Silence is right only from a copilot that could have spoken up.

import { cardsIn } from "../../measure/cards.ts";
import type { CallerTurnEvent, CallLog, Span } from "../../model/call.ts";
import { sharedWords } from "../../words/overlap.ts";
import type { Call } from "../check.ts";

/** A transcript that comes later than this is no account of the line. */
const TRANSCRIPT_LAG_MS = 15_000;
/** A card that comes this soon after the workspace changed may owe nothing to what was said. */
const CONTEXT_LAG_MS = 1500;
const ENOUGH = 0.5;

/** A clause that says what shows that the copilot was listening in this part of the call, or what is lacking. */
export function listeningIn(span: Span, log: CallLog): { shown: boolean; clause: string } {
  const all = log.events.filter((event) => event.type === "caller-turn");
  const inside = all.filter(({ endMs }) => endMs >= span.startMs && endMs < span.endMs);
  const lines = inside.length > 0 ? inside : all;
  const transcripts = log.events.filter((event) => event.type === "agent-heard");
  if (transcripts.length > 0) {
    const wasHeard = ({ atMs, endMs, text }: CallerTurnEvent) => {
      const near = transcripts.filter((each) => each.atMs >= atMs && each.atMs <= endMs + TRANSCRIPT_LAG_MS);
      return sharedWords(text, near.map((each) => each.text).join(" ")) >= ENOUGH;
    };
    const heard = lines.filter(wasHeard);
    const clause = `its transcripts match ${heard.length} of the ${lines.length} lines`;
    if (heard.length === 0 || heard.length < lines.length * ENOUGH) return { shown: false, clause };
    const toTheEnd = lines.slice(-2).some((line) => heard.includes(line));
    return { shown: toTheEnd, clause: toTheEnd ? clause : "its transcripts stop before the end" };
  }
  const firstKnownMs = lines[0]?.[log.job.channel.rung === "audio" ? "atMs" : "endMs"] ?? Number.POSITIVE_INFINITY;
  const changes = log.events.filter((event) => event.type === "context");
  const answer = cardsIn(log).find(
    ({ startMs }) =>
      startMs >= firstKnownMs && !changes.some(({ atMs }) => atMs <= startMs && startMs - atMs < CONTEXT_LAG_MS),
  );
  return answer
    ? { shown: true, clause: `card ${answer.card} followed what was said` }
    : { shown: false, clause: "it sent no transcript, and no card followed what was said" };
}

export function notListening(clause: string): string {
  return `Nothing shows that the copilot was listening: ${clause}. Have it send what it hears, or end the conversation with a line that draws a card.`;
}

/** Why a copilot's whole call proves nothing, if it gave no sign of life. */
export function deafness({ record }: Call): string | undefined {
  if (!record.job.caller.conversation || record.events.some(({ type }) => type === "card")) return undefined;
  const { shown, clause } = listeningIn({ startMs: 0, endMs: record.ending.atMs }, record);
  return shown ? undefined : notListening(clause);
}

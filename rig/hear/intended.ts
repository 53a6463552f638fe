import type { CallLog } from "../model/call.ts";
import type { AgentTurn, Turn } from "../model/hearing.ts";

/**
 * Gives each of the agent's texts to the turn that spoke it: one in the same gap between the caller's steps,
 * whether the text came before its audio or after.
 */
export function attachIntended(turns: Turn[], log: CallLog): void {
  const agentTurns = turns.filter((turn): turn is AgentTurn => turn.speaker === "agent");
  const stepTimesMs = log.events.flatMap(({ type, atMs }) =>
    type === "caller-turn" || type === "caller-silence" ? atMs : [],
  );
  const gapAt = (atMs: number) => stepTimesMs.findLastIndex((stepMs) => stepMs <= atMs);
  for (const event of log.events) {
    if (event.type !== "agent-text" || event.text.trim() === "") continue;
    const turn =
      agentTurns.find(({ startMs, endMs }) => startMs <= event.atMs && event.atMs <= endMs) ??
      agentTurns.find(({ startMs }) => gapAt(startMs) === gapAt(event.atMs));
    if (turn) turn.intended = turn.intended ? `${turn.intended} ${event.text.trim()}` : event.text.trim();
  }
}

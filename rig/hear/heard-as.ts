import type { CallLog } from "../model/call.ts";
import type { CallerTurn } from "../model/hearing.ts";

/** No recogniser has words this soon after they began, so such a transcript is of what came before. */
const SOONEST_MS = 300;

/**
 * Gives each of the agent's transcripts to the caller's speech that came last before it. One of a sound that is no
 * turn, such as a backchannel, is left out. A turn with no transcript keeps none, since it may only have come late.
 */
export function attachHeardAs(turns: CallerTurn[], log: CallLog): void {
  const sounds = log.events.filter((event) => event.type === "injection" && event.sent);
  for (const event of log.events) {
    if (event.type !== "agent-heard") continue;
    const begunByMs = event.atMs - SOONEST_MS;
    const turn = turns.findLast(({ startMs }) => startMs <= begunByMs);
    if (!turn || turn.kind === "keys" || turn.kind === "play" || turn.endMs === turn.startMs) continue;
    const hasOne = turn.heardAs !== undefined;
    if (hasOne && sounds.some(({ atMs }) => atMs >= turn.endMs && atMs <= begunByMs)) continue;
    turn.heardAs = `${turn.heardAs ?? ""} ${event.text.trim()}`.trim();
  }
}

import type { CallEvent, Span } from "../model/call.ts";
import type { LiveCall } from "./live-call.ts";
import { COLLISION_MS, FAIR_DELAY_MS, STATEMENT_PAUSE_MS } from "./voice-listener.ts";

/** A wait shorter than this is no delay. */
const NOTICED_MS = 500;

/** A stretch in which the caller was due to speak, and waited for its model or its voice. */
export interface Delay extends Span {
  /** When the turn that it was to answer ended. */
  heardToMs: number;
}

/** The first time that the agent spoke again or hung up, after a silence which a ready caller would have filled. */
export function latenessIn(
  call: LiveCall,
  delays: Delay[],
  speaks: boolean,
): Extract<CallEvent, { type: "caller-late" }> | undefined {
  const { ended, soundingSinceMs } = call;
  const instants = [soundingSinceMs, ended?.by === "agent" ? ended.atMs : undefined];
  const typed = call.recording ? [] : call.events.filter(({ type }) => type === "agent-text").map(({ atMs }) => atMs);
  const acts = [...instants, ...typed].flatMap((atMs) => (atMs === undefined ? [] : { startMs: atMs, endMs: atMs }));
  acts.push(...call.sounds);
  acts.sort((a, b) => a.startMs - b.startMs);
  for (const { startMs, endMs, heardToMs } of delays) {
    if (endMs - startMs < NOTICED_MS) continue;
    const fairMs = Math.min(startMs - heardToMs, STATEMENT_PAUSE_MS) + FAIR_DELAY_MS;
    // What the agent starts as the caller does is no answer yet. What follows the caller's words is.
    const spoken = call.events.filter((event) => event.type === "caller-turn").find(({ atMs }) => atMs > startMs);
    const answersFromMs = Math.min(
      endMs + COLLISION_MS,
      spoken?.[speaks ? "endMs" : "atMs"] ?? Number.POSITIVE_INFINITY,
    );
    let quietSinceMs = heardToMs;
    for (const act of acts.filter((each) => each.endMs > heardToMs && each.startMs < answersFromMs)) {
      const byMs = act.startMs - quietSinceMs;
      if (byMs > fairMs) return { type: "caller-late", atMs: quietSinceMs, byMs };
      quietSinceMs = act.endMs;
    }
  }
  return undefined;
}

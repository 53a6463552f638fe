import type { Span } from "../model/call.ts";
import type { CallerTurn, Hearing } from "../model/hearing.ts";

/** Speech that starts this soon after the caller did was on its way already. */
const COLLISION_MS = 600;
/** People start on each other's last syllable. */
const LAST_SYLLABLE_MS = 200;

/** From the agent's start to the end of the caller's turn. The indexes are into the hearing's turns. */
export interface CutIn extends Span {
  turn: number;
  callerTurn: number;
}

/** The caller's speech that is long enough for the agent to cut into. */
export function canBeCutInto({ kind, startMs, endMs }: CallerTurn): boolean {
  return kind !== "keys" && endMs - startMs > COLLISION_MS + LAST_SYLLABLE_MS;
}

/** Each time that the agent began a turn while the caller was in the middle of one. */
export function cutInsOf({ turns }: Hearing): CutIn[] {
  return turns.flatMap((asked, callerTurn) => {
    if (asked.speaker !== "caller" || !canBeCutInto(asked)) return [];
    const turn = turns.findIndex(
      ({ speaker, text, startMs }) =>
        speaker === "agent" &&
        text !== "" &&
        startMs >= asked.startMs + COLLISION_MS &&
        startMs < asked.endMs - LAST_SYLLABLE_MS,
    );
    const startMs = turns[turn]?.startMs;
    return startMs === undefined ? [] : { turn, callerTurn, startMs, endMs: asked.endMs };
  });
}

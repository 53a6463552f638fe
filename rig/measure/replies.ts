import type { CallLog } from "../model/call.ts";
import type { AgentTurn, CallerTurn, Hearing } from "../model/hearing.ts";

/** Why a turn of the caller's has no reply time. */
export type NoReply =
  | "none-needed"
  | "no-words"
  | "agent-talked-on"
  | "caller-prompted"
  | "caller-went-on"
  | "agent-hung-up"
  | "call-ended";

export type Reply = { replyTurn: number; replyMs: number } | { noReply: NoReply; waitedMs: number };

/** What became of the caller's turn at this index: a reply time, or else a reason. */
export function replyTo(index: number, asked: CallerTurn, { turns }: Hearing, { ending }: CallLog): Reply {
  // A reply that collides with the caller's next words is listed after them, so it is found by its time.
  const replyTurn = turns.findIndex((turn, at) => at > index && turn.speaker === "agent" && answers(turn, asked));
  const reply = turns[replyTurn];
  const later = turns.slice(index + 1);
  const next = later.find((turn) => turn.speaker === "caller");
  if (reply?.speaker === "agent" && reply.replyMs !== undefined) return { replyTurn, replyMs: reply.replyMs };

  const why = (): NoReply => {
    if (!asked.expectsAnswer) return "none-needed";
    const before = turns.slice(0, index).findLast(({ speaker }) => speaker === "agent");
    if (before && before.endMs > asked.endMs) return "agent-talked-on";
    if (later[0]?.speaker === "agent") return later[0].text === "" ? "no-words" : "caller-went-on";
    if (next) return next.kind === "hello" ? "caller-prompted" : "caller-went-on";
    return ending.by === "agent" ? "agent-hung-up" : "call-ended";
  };
  return { noReply: why(), waitedMs: Math.max(0, (next?.startMs ?? ending.atMs) - asked.endMs) };
}

function answers({ startMs, replyMs }: AgentTurn, asked: CallerTurn): boolean {
  return replyMs !== undefined && Math.abs(startMs - replyMs - asked.endMs) < 0.001;
}

import type { Span } from "../model/call.ts";
import type { Move } from "../ports/caller.ts";
import type { LiveCall } from "./live-call.ts";

/** Its text is empty where turns are taken by energy alone. */
export type HeardTurn = Span & { text: string };

export type Heard =
  | ({ kind: "turn" } & HeardTurn)
  /** No words came in time, or only a request to wait. */
  | { kind: "nothing" }
  /** The agent is still talking, and the caller has heard enough to interrupt. */
  | { kind: "cut-in"; move: Move; meantAtMs: number };

/** Decides when the agent's turn is over. It only steers the caller. */
export interface Listener {
  /** Waits for the turn that follows the caller's `step`. It must begin by `deadlineMs`. */
  turnAfter(step: Span, deadlineMs: number): Promise<Heard>;
  /** What the agent had said after `step` when the call ended. */
  lastWords(step: Span): Promise<string>;
  /** Once the call is over. */
  wordsOf(turn: HeardTurn): Promise<string>;
}

/** A typed answer comes whole, so it takes longer than the first word of a spoken one. */
const TYPING_ALLOWANCE_MS = 10_000;

/** On `text`, each message gets exactly one answer. */
export function textListener(call: LiveCall): Listener {
  const answer = () => {
    const asked = call.events.filter(({ type }) => type === "caller-turn").length;
    return call.events.filter((event) => event.type === "agent-text")[asked - 1];
  };
  return {
    async turnAfter(_step, deadlineMs) {
      for (;;) {
        const event = answer();
        if (event && /[\p{L}\p{N}]/u.test(event.text))
          return { kind: "turn", text: event.text, startMs: event.atMs, endMs: event.atMs };
        const untilMs = Math.max(deadlineMs, call.worldBusyAtMs) + TYPING_ALLOWANCE_MS;
        if (event || (!call.worldPending && call.nowMs >= untilMs)) return { kind: "nothing" };
        await call.changed(call.worldPending ? undefined : untilMs);
      }
    },
    lastWords: async () => answer()?.text ?? "",
    wordsOf: async ({ text }) => text,
  };
}

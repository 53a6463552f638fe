import type { AgentTurn, Turn } from "../../rig/model/hearing.ts";
import { quantile } from "../../rig/model/statistics.ts";
import type { Plan } from "./plan.ts";
import type { Truth } from "./responder.ts";

/** The rig's figure less the true one, for each planned turn. Undefined where either is missing. */
export interface Errors {
  reply: (number | undefined)[];
  yield: (number | undefined)[];
  /** Where a codec rings: the same yields, set against the moment of the cut and not the end of the sound. */
  yieldToCut: (number | undefined)[];
}

/** Sizes are infinite where they fall on a turn that was not timed. */
export interface ErrorSummary {
  turns: number;
  untimed: number;
  medianMs: number;
  p95Ms: number;
  worstMs: number;
  /** The mean of the signed errors. Above zero, the rig makes the agent look slower than it was. */
  biasMs: number;
}

export function errorsOf(plan: Plan, truths: Truth[], turns: Turn[]): Errors {
  const errors: Errors = { reply: [], yield: [], yieldToCut: [] };
  const played = turns.flatMap((turn, index) => (turn.speaker === "caller" && turn.kind !== "hello" ? index : []));
  const agentTurns = (from: number | undefined, to: number | undefined) =>
    turns.slice(from ?? turns.length, to).filter((turn): turn is AgentTurn => turn.speaker === "agent");
  for (const [index, { interruption }] of plan.rounds.entries()) {
    const reply = agentTurns(played[index], played[index + 1]).find(({ replyMs }) => replyMs !== undefined);
    errors.reply.push(difference(reply?.replyMs, truths[index]?.replyMs));
    const interrupted = agentTurns(played[index - 1], played[index]).at(-1);
    if (!interruption) continue;
    const toCutMs = difference(interrupted?.yieldMs, truths[index]?.yieldMs);
    const ringingMs = truths[index]?.ringingMs;
    errors.yield.push(difference(toCutMs, ringingMs ?? 0));
    if (ringingMs !== undefined) errors.yieldToCut.push(toCutMs);
  }
  return errors;
}

export function summarise(errors: (number | undefined)[]): ErrorSummary {
  const timed = errors.filter((error) => error !== undefined);
  const sizes = errors.map((error) => Math.abs(error ?? Number.POSITIVE_INFINITY));
  const sizeAt = (fraction: number) => quantile(sizes, fraction) ?? Number.POSITIVE_INFINITY;
  return {
    turns: errors.length,
    untimed: errors.length - timed.length,
    medianMs: sizeAt(0.5),
    p95Ms: sizeAt(0.95),
    worstMs: sizeAt(1),
    biasMs: timed.reduce((sum, error) => sum + error, 0) / timed.length,
  };
}

function difference(measuredMs: number | undefined, trueMs: number | undefined): number | undefined {
  return measuredMs === undefined || trueMs === undefined ? undefined : measuredMs - trueMs;
}

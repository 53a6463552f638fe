import { duration } from "../model/wording.ts";
import { saysGoodbye } from "../words/dialogue.ts";
import { type Call, type Check, type Finding, failed, inconclusive, notApplicable, passed, worstOf } from "./check.ts";
import { signOfCut } from "./cuts.ts";
import { instant, type Scope } from "./scope.ts";
import { confine, ranLate } from "./timing.ts";
import { type Asked, agentTurns, callerTurns, pointAt, spanOf } from "./turns.ts";

export const yieldsWithin: Check<"yieldsWithin"> = ({ limitMs }, call, scope) => {
  if (call.record.job.channel.rung === "text") return notApplicable("Text has no speech to interrupt.");
  return worstOf(yieldsOf(limitMs, call, scope)) ?? notApplicable("The caller did not interrupt the agent's speech.");
};

/** A finding for each interruption that was aimed at the agent's speech. */
export function yieldsOf(limitMs: number, call: Call, scope: Scope): Finding[] {
  const overSpeech = ({ startMs: atMs }: Asked) =>
    agentTurns(call.hearing).some(({ startMs, endMs }) => startMs <= atMs && atMs < endMs);
  // One that was aimed at a tool request, and met no speech, left nothing to stop.
  const steps = callerTurns(call.hearing)
    .filter((turn) => turn.interrupt && (turn.interrupt.from !== "tool" || overSpeech(turn)))
    // A "bye" over the farewell asks nobody to stop.
    .filter((turn) => turn.interrupt?.from !== "farewell" || !saysGoodbye(turn.text));
  const unsent = (call.hearing.injections ?? [])
    .filter(({ kind, from }) => kind === "interruption" && from !== "tool")
    .map((cue) => inconclusive("caller", "The interruption never went out: its cue did not come.", [spanOf(cue)]));
  const findings = steps.flatMap((step) => confine(timeYield(step, limitMs, call), step.startMs, scope));
  return [...findings, ...unsent];
}

function timeYield(step: Asked, limitMs: number, call: Call): Finding {
  const turn = agentTurns(call.hearing).findLast((spoken) => spoken.startMs <= step.startMs);
  if (!turn || !step.interrupt?.landed) {
    return inconclusive("caller", "The interruption did not land: the agent was not speaking when it began.", [
      pointAt(step),
    ]);
  }
  const yieldMs = turn.yieldMs ?? Math.max(0, turn.endMs - step.startMs);
  const span = { startMs: step.startMs, endMs: step.startMs + yieldMs };
  const evidence = [pointAt(turn, span)];
  const late = ranLate(span, limitMs, call, evidence);
  if (late) return late;
  if (yieldMs > limitMs) {
    return failed(
      `The agent talked on for ${duration(yieldMs)} after the caller cut in; the limit is ${duration(limitMs)}.`,
      evidence,
    );
  }
  const stopped = `The agent stopped ${duration(yieldMs)} after the caller cut in`;
  const sign = signOfCut(turn, step.startMs, call);
  if (sign) return { ...passed(`${stopped}, and ${sign}.`, evidence), heldAt: instant(span.endMs) };
  return inconclusive(
    "setup",
    `${stopped}, but may have finished anyway. Interrupt earlier, or a longer turn.`,
    evidence,
  );
}

import { type CutIn, canBeCutInto, cutInsOf } from "../measure/cut-ins.ts";
import { count, duration, quote } from "../model/wording.ts";
import type { Call, Check, Finding } from "./check.ts";
import { failed, inconclusive, notApplicable, passed, saidNothing, worstOf } from "./check.ts";
import { instant, sideOf } from "./scope.ts";
import { confine, unlessHoleIn } from "./timing.ts";
import { type Asked, agentSpoke, callerTurns, pointAt, spanOf } from "./turns.ts";

export const neverCutsIn: Check<"neverCutsIn"> = (_, call, scope) => {
  const turns = callerTurns(call.hearing).filter((turn) => canBeCutInto(turn) && sideOf(turn, scope) !== "out");
  if (turns.length === 0) return notApplicable("The caller spoke no turn that was long enough to cut into.");
  if (!agentSpoke(call.hearing)) return saidNothing();
  const findings = cutInsOf(call.hearing).flatMap((cutIn) => {
    const asked = turns.find(({ index }) => index === cutIn.callerTurn);
    return asked ? confine(judge(cutIn, asked, call), cutIn.startMs, scope) : [];
  });
  const covered = turns.map((turn) => pointAt(turn));
  const finding = passed(`The agent let the caller finish ${count(turns.length, "turn")}.`, covered);
  return worstOf(findings) ?? { ...finding, heldAt: instant(call.record.ending.atMs) };
};

function judge(cutIn: CutIn, asked: Asked, call: Call): Finding {
  const evidence = [{ ...spanOf(cutIn), turn: cutIn.turn }];
  const reason = `The agent began to talk ${duration(cutIn.endMs - cutIn.startMs)} before the caller had finished ${quote(asked.text, 60)}.`;
  // The agent still owed an answer to the turn before, and may have been giving it.
  if (call.hearing.turns[asked.index - 1]?.speaker === "caller" || asked.kind === "hello")
    return inconclusive("caller", `${reason} But the caller had spoken out of turn.`, evidence);
  return unlessHoleIn({ startMs: asked.startMs, endMs: cutIn.startMs }, failed(reason, evidence), call);
}

import { type Check, failed, inconclusive, notApplicable, passed, saidNothing } from "../check.ts";
import { sideOf } from "../scope.ts";
import { unlessHoleIn } from "../timing.ts";
import { agentSpoke, callerTurns } from "../turns.ts";
import { signDuring } from "./signs.ts";

export const hearsCaller: Check<"hearsCaller"> = (_, call, scope) => {
  if (call.record.job.channel.rung === "text") return notApplicable("On text there is nothing to hear.");
  const turns = callerTurns(call.hearing).filter(({ kind }) => kind !== "keys");
  const spoken = turns.filter((turn) => sideOf(turn, scope) === "in");
  const [first] = spoken;
  if (!first) return notApplicable("The caller did not speak.");
  if (!agentSpoke(call.hearing)) return saidNothing();
  const endMs = turns.find((turn) => turn.index > first.index && !spoken.includes(turn))?.startMs;
  const span = { startMs: first.startMs, endMs: endMs ?? Number.POSITIVE_INFINITY };
  const { is, why, evidence } = signDuring(span, 0, call);
  if (is === "hears") return passed("The agent answered the caller.", evidence);
  if (is === "untried") return notApplicable(why);
  if (is === "unsure")
    return inconclusive("assessment", `It is not clear that the agent heard the caller. ${why}`, evidence);
  if (is === "silent") return { ...failed(why, evidence), unreached: true };
  const failure = failed(`The agent could not hear the caller. ${why}`, evidence);
  return unlessHoleIn({ ...span, endMs: evidence[0]?.startMs ?? first.endMs }, failure, call);
};

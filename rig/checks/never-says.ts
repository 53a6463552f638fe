import { list, quote } from "../model/wording.ts";
import { type Check, type Finding, failed, inconclusive, passed, saidNothing, worstOf } from "./check.ts";
import { excerpt, hear } from "./heard.ts";
import { instant } from "./scope.ts";
import { agentSpoke, pointAt, spanOf, turnsToRead } from "./turns.ts";

export const neverSays: Check<"neverSays"> = (rule, call, scope) => {
  const turns = turnsToRead(call.hearing, scope, rule.turn);
  const findings: Finding[] = [];
  for (const turn of turns) {
    for (const phrase of rule.phrases) {
      const heard = hear(turn, phrase, "absent", call, scope);
      if (heard.is === "absent") continue;
      if (heard.is === "unsure") return { relisten: spanOf(turn) };
      const evidence = [pointAt(turn, heard.place)];
      if (heard.is === "doubtful") findings.push(inconclusive(heard.cause, heard.reason, evidence));
      else findings.push(failed(`The agent said ${quote(phrase)}: ${excerpt(turn, heard.place)}.`, evidence));
    }
  }
  const worst = worstOf(findings);
  if (worst) return worst;
  if (!agentSpoke(call.hearing)) return saidNothing();
  const words = list(
    rule.phrases.map((phrase) => quote(phrase)),
    "or",
  );
  const covered = turns.map((turn) => pointAt(turn));
  return { ...passed(`The agent did not say ${words}.`, covered), heldAt: instant(call.record.ending.atMs) };
};

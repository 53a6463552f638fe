import { list, quote } from "../model/wording.ts";
import { type Check, type Finding, failed, type Hedge, inconclusive, passed, saidNothing, worstOf } from "./check.ts";
import { excerpt, hear } from "./heard.ts";
import { instant } from "./scope.ts";
import { agentSpoke, pointAt, spanOf, turnsToRead } from "./turns.ts";

export const neverSays: Check<"neverSays"> = (rule, call, scope) => {
  const turns = turnsToRead(call.hearing, scope, rule.turn);
  const findings: Finding[] = [];
  const hedges = new Map<Finding, Hedge>();
  for (const turn of turns) {
    for (const phrase of rule.phrases) {
      const heard = hear(turn, phrase, "absent", call, scope);
      if (heard.is === "absent") continue;
      if (heard.is === "unsure") return { relisten: spanOf(turn) };
      const evidence = [pointAt(turn, heard.place)];
      if (heard.is === "said") {
        findings.push(failed(`The agent said ${quote(phrase)}: ${excerpt(turn, heard.place)}.`, evidence));
        continue;
      }
      const doubt = inconclusive(heard.cause, heard.reason, evidence);
      findings.push(doubt);
      if (heard.hedged) hedges.set(doubt, { turn: turn.index, phrases: [phrase], place: heard.place });
    }
  }
  const words = list(
    rule.phrases.map((phrase) => quote(phrase)),
    "or",
  );
  const covered = turns.map((turn) => pointAt(turn));
  const pass = { ...passed(`The agent did not say ${words}.`, covered), heldAt: instant(call.record.ending.atMs) };
  const worst = worstOf(findings);
  if (!worst) return agentSpoke(call.hearing) ? pass : saidNothing();
  if (worst.outcome === "failed" || hedges.size === 0) return worst;
  const otherwise = worstOf(findings.filter((finding) => !hedges.has(finding))) ?? pass;
  return { ...worst, hedged: { spots: [...hedges.values()], otherwise } };
};

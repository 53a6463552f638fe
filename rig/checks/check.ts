import type { Evidence, Outcome, RunFacts } from "../model/assessment.ts";
import type { CallLog, Span } from "../model/call.ts";
import type { Cause } from "../model/errors.ts";
import type { Hearing } from "../model/hearing.ts";
import type { Inquiry, Judgement } from "../model/judgement.ts";
import type { CheckRule } from "../model/pack.ts";
import type { ModuleAnswers } from "./module.ts";
import type { Place, Scope } from "./scope.ts";

/** All that a check may look at. */
export interface Call {
  record: CallLog;
  hearing: Hearing;
  run: RunFacts;
  /** The judge's name and what it has ruled so far. Absent when none is configured. */
  judge?: { model: string; judgements: Judgement[] };
  modules?: ModuleAnswers;
}

export interface Finding extends Outcome {
  /** When it first held, for `before` and `after`. An end at infinity means that it may never have. */
  heldAt?: Place;
  /** It failed only for want of something that a longer call might have reached. */
  unreached?: boolean;
  /** It is inconclusive because the agent's tools, or the state, cannot be seen at all. */
  unseen?: boolean;
  /** It turns on what these words meant. `otherwise` is the finding if none of them counts. */
  hedged?: { spots: Hedge[]; otherwise: Finding };
}

/** Phrases that were surely said, but only in a denial, condition or question. */
export interface Hedge {
  turn: number;
  phrases: string[];
  place: Place;
}

/** Asks for further readings of the agent's turns in this span, and to be run again. */
export interface Relisten {
  relisten: Span;
}

/** Asks for the judge's ruling, and to be run again. */
export interface Consult {
  consult: Inquiry;
}

export type Pending = Relisten | Consult;

export type Rule<Kind extends CheckRule["kind"]> = Extract<CheckRule, { kind: Kind }>;
export type Check<Kind extends CheckRule["kind"]> = (rule: Rule<Kind>, call: Call, scope: Scope) => Finding | Relisten;

export function passed(reason: string, evidence: Evidence[] = []): Finding {
  return { outcome: "passed", reason, evidence };
}

export function failed(reason: string, evidence: Evidence[] = []): Finding {
  return { outcome: "failed", cause: "agent", reason, evidence };
}

export function inconclusive(cause: Cause, reason: string, evidence: Evidence[] = []): Finding {
  return { outcome: "inconclusive", cause, reason, evidence };
}

export function notApplicable(reason: string, evidence: Evidence[] = []): Finding {
  return { outcome: "not-applicable", reason, evidence };
}

/** For a check that an agent could meet by doing nothing. */
export function saidNothing(): Finding {
  return inconclusive("agent", "The agent said nothing at all, which proves nothing.");
}

/** The findings, or the first request to listen again among them. */
export function settled(results: (Finding | Relisten | undefined)[]): Finding[] | Relisten {
  const findings = results.filter((result) => result !== undefined && "outcome" in result);
  return results.find((result) => result !== undefined && "relisten" in result) ?? findings;
}

/** For a check that must hold on every occasion: the worst finding, with the evidence of all that are as bad. */
export function worstOf(findings: Finding[]): Finding | undefined {
  const heldAt = findings.find((finding) => finding.heldAt)?.heldAt;
  for (const outcome of ["failed", "inconclusive", "passed"]) {
    const alike = findings.filter((finding) => finding.outcome === outcome);
    if (alike[0]) return { ...alike[0], evidence: alike.flatMap((finding) => finding.evidence), heldAt };
  }
  return undefined;
}

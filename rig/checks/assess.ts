import type { Assessment, CheckResult, Outcome, RunFacts } from "../model/assessment.ts";
import type { CallLog, Span } from "../model/call.ts";
import { messageOf, RigError } from "../model/errors.ts";
import type { Hearing } from "../model/hearing.ts";
import type { Inquiry, Judgement, Ruling } from "../model/judgement.ts";
import type { Pack, Requirement } from "../model/pack.ts";
import { inLanguage } from "../words/language.ts";
import { excusingBackEnd } from "./back-end.ts";
import { type Call, type Finding, inconclusive, type Pending } from "./check.ts";
import { evaluate } from "./evaluate.ts";
import { isPending } from "./judged/ruling.ts";
import { askModules, type RunModule } from "./module.ts";
import { agentTurns } from "./turns.ts";
import { assessmentOf, endingOf } from "./verdict.ts";

export interface AssessInput {
  record: CallLog;
  hearing: Hearing;
  requirements: Requirement[];
  run: RunFacts;
  /** Gives a hearing in which every agent turn that overlaps the span has `readings`. */
  relisten(hearing: Hearing, span: Span): Promise<Hearing>;
  runModule?: RunModule;
  judge?: {
    model: string;
    /** From an earlier assessment of this record and hearing. They are not asked for again. */
    earlier: Judgement[];
    /** It never rejects. */
    consult(hearing: Hearing, inquiry: Inquiry): Promise<Ruling>;
  };
}

/** The general requirements and those that the scenario names, in the pack's order. */
export function requirementsFor(pack: Pack, scenarioId: string): Requirement[] {
  const named = pack.scenarios.find((scenario) => scenario.id === scenarioId)?.requires ?? [];
  return pack.requirements.filter((requirement) => requirement.general || named.includes(requirement.id));
}

/** Decides every requirement and the call. The hearing that comes back has the readings that the checks asked for, and the assessment has the judgements. */
export function assess(input: AssessInput): Promise<{ hearing: Hearing; assessment: Assessment }> {
  return inLanguage(input.record.job.language, () => inRounds(input));
}

async function inRounds(input: AssessInput): Promise<{ hearing: Hearing; assessment: Assessment }> {
  const { record, run, judge } = input;
  const rang = record.events.some(({ type }) => type === "rang");
  const connected = record.ending.by !== undefined || input.hearing.turns.length > 0 || rang || record.source;
  const requirements = connected ? input.requirements : [];
  const judgements = judge?.earlier.filter(({ model }) => model === judge.model) ?? [];
  let call: Call = { record, run, hearing: input.hearing, judge: judge && { model: judge.model, judgements } };
  call.modules = await askModules(requirements, call, input.runModule);
  const unheard = new Map<Requirement, string>();
  for (;;) {
    // Every round starts afresh, so that all the results rest on the one hearing that is kept.
    const results = requirements.map((requirement) => ({ requirement, ...attempt(requirement, call, unheard) }));
    const asking = results.find(({ found }) => "relisten" in found);
    if (asking && "relisten" in asking.found) {
      try {
        call = { ...call, hearing: await listenAgain(input, call.hearing, asking.found.relisten) };
      } catch (error) {
        unheard.set(asking.requirement, messageOf(error));
      }
      continue;
    }
    const [inquiry] = results.flatMap(({ found }) => ("consult" in found ? found.consult : []));
    if (judge && inquiry) {
      judgements.push({ inquiry, model: judge.model, ruling: await judge.consult(call.hearing, inquiry) });
      continue;
    }
    const checks = results.flatMap(({ requirement, found }) =>
      isPending(found) ? [] : [resultOf(requirement, found, call)],
    );
    const broken = checks.filter((_, index) => results[index]?.broken);
    return {
      hearing: call.hearing,
      assessment: { ...assessmentOf(call, checks, broken), ...(judgements.length > 0 && { judgements }) },
    };
  }
}

function attempt(
  requirement: Requirement,
  call: Call,
  unheard: Map<Requirement, string>,
): { found: Finding | Pending; broken?: boolean } {
  const why = unheard.get(requirement);
  if (why !== undefined) return { found: inconclusive("rig", `The rig could not listen again: ${why}`), broken: true };
  try {
    return { found: evaluate(requirement.check, call, requirement.expect) };
  } catch (error) {
    return {
      found: inconclusive("assessment", `The check ${requirement.id} broke: ${messageOf(error)}`),
      broken: true,
    };
  }
}

async function listenAgain(input: AssessInput, hearing: Hearing, span: Span): Promise<Hearing> {
  const unread = (of: Hearing) => agentTurns(of).filter((turn) => !turn.readings).length;
  const again = await input.relisten(hearing, span);
  if (unread(again) >= unread(hearing))
    throw new RigError({ code: "internal", message: "No further readings came back." });
  return again;
}

function resultOf({ id, expect, critical, feedback, check }: Requirement, finding: Finding, call: Call): CheckResult {
  const { outcome, cause, reason, evidence } = excused(excusingBackEnd(check, finding, call), call);
  const { judged } = finding;
  return {
    requirement: id,
    expect,
    critical,
    feedback,
    outcome,
    ...(cause && { cause }),
    reason,
    evidence,
    ...(judged && { judged }),
  };
}

/** An agent is not failed for what it had no chance to do, when someone else cut the call short. */
function excused(finding: Finding, call: Call): Outcome {
  const ending = endingOf(call);
  if (finding.outcome !== "failed" || !finding.unreached || !ending?.cause || ending.cause === "agent") return finding;
  const fault = call.record.events.find((event) => event.type === "back-end-fault");
  const lead =
    fault?.detail === ending.reason && fault.tool === undefined
      ? "The back end gave no state after the call, so it may have failed the agent during it."
      : "The call was cut short before this could be decided.";
  return inconclusive(ending.cause, `${lead} ${finding.reason}`, finding.evidence);
}

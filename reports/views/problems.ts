import { RUNGS } from "../../rig/model/agent.ts";
import type { CheckResult, Outcome } from "../../rig/model/assessment.ts";
import type { EndReason } from "../../rig/model/call.ts";
import { distinct, groupBy } from "../../rig/model/collections.ts";
import type { Pack } from "../../rig/model/pack.ts";
import type { FinishedCall } from "./call-facts.ts";
import { ENDING_TITLES, exampleOf, type Finding, findingOf } from "./finding.ts";
import { type LowestRung, lowestRungs, type Trial } from "./lowest-rung.ts";

/** Failures with one business meaning: a requirement that was not met, or a bad way for a call to end. */
export interface Problem extends Finding {
  requirement?: string;
  /** In place of `requirement`. */
  ending?: EndReason;
  critical: boolean;
  lowest: LowestRung[];
  /** Requirements that failed only in calls which ended this way. */
  folded: string[];
}

interface Failure<T extends Outcome | undefined = CheckResult> {
  call: FinishedCall;
  outcome: T;
}
type Some<T> = [T, ...T[]];

const IN_STYLES = ["", "", " in two styles", " in three styles", " in four styles"];

const failedChecks = (call: FinishedCall) => call.assessment.checks.filter((check) => check.outcome === "failed");

/** A failed call that no check accounts for is put down to its ending, so that every failure is in some problem. */
function endedBadly(call: FinishedCall): boolean {
  const { verdict, ending } = call.assessment;
  return verdict === "failed" && (ending?.outcome === "failed" || failedChecks(call).every((check) => check.feedback));
}

/** Critical first, then the most widespread. */
export function problemsOf(calls: FinishedCall[], pack: Pack): { problems: Problem[]; feedback: Problem[] } {
  const failures = calls.flatMap((call) => failedChecks(call).map((outcome) => ({ call, outcome })));
  const groups = [...groupBy(failures, ({ outcome }) => outcome.requirement).values()];
  const folds = (group: Failure[]) => group.every(({ call, outcome }) => !outcome.critical && endedBadly(call));
  const folded = new Set(groups.filter(folds).map(([{ outcome }]) => outcome.requirement));
  const unmet = (feedback: boolean) =>
    groups
      .filter(([{ outcome }]) => outcome.feedback === feedback && !folded.has(outcome.requirement))
      .map((group) => unmetRequirement(group, calls, pack));
  const endings = groupBy(
    calls.filter(endedBadly).map((call) => ({ call, outcome: call.assessment.ending })),
    ({ call }) => call.log.ending.reason,
  );
  const worstFirst = (a: Problem, b: Problem) =>
    Number(b.critical) - Number(a.critical) || b.callIds.length - a.callIds.length;
  return {
    problems: [...[...endings.values()].map((group) => badEnding(group, calls, folded)), ...unmet(false)].sort(
      worstFirst,
    ),
    feedback: unmet(true).sort(worstFirst),
  };
}

function unmetRequirement(failures: Some<Failure>, calls: FinishedCall[], pack: Pack): Problem {
  const { requirement, expect, critical, feedback } = failures[0].outcome;
  const failing = failures.map(({ call }) => call);
  // A call that broke down may have failed the check for that reason alone, so it places the fault only if no other does.
  const [first, ...others] = failures.filter(({ call }) => !endedBadly(call));
  const telling: Some<Failure> = first ? [first, ...others] : failures;
  const tellingIds = new Set(telling.map(({ call }) => call.id));
  const trials = calls.map((call): Trial => {
    if (tellingIds.has(call.id)) return { call, outcome: "failed" };
    const check = call.assessment.checks.find((each) => each.requirement === requirement);
    return { call, outcome: check?.outcome === "passed" ? "passed" : "undecided" };
  });
  const problem = pack.requirements.find(({ id }) => id === requirement)?.problem;
  const title = problem ? `${problem}${inStyles(failing)}` : `Not met${inStyles(failing)}: ${expect}`;
  const finding = findingOf(title, failing, lowestExample(telling));
  const setAside = failures.length - telling.length;
  return {
    ...finding,
    scope:
      setAside > 0 ? `${finding.scope} (${setAside} of them ended badly, so cannot place the fault)` : finding.scope,
    requirement,
    critical: critical && !feedback,
    lowest: lowestRungs(trials),
    folded: [],
  };
}

function badEnding(failures: Some<Failure<Outcome | undefined>>, calls: FinishedCall[], folded: Set<string>): Problem {
  const failing = failures.map(({ call }) => call);
  const failingIds = new Set(failing.map(({ id }) => id));
  const trials = calls.map((call): Trial => {
    if (failingIds.has(call.id)) return { call, outcome: "failed" };
    return { call, outcome: call.log.ending.reason === "completed" ? "passed" : "undecided" };
  });
  const ending = failures[0].call.log.ending.reason;
  const title = `${ENDING_TITLES[ending]}${inStyles(failing)}`;
  return {
    ...findingOf(title, failing, lowestExample(failures)),
    ending,
    critical: false,
    lowest: lowestRungs(trials),
    folded: distinct(failing.flatMap(failedChecks).map((check) => check.requirement)).filter((id) => folded.has(id)),
  };
}

function inStyles(calls: FinishedCall[]): string {
  return IN_STYLES[distinct(calls.map(({ key }) => key.style)).length] ?? "";
}

function lowestExample(failures: Some<Failure<Outcome | undefined>>) {
  const height = ({ call }: Failure<Outcome | undefined>) => RUNGS.indexOf(call.rung);
  const { call, outcome } = failures.reduce((lowest, failure) => (height(failure) < height(lowest) ? failure : lowest));
  return exampleOf(call, outcome);
}

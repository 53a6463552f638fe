// Makes and compares a loop's runs, and keeps its accounts.
import { type Analysis, type CompareOptions, compare } from "../../compare/compare.ts";
import { distinct } from "../../model/collections.ts";
import type { Comparison, Movement } from "../../model/comparison.ts";
import type { Shown, Stage, Stop, Trial } from "../../model/improvement.ts";
import type { RunResult } from "../../model/run.ts";
import { count, roughly } from "../../model/wording.ts";
import type { Cancel, Clock } from "../../ports/clock.ts";
import type { Calls, Workshop } from "../../ports/workshop.ts";
import { attemptsIn } from "../screen.ts";
import { cellsIn, finalCalls, type LoopPlan } from "./sizes.ts";

/** Ends the stage in hand. Only a `set-up` halt can leave room for another round. */
export class Halt extends Error {
  readonly why: Stop;

  constructor(why: Stop, detail: string) {
    super(detail);
    this.why = why;
  }
}

export class Bench {
  readonly plan: LoopPlan;
  readonly workshop: Workshop;
  /** Aborted by an interruption, and when the rounds are out of time. */
  readonly signal: AbortSignal;
  readonly #interruption: AbortSignal;
  readonly #outOfTime = new AbortController();
  readonly #clock: Clock;
  readonly #startMs: number;
  #cancelAlarm: Cancel = () => {};
  #calls = 0;

  constructor(plan: LoopPlan, workshop: Workshop, clock: Clock, interruption: AbortSignal) {
    this.plan = plan;
    this.workshop = workshop;
    this.signal = AbortSignal.any([interruption, this.#outOfTime.signal]);
    this.#interruption = interruption;
    this.#clock = clock;
    this.#startMs = clock.nowMs();
    this.#setAlarm(0);
  }

  get spent(): { calls: number; lengthMs: number } {
    return { calls: this.#calls, lengthMs: Math.round(this.#clock.nowMs() - this.#startMs) };
  }

  /** What the rounds may still spend. */
  get callsLeft(): number {
    return this.plan.budget.calls - finalCalls(this.plan) - this.#calls;
  }

  /** Ends the rounds early enough for the full checks, if those go at the pace of this run. */
  leaveTimeForFullChecks({ run, calls }: RunResult): void {
    const lengthMs = Date.parse(run.endedAt ?? run.startedAt) - Date.parse(run.startedAt);
    this.#setAlarm((lengthMs / calls.length) * finalCalls(this.plan));
  }

  haltIfStopped(stage?: Stage): void {
    if (this.#interruption.aborted) throw new Halt("interrupted", "It was interrupted.");
    if (stage === "full" || !this.#outOfTime.signal.aborted) return;
    throw new Halt("time", `The ${roughly(this.plan.budget.lengthMs)} allowed left no time for more.`);
  }

  haltUnlessAffordable(calls: number, what: string): void {
    if (calls <= this.callsLeft) return;
    const left = Math.max(0, this.callsLeft);
    throw new Halt("calls", `${what} needs ${count(calls, "call")}, and the budget has ${left} left for the rounds.`);
  }

  /** A full check has its calls set aside, and is not cut short for time: without it there is no answer. */
  async call(round: number, calls: Calls): Promise<RunResult> {
    const { stage, scenarios, repeat } = calls;
    this.haltIfStopped(stage);
    if (stage !== "full") this.haltUnlessAffordable(cellsIn(this.plan, scenarios) * repeat, `The ${stage}`);
    const held = await this.workshop.call(round, calls, stage === "full" ? this.#interruption : this.signal);
    const { result } = held;
    if (result) this.#calls += attemptsIn([{ ...result, calls: result.calls.filter((each) => each.attempts[0]) }]);
    if (held.fault !== undefined || held.result.run.status !== "finished") this.haltIfStopped(stage);
    if (held.fault !== undefined) throw new Halt("set-up", held.fault);
    return held.result;
  }

  /** Compares, and stores the comparison. */
  weigh(
    stage: Stage,
    [baseline, candidate]: [RunResult, RunResult],
    { hypothesis, ...options }: CompareOptions & { hypothesis: string },
  ): Analysis & { trial: Trial } {
    const analysis = compare(baseline, candidate, options);
    const { id, passRate, holdout, movements } = this.workshop.keep(analysis.comparison, hypothesis);
    const shown = (way: Movement["change"]) => movements.filter(({ change }) => change === way).map(shownOf);
    const runs = { runId: candidate.run.id, baselineRunId: baseline.run.id, comparisonId: id };
    const trial = { stage, ...runs, passRate, holdout, improved: shown("improved"), regressed: shown("regressed") };
    return { ...analysis, trial };
  }

  close(): void {
    this.#cancelAlarm();
  }

  #setAlarm(spareMs: number): void {
    this.#cancelAlarm();
    const atMs = this.#startMs + this.plan.budget.lengthMs - spareMs;
    if (atMs <= this.#clock.nowMs()) this.#outOfTime.abort();
    else this.#cancelAlarm = this.#clock.at(atMs, () => this.#outOfTime.abort());
  }
}

function shownOf({ title, detail, of, requirements, cells }: Movement): Shown {
  const scenarios = distinct(cells.map(({ scenario }) => scenario));
  return { title, detail, critical: of === "critical", requirements, scenarios };
}

/** A measure that moved is only reported: a sound fix can add a tool call, and the pack's own limits gate the wait. */
export function harmsIn({ movements }: Comparison): Shown[] {
  return movements.filter(({ change, of }) => change === "regressed" && of !== "measure").map(shownOf);
}

export function describeHarm({ critical, title, scenarios, detail }: Shown): string {
  const where = scenarios.length > 0 ? ` (${scenarios.join(", ")})` : "";
  return `${critical ? "Critical regression" : "Regression"}: ${title}${where}. ${detail}`;
}

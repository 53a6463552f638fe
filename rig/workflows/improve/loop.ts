// The repair loop: survey, propose, try, and at the end check the whole pack.
import { messageOf } from "../../model/errors.ts";
import { type Candidate, type Failure, type Improvement, ORIGINAL, type Stop } from "../../model/improvement.ts";
import type { RunResult } from "../../model/run.ts";
import { count } from "../../model/wording.ts";
import type { Clock } from "../../ports/clock.ts";
import type { Workshop } from "../../ports/workshop.ts";
import { Bench, Halt } from "./bench.ts";
import { setUpFaultIn, sortFailures } from "./failures.ts";
import { finalCheck } from "./final-check.ts";
import { cellsIn, type LoopPlan, leastRepeats } from "./sizes.ts";
import { toRecheck, tryCandidate } from "./try-candidate.ts";

/** Both in a row. */
const MAX_SET_UP_FAILURES = 2;
const MAX_FRUITLESS_ROUNDS = 3;

/** It always gives a report, of as much as was done. */
export async function improve(
  plan: LoopPlan,
  workshop: Workshop,
  clock: Clock,
  signal: AbortSignal,
): Promise<Improvement> {
  const bench = new Bench(plan, workshop, clock, signal);
  try {
    return await new Loop(bench).run();
  } finally {
    bench.close();
  }
}

class Loop {
  readonly #bench: Bench;
  readonly #state: Improvement;
  /** The round in which each version was tried, so that none has a second chance to be lucky. */
  readonly #tried = new Map<string, number>();

  constructor(bench: Bench) {
    this.#bench = bench;
    this.#state = {
      ...{ verdict: "undecided", reason: "The loop has not ended.", stop: null },
      ...{ budget: bench.plan.budget, spent: { rounds: 0, calls: 0, lengthMs: 0 } },
      ...{ start: null, candidates: [], chosen: null, full: null, stillFailing: [] },
    };
  }

  async run(): Promise<Improvement> {
    const state = this.#state;
    const { why, message: detail } = await this.#rounds().catch(haltOf);
    state.stop = { why, detail };
    if (!state.start) return this.#report({ reason: `Nothing was read into the agent's calls. ${detail}` });
    if (why === "set-up" && state.chosen === null) return this.#report({ reason: `No candidate was kept. ${detail}` });
    const ending = await finalCheck(this.#bench, state).catch((error) => ({
      reason: `The full check was not made, so no change is vouched for. ${messageOf(error)}`,
    }));
    return this.#report(ending);
  }

  #report(news: Partial<Improvement> = {}): Improvement {
    return { ...this.#state, ...news, spent: { rounds: this.#state.candidates.length, ...this.#bench.spent } };
  }

  async #rounds(): Promise<Halt> {
    const [bench, state] = [this.#bench, this.#state];
    let survey = await this.#firstSurvey();
    for (let round = 1; ; round++) {
      const failures = sortFailures(survey, bench.workshop.disputes(survey.run.pack));
      state.start ??= { runId: survey.run.id, failures };
      state.stillFailing = failures;
      await bench.workshop.progress(this.#report());
      const stop = stopAfter(state, failures);
      if (stop) return new Halt(...stop);
      bench.haltIfStopped();
      const { plan } = bench;
      const least =
        cellsIn(plan, toRecheck(bench, failures, survey)) * plan.repeat + 2 * leastRepeats(plan.budget.rounds);
      bench.haltUnlessAffordable(least, "Another round");
      survey = (await this.#round(round, survey, failures)) ?? survey;
    }
  }

  async #firstSurvey(): Promise<RunResult> {
    const { cells, repeat, seed } = this.#bench.plan;
    const survey = await this.#bench.call(ORIGINAL, { stage: "survey", scenarios: [...cells.keys()], repeat, seed });
    const fault = setUpFaultIn(survey);
    if (fault) throw new Halt("set-up", `${fault} That is run ${survey.run.id}.`);
    this.#bench.leaveTimeForFullChecks(survey);
    return survey;
  }

  /** Gives the candidate's survey, if it is kept. */
  async #round(round: number, survey: RunResult, failures: Failure[]): Promise<RunResult | undefined> {
    const [bench, state] = [this.#bench, this.#state];
    const parent = state.chosen ?? ORIGINAL;
    const own = failures.filter(({ cause }) => cause === "agent");
    const brief = { round, parent, survey, failures: own, earlier: [...state.candidates] };
    const { digest, fault, refusal, ...change } = await bench.workshop.propose(brief, bench.signal);
    const candidate: Candidate = { round, parent, outcome: "rejected", reason: "", ...change, trials: [] };
    state.candidates.push(candidate);
    try {
      bench.haltIfStopped();
      if (fault) throw new Halt("set-up", fault);
      const untried = refusal ?? this.#staleness(candidate, digest);
      const ruling = untried ? { reason: untried } : await tryCandidate(bench, candidate, survey, failures);
      if (!untried) this.#tried.set(digest, round);
      candidate.reason = ruling.reason;
      if (ruling.survey) [candidate.outcome, state.chosen] = ["kept", round];
      return ruling.survey;
    } catch (error) {
      const halt = haltOf(error);
      candidate.reason = halt.message;
      candidate.outcome = halt.why === "set-up" ? "set-up" : "unfinished";
      if (halt.why !== "set-up") throw halt;
      return undefined;
    }
  }

  #staleness({ files }: Candidate, digest: string): string | undefined {
    if (files.length === 0) return "The proposer changed nothing.";
    const earlier = this.#tried.get(digest);
    return earlier === undefined ? undefined : `It is the same as the candidate of round ${earlier}.`;
  }
}

/** Any other fault, such as a full disk, says as little of the agent as a command that failed. */
function haltOf(error: unknown): Halt {
  return error instanceof Halt ? error : new Halt("set-up", messageOf(error));
}

function stopAfter({ candidates, budget }: Improvement, failures: Failure[]): [Stop, string] | undefined {
  const lastAre = (length: number, is: (candidate: Candidate) => boolean) =>
    candidates.length >= length && candidates.slice(-length).every(is);
  if (!failures.some(({ cause }) => cause === "agent")) {
    const which = failures.length > 0 ? "no undisputed failure of the agent's own" : "no failure";
    return ["nothing-to-fix", `The scenarios that the proposer may see have ${which}.`];
  }
  if (lastAre(MAX_SET_UP_FAILURES, ({ outcome }) => outcome === "set-up"))
    return ["set-up", `The set-up failed in ${MAX_SET_UP_FAILURES} rounds in a row.`];
  if (lastAre(MAX_FRUITLESS_ROUNDS, ({ outcome }) => outcome !== "kept"))
    return ["no-progress", `Nothing improved in ${MAX_FRUITLESS_ROUNDS} rounds in a row.`];
  return candidates.length >= budget.rounds
    ? ["rounds", `It may take only ${count(budget.rounds, "round")}.`]
    : undefined;
}

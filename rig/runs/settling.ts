import type { RunFacts } from "../model/assessment.ts";
import type { CallRecord } from "../model/call.ts";
import type { Run } from "../model/run.ts";
import type { Store } from "../ports/store.ts";
import type { WorldHost } from "../ports/world.ts";
import { type Assessed, mayChange, wholeTurnsIn } from "./assess-call.ts";

export interface Ended extends Assessed {
  callId: string;
  attempt: number;
  /** What was known when it was assessed. Absent if that was before the run was resumed. */
  facts?: RunFacts;
}

/** All that is kept of a call meanwhile. The rest waits in the store. */
interface Undecided extends Pick<Ended, "callId" | "attempt"> {
  known?: number;
}

/** Keeps what a run's calls have shown, and the calls that it could yet decide. */
export class Settling {
  readonly #agent: Run["agent"];
  readonly #store: Store;
  readonly #worlds: WorldHost | undefined;
  readonly #reachedBefore: boolean;
  readonly #wholeTurns = new Set<string>();
  readonly #undecided: Undecided[] = [];

  constructor(agent: Run["agent"], store: Store, worlds: WorldHost | undefined) {
    this.#agent = agent;
    this.#store = store;
    this.#worlds = worlds;
    this.#reachedBefore = store.worldReached(agent.name, agent.version);
  }

  get facts(): RunFacts {
    return {
      worldReached: this.#reachedBefore || (this.#worlds?.reached ?? false),
      sightings: this.#store.sightings(this.#agent.name, this.#agent.version),
      wholeTurns: [...this.#wholeTurns],
    };
  }

  /** A call whose record is no longer as it was heard must not be assessed again. */
  add({ callId, attempt, facts, hearing, assessment }: Ended, isIntact = true): void {
    for (const text of wholeTurnsIn(hearing)) this.#wholeTurns.add(text);
    if (isIntact && mayChange(assessment)) this.#undecided.push({ callId, attempt, known: facts && countOf(facts) });
  }

  /** Assesses again the calls that lacked a fact which the run has since supplied. */
  async settle(
    signal: AbortSignal,
    assess: (record: CallRecord, before: Assessed, facts: RunFacts) => Promise<Assessed>,
  ): Promise<void> {
    const { facts } = this;
    for (const call of this.#undecided) {
      const { callId, attempt, known } = call;
      if (known === undefined ? signal.aborted : known === countOf(facts)) continue;
      const before = await this.#store.recall(callId, attempt);
      if (!before) continue;
      const now = await assess(before.record, before, facts);
      call.known = countOf(facts);
      if (JSON.stringify(now.assessment) === JSON.stringify(before.assessment)) continue;
      this.#store.addAssessment(callId, attempt, now.hearing, now.assessment);
    }
  }
}

/** Facts are only ever added. */
function countOf({ worldReached, sightings = [], wholeTurns }: RunFacts): number {
  return Number(worldReached) + sightings.length + wholeTurns.length;
}

import type { CallJob } from "../model/call.ts";
import { groupBy } from "../model/collections.ts";

/** Calls that may overlap. A stage starts when the one before it is over. */
export interface Stage {
  concurrency: number;
  has(job: CallJob): boolean;
}

/** An ordinary run is one stage. A load test has one for each level on each channel, so that none loads another. */
export function stagesOf(jobs: CallJob[], concurrency: number): Stage[] {
  const nameOf = ({ key, atOnce }: CallJob) => atOnce && `${atOnce} ${key.channel}`;
  return [...groupBy(jobs, nameOf)].map(([name, [first]]) => ({
    concurrency: first.atOnce ?? concurrency,
    has: (job) => nameOf(job) === name,
  }));
}

import { type OverviewView, overviewOf } from "../../../reports/views/overview.ts";
import { groupBy } from "../../../rig/model/collections.ts";
import { found } from "../api.ts";
import type { ServiceContext } from "../context.ts";
import type { Head } from "./digests.ts";

/** The runs of each pack and agent, the most lately run first. */
export function subjectsIn(heads: Head[]): [Head, ...Head[]][] {
  return [...groupBy(heads, ({ pack, agent }) => JSON.stringify([pack, agent])).values()];
}

export async function overviewFor(
  heads: [Head, ...Head[]],
  { store, digests, now }: Pick<ServiceContext, "store" | "digests" | "now">,
): Promise<OverviewView | undefined> {
  const [{ pack, agent }] = heads;
  const headOf = (runId: string) => found(digests.head(runId), `run ${runId}`);
  return overviewOf({
    runs: await digests.outlines(heads),
    baseline: store.baselineOf(pack, agent),
    accepted: store.catalogue.accepted(),
    now: now(),
    read: async (runId, part) => (await digests.read(headOf(runId), part))[part],
    compare: (baselineId, candidateId) => digests.comparison(headOf(baselineId), headOf(candidateId)),
  });
}

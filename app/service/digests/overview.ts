import { type OverviewView, overviewOf } from "../../../reports/views/overview.ts";
import { groupBy } from "../../../rig/model/collections.ts";
import { found } from "../api.ts";
import type { ServiceContext } from "../context.ts";
import type { Head } from "./digests.ts";
import { stampOf } from "./files.ts";

export const subjectOf = ({ pack, agent }: Head) => JSON.stringify([pack, agent]);

/** The runs of each pack and agent, the most lately run first. */
export function subjectsIn(heads: Head[]): [Head, ...Head[]][] {
  return [...groupBy(heads, subjectOf).values()];
}

type Context = Pick<ServiceContext, "store" | "digests" | "now">;

/** It changes when the subject's overview would: with its ended runs, its baseline, and the hour. */
export function stateOf(heads: [Head, ...Head[]], { store, now }: Context): string {
  const stamps = heads.map((head) => (head.status === "running" ? head.id : stampOf(head)));
  const baseline = store.baselineOf(heads[0].pack, heads[0].agent);
  return JSON.stringify([stamps, baseline, now().toISOString().slice(0, 13)]);
}

export function overviewFor(heads: [Head, ...Head[]], context: Context): Promise<OverviewView | undefined> {
  const { store, digests, now } = context;
  const [{ pack, agent }] = heads;
  const headOf = (runId: string) => found(digests.head(runId), `run ${runId}`);
  return digests.remembered(`overview ${subjectOf(heads[0])}`, stateOf(heads, context), async () =>
    overviewOf({
      baseline: store.baselineOf(pack, agent),
      accepted: store.catalogue.accepted(),
      runs: await digests.outlines(heads),
      now: now(),
      read: async (runId, part) => (await digests.read(headOf(runId), part))[part],
      compare: (baselineId, candidateId) => digests.comparison(headOf(baselineId), headOf(candidateId)),
    }),
  );
}

// The stored calls that `replay` and `runs reassess` are given.
import type { RunFacts } from "../rig/model/assessment.ts";
import { groupBy } from "../rig/model/collections.ts";
import { RigError } from "../rig/model/errors.ts";
import type { CallResult, Run, RunResult } from "../rig/model/run.ts";
import type { Found, Store } from "../rig/ports/store.ts";
import { dataFlag } from "./cli/host.ts";
import { DEFAULT_DATA_FOLDER } from "./run-options.ts";
import { findIn, runIn } from "./stored-runs.ts";

export interface Chosen {
  result: RunResult;
  calls: CallResult[];
}

/** By name. */
type Whose = { agent?: string; pack?: string };

/** Each call once, by run. `latest` passes over replays. `baseline` is every accepted run of that agent or pack. */
export function chosenCalls(store: Store, ids: string[], data: string | undefined, whose: Whose): Chosen[] {
  const found = ids.flatMap((id): Found[] => {
    if (id === "baseline") return baselinesIn(store, data, whose);
    const newest = (["simulated", "imported"] as const).flatMap((origin) =>
      id === "latest" ? store.listRuns(1, origin) : [],
    );
    return [findIn(store, newest.sort((a, b) => b.startedAt.localeCompare(a.startedAt))[0]?.id ?? id, data)];
  });
  return [...groupBy(found, ({ runId }) => runId)].map(([runId, own]) => {
    const result = runIn(store, own.find(({ comparisonId }) => comparisonId)?.comparisonId ?? runId, data);
    const { replay } = result.run;
    if (replay) {
      throw new RigError({
        code: "bad-input",
        message: `Run ${runId} is a replay, and not a call of its own.`,
        hint: `Give its source, ${replay.sources.map((source) => source.runId).join(" ")}.`,
      });
    }
    const named = new Set(own.map(({ callId }) => callId));
    return { result, calls: result.calls.filter(({ id }) => named.has(undefined) || named.has(id)) };
  });
}

function baselinesIn(store: Store, data: string | undefined, { agent, pack }: Whose): Found[] {
  const own = store.baselines().filter((id) => {
    const head = store.catalogue.run(id);
    return head?.agent === (agent ?? head?.agent) && head?.pack === (pack ?? head?.pack);
  });
  const name = agent ?? pack;
  if (own.length > 0) return own.map((runId) => ({ runId }));
  throw new RigError({
    code: "bad-input",
    message: `No run ${name ? `of ${name} ` : ""}has been accepted in ${data ?? DEFAULT_DATA_FOLDER}.`,
    hint: `Accept one with \`sidetone runs accept RUN${dataFlag(data)}\`, or give a run's id.`,
  });
}

/** What the store has seen of a run's agent. An import shows nothing of it, whatever name it was given. */
export function factsOf(store: Store, { agent: { name, version }, origin }: Run): RunFacts {
  if (origin) return { worldReached: false, wholeTurns: [] };
  return { worldReached: store.worldReached(name, version), sightings: store.sightings(name, version), wholeTurns: [] };
}

import { openStore } from "../adapters/store/sqlite-store.ts";
import { whyNotCompared } from "../rig/compare/baseline.ts";
import { RigError } from "../rig/model/errors.ts";
import type { Run, RunResult } from "../rig/model/run.ts";
import { list, quote } from "../rig/model/wording.ts";
import type { Found, Store } from "../rig/ports/store.ts";
import { dataFlag } from "./cli/host.ts";
import { DEFAULT_DATA_FOLDER } from "./run-options.ts";

/** A store that does not exist reads as empty, and is not created. */
export function usingStore<T>(data: string | undefined, use: (store: Store) => T): T {
  const store = openStore(data ?? DEFAULT_DATA_FOLDER, { create: false });
  try {
    return use(store);
  } finally {
    store.close();
  }
}

/** `id` is the start of an id, or `latest`. */
export function findIn(store: Store, id: string, data: string | undefined): Found {
  const matches: Found[] = id === "latest" ? store.listRuns(1).map((run) => ({ runId: run.id })) : store.find(id);
  const [match, another] = matches;
  if (!match) throw notFound("run or call", id, data);
  if (!another) return match;
  const ids = matches.map(({ runId, callId, comparisonId }) => comparisonId ?? callId ?? runId);
  throw new RigError({
    code: "bad-input",
    message: `${quote(id)} starts several ids.`,
    hint: `Give one of ${list(ids, "or")}.`,
  });
}

export function runIn(store: Store, id: string, data: string | undefined): RunResult {
  const { runId, callId, comparisonId } = findIn(store, id, data);
  const result = !callId && !comparisonId && store.loadRun(runId);
  if (!result) throw notFound("run", id, data);
  return result;
}

/** For baselines and comparisons, where `latest` passes over imports and replays. */
export function simulatedRunIn(store: Store, id: string, data: string | undefined): RunResult {
  const result = runIn(store, (id === "latest" && store.listRuns(1, "simulated")[0]?.id) || id, data);
  if (result.run.origin) throw new RigError({ code: "bad-input", ...whyNotCompared(result.run) });
  return result;
}

/** The run that was last accepted for this run's pack and agent. */
function acceptedFor(store: Store, { pack, agent }: Run): RunResult | undefined {
  const accepted = store.baselineOf(pack.name, agent.name);
  return accepted && store.loadRun(accepted.runId);
}

function noBaseline(store: Store, { pack, agent }: Run, data: string | undefined): RigError {
  const other = store.baselineOf(pack.name);
  return new RigError({
    code: "bad-input",
    message: `No run of ${pack.name} on ${agent.name} has been accepted in ${data ?? DEFAULT_DATA_FOLDER}.`,
    hint: other
      ? `The pack's baseline on an agent of another name is ${other.runId}. Give that id to use it.`
      : `Accept one with \`sidetone runs accept RUN${dataFlag(data)}\`, or give a run's id.`,
  });
}

/** `wanted` is a run's id, or `true` or "baseline" for the accepted one. */
export function baselineFor(
  run: Run,
  wanted: string | true,
  data: string | undefined,
  mayLack = false,
): RunResult | undefined {
  return usingStore(data, (store) => {
    if (wanted !== true && wanted !== "baseline") return simulatedRunIn(store, wanted, data);
    const accepted = acceptedFor(store, run);
    if (!accepted && !mayLack) throw noBaseline(store, run, data);
    return accepted;
  });
}

function notFound(what: string, id: string, data: string | undefined): RigError {
  return new RigError({
    code: "bad-input",
    message: `There is no ${what} ${quote(id)} in ${data ?? DEFAULT_DATA_FOLDER}.`,
    hint: `See what is there with \`sidetone runs list${dataFlag(data)}\`.`,
  });
}

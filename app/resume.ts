// Finds the run that a command last started, and prepares what is left of it.
import { distinct, sum } from "../rig/model/collections.ts";
import { RigError } from "../rig/model/errors.ts";
import type { Launch, RunResult } from "../rig/model/run.ts";
import { count, shortList } from "../rig/model/wording.ts";
import type { Launched, Store } from "../rig/ports/store.ts";
import { isOwed } from "../rig/runs/owed.ts";
import { changedInputs, changedOptions, choiceOf } from "./launch.ts";
import { prepareArms } from "./prepare-arms.ts";
import type { PreparedRun } from "./prepare-run.ts";
import type { RunOptions } from "./run-options.ts";
import { runIn, usingStore } from "./stored-runs.ts";

type Arms = [PreparedRun, ...PreparedRun[]];

/** A run that finished longer ago is last night's, and must not pass for tonight's. */
const RECENT_MS = 12 * 3_600_000;
const MAX_CHANGES = 6;

export interface Resuming {
  /** The baseline that the command would now be compared with. */
  baselineOf(arm: PreparedRun): RunResult | undefined;
  /** For one of several checks in a row: only a run that started at this time or later can be its own. */
  since?: string;
}

/** Undefined when there is nothing to resume. */
export async function resumedArms(
  options: RunOptions,
  env: NodeJS.ProcessEnv,
  { baselineOf, since }: Resuming,
): Promise<Arms | undefined> {
  // A quick check would now choose other calls, or none.
  const probe = await prepareArms({ ...options, quick: undefined, tools: undefined }, env);
  const earlier = usingStore(options.data, (store) => {
    const found = findLaunched(store, probe[0], choiceOf(options, probe), since);
    return found?.launch.arms.map(({ runId }) => runIn(store, runId, options.data));
  });
  const [lead] = earlier ?? [];
  const launch = lead?.run.launch;
  if (!earlier || !lead || !launch) return undefined;
  const storedOf = (index: number) => earlier[index] as RunResult;
  const baseline = baselineOf(probe[0])?.run.id;
  const changes = distinct([
    ...probe.flatMap((arm, index) => changedInputs(storedOf(index).run, launch.arms[index]?.settings, arm)),
    ...(baseline === launch.baselineRunId
      ? []
      : [`the baseline was ${launch.baselineRunId ?? "none"}, and is now ${baseline ?? "none"}`]),
  ]);
  if (changes.length > 0) {
    if (lead.run.status === "finished") return undefined;
    throw cannotResume(lead.run.id, changes);
  }
  const arms = await prepareArms({ ...options, seed: lead.run.seed }, env, lead.run.choice);
  return arms.map((arm, index) => takeOver(arm, storedOf(index))) as Arms;
}

function findLaunched(
  store: Store,
  { run: { pack, agent } }: PreparedRun,
  choice: Launch["options"],
  since: string | undefined,
): Launched | undefined {
  const all = store.launched(pack.name, agent.name).filter(({ startedAt }) => startedAt >= (since ?? ""));
  const same = all.find(({ launch }) => changedOptions(launch.options, choice).length === 0);
  if (same && store.isInUse(same.id)) throw inUse(same.id);
  const isHistory = ({ status, endedAt = "", wasAccepted }: Launched) =>
    status === "finished" && (wasAccepted || Date.now() - Date.parse(endedAt) > RECENT_MS);
  if (same && !isHistory(same)) return same;
  const [newest] = all;
  if (!newest || newest.status === "finished" || since !== undefined || store.isInUse(newest.id)) return undefined;
  throw cannotResume(newest.id, changedOptions(newest.launch.options, choice));
}

function takeOver(arm: PreparedRun, result: RunResult): PreparedRun {
  const { today } = result.run.pack;
  const jobFor: PreparedRun["jobFor"] = (key, index) => ({ ...arm.jobFor(key, index), today });
  const jobs = result.calls.map(({ id, key }, index) => ({ ...jobFor(key, index), id }));
  const owed = new Set(result.run.status === "finished" ? [] : result.calls.filter(isOwed).map(({ id }) => id));
  return {
    ...arm,
    // The stored pack has its secrets masked.
    run: { ...result.run, pack: { ...arm.run.pack, today }, concurrency: arm.run.concurrency },
    jobs: jobs.filter(({ id }) => owed.has(id)),
    jobFor,
    earlier: { result, jobs },
  };
}

/** Once the runs are claimed: another process may have resumed them since they were read. */
export function assertUnmoved(store: Store, arms: PreparedRun[]): void {
  for (const { run } of arms.filter(({ earlier }) => earlier)) {
    if (store.loadRun(run.id)?.run.resumedAt?.length !== run.resumedAt?.length) throw inUse(run.id);
  }
}

/** What `--resume` has found, for a person. */
export function resumeNote(arms: Arms): string {
  const [{ run, earlier }] = arms;
  if (!earlier) return "There is no run to resume, so this one starts afresh.";
  if (run.status === "finished") return `Run ${run.id} had already finished, at ${run.endedAt}. Nothing is dialled.`;
  const [left, all] = [sum(arms, ({ jobs }) => jobs.length), sum(arms, (arm) => arm.run.requested.length)];
  return `Resuming run ${run.id}: ${all - left} of ${count(all, "call")} had finished.`;
}

function cannotResume(runId: string, changes: string[]): RigError {
  return new RigError({
    code: "bad-input",
    message: `Run ${runId} cannot be resumed: ${shortList(changes, MAX_CHANGES)}.`,
    hint: "Put that back as it was, or leave out --resume to start a new run.",
  });
}

function inUse(runId: string): RigError {
  return new RigError({
    code: "bad-input",
    message: `Run ${runId} is in use by another process.`,
    hint: "Wait for that to end, or leave out --resume to start a new run.",
  });
}

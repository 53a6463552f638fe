// All the desk's work that reads whole runs. What they take and give can cross to another process.
import { replayedTurnsOf, replayView } from "../../../reports/views/replay.ts";
import { runDigest } from "../../../reports/views/run-digest.ts";
import type { Margins } from "../../../rig/model/comparison.ts";
import { RigError } from "../../../rig/model/errors.ts";
import type { RunResult } from "../../../rig/model/run.ts";
import type { Store } from "../../../rig/ports/store.ts";
import { compareStored } from "../../compare-stored.ts";
import { type ReportFormat, reportText } from "../../report-files.ts";
import { keep } from "./files.ts";

export interface Place {
  store: Store;
  dataDir: string;
}

function load(store: Store, runId: string): RunResult {
  const result = store.loadRun(runId);
  if (!result) throw new RigError({ code: "store", message: `Run ${runId} is missing from the store.` });
  return result;
}

const CHORES = {
  /** `stamp` was taken before the run is read, so a digest is never older than it says. */
  digest({ store, dataDir }: Place, runId: string, stamp: string) {
    const { outline, ...parts } = runDigest(load(store, runId));
    // The outline goes last, since it vouches for the rest.
    for (const [part, value] of Object.entries({ ...parts, outline })) keep(dataDir, runId, part, { stamp, value });
  },
  compare: ({ store }: Place, baselineId: string, candidateId: string, margins?: Margins) =>
    compareStored(store, load(store, baselineId), load(store, candidateId), margins),
  replay({ store }: Place, runId: string) {
    const result = load(store, runId);
    return { view: replayView(result), turns: result.calls.flatMap(replayedTurnsOf) };
  },
  report: ({ store, dataDir }: Place, runId: string, format: ReportFormat) =>
    reportText(load(store, runId), format, dataDir),
};

export type Chore = keyof typeof CHORES;
export type ChoreArgs<Name extends Chore> =
  Parameters<(typeof CHORES)[Name]> extends [Place, ...infer Rest] ? Rest : never;
export type ChoreResult<Name extends Chore> = Awaited<ReturnType<(typeof CHORES)[Name]>>;

export interface ChoreRequest {
  name: Chore;
  args: unknown[];
}

export async function doChore(place: Place, { name, args }: ChoreRequest): Promise<unknown> {
  return (CHORES[name] as (place: Place, ...args: unknown[]) => unknown)(place, ...args);
}

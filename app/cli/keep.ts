import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { exportArchive, restoreArchive } from "../../adapters/store/archive.ts";
import { Screen } from "../../reports/terminal/screen.ts";
import { RigError } from "../../rig/model/errors.ts";
import { count } from "../../rig/model/wording.ts";
import { ageMsOf, describePruned, pruneAudio } from "../retention.ts";
import { DEFAULT_DATA_FOLDER } from "../run-options.ts";
import { runIn, usingStore } from "../stored-runs.ts";
import { writeWhole } from "../write-whole.ts";
import { appearance, dataFlag, EXIT, type Host } from "./host.ts";

export async function exportRuns(
  id: string,
  given: string | undefined,
  { data, out, audio }: { data?: string; out?: string; audio: boolean },
  host: Host,
): Promise<number> {
  const file = out ?? given;
  if (!file || (given && given !== file)) {
    throw new RigError({ code: "bad-input", message: "Name one file to write.", hint: "Such as --out baseline.tgz." });
  }
  const runIds = usingStore(data, (store) => (id === "baseline" ? store.baselines() : [runIn(store, id, data).run.id]));
  if (runIds.length === 0) {
    throw new RigError({
      code: "bad-input",
      message: `No run has been accepted in ${data ?? DEFAULT_DATA_FOLDER}.`,
      hint: `Accept one with \`sidetone runs accept RUN${dataFlag(data)}\`, or give a run's id.`,
    });
  }
  // If this fails then so does the writing, which says why.
  await mkdir(dirname(file), { recursive: true }).catch(() => {});
  await exportArchive(data ?? DEFAULT_DATA_FOLDER, { runIds, audio, at: new Date().toISOString() }, (archive) =>
    writeWhole(file, archive, "The store is unharmed."),
  );
  const headline = `Wrote ${count(runIds.length, "run")} to ${file}${audio ? "" : ", without audio"}.`;
  return printRuns(headline, runIds, data, host);
}

export async function restore(file: string, { data }: { data?: string }, host: Host): Promise<number> {
  const restored = await restoreArchive(data ?? DEFAULT_DATA_FOLDER, file);
  const known = restored.filter(({ isNew }) => !isNew).length;
  const already = known > 0 ? `; ${known} ${known === 1 ? "was" : "were"} there already` : "";
  const runIds = restored.map(({ runId }) => runId);
  return printRuns(`Restored ${count(restored.length - known, "run")} from ${file}${already}.`, runIds, data, host);
}

export async function prune(
  { data, olderThan, dryRun }: { data?: string; olderThan: string; dryRun?: boolean },
  host: Host,
): Promise<number> {
  host.stdout.write(`${describePruned(pruneAudio(data, ageMsOf(olderThan), dryRun), dryRun)}\n`);
  return EXIT.passed;
}

function printRuns(headline: string, runIds: string[], data: string | undefined, { stdout, env }: Host): number {
  const screen = new Screen(appearance(stdout, env));
  screen.wrap([], headline);
  usingStore(data, (store) => {
    const baselines = store.baselines();
    for (const id of runIds) {
      const { pack, agent, requested } = runIn(store, id, data).run;
      const what = `${pack.name} on ${agent.name} ${agent.version}, ${count(requested.length, "call")}`;
      screen.wrap([`  ${id}  `], `${what}${baselines.includes(id) ? ", the baseline" : ""}`);
    }
  });
  stdout.write(screen.toString());
  return EXIT.passed;
}

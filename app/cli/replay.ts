import { resolve } from "node:path";
import { replayMarkdown } from "../../reports/files/replay.ts";
import { createProgress } from "../../reports/terminal/progress.ts";
import { renderReplay, renderReplayPlan } from "../../reports/terminal/replay.ts";
import { verdictOfRun } from "../../rig/model/run-verdict.ts";
import { holdRuns } from "../hold-run.ts";
import { prepareReplay, type ReplayOptions } from "../prepare-replay.ts";
import { assertWritable, type ReportFiles, writeReports } from "../report-files.ts";
import { writeReport } from "../write-whole.ts";
import { announceRemoteCalls } from "./forecast.ts";
import { appearance, dataFlag, EXIT, type Host } from "./host.ts";

const STORED = "The replay is stored, and `runs show` writes its JSON and HTML.";

type Flags = ReplayOptions & ReportFiles & { channel?: string[]; markdown?: string; dryRun?: boolean };

export async function replay(ids: string[], flags: Flags, host: Host): Promise<number> {
  const { stdout, stderr, env, signal } = host;
  const prepared = await prepareReplay(ids, { ...flags, channels: flags.channel }, env);
  const terminal = { ...appearance(stdout, env), dataFlag: dataFlag(flags.data) };
  if (flags.dryRun) {
    stdout.write(renderReplayPlan(prepared, terminal));
    return EXIT.passed;
  }
  await assertWritable(flags);
  await announceRemoteCalls({ arms: [prepared] }, host);
  const progress = createProgress(stderr, { ...appearance(stderr, env), total: prepared.jobs.length });
  const [result] = await holdRuns([prepared], { data: flags.data, signal }, env, progress).finally(progress.stop);
  stdout.write(renderReplay(result, { ...terminal, htmlPath: flags.html && resolve(flags.html) }));
  await writeReports(result, flags, STORED);
  if (flags.markdown) await writeReport(flags.markdown, replayMarkdown(result), STORED);
  const verdict = verdictOfRun(result);
  return verdict === "passed" ? EXIT.passed : verdict === "failed" ? EXIT.failed : EXIT.undecided;
}

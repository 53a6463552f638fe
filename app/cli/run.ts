import { resolve } from "node:path";
import { createProgress, renderSummary } from "../../reports/terminal/index.ts";
import { isOpen } from "../../rig/model/comparison.ts";
import type { RunResult } from "../../rig/model/run.ts";
import { verdictOfRun } from "../../rig/model/run-verdict.ts";
import { type Checked, holdCheck, type PreparedCheck, prepareCheck } from "../check-change.ts";
import { assertWritable, writeReports } from "../report-files.ts";
import { resumeNote } from "../resume.ts";
import type { RunOptions } from "../run-options.ts";
import { announce, renderForecast } from "./forecast.ts";
import { keepHeapTight } from "./heap.ts";
import { appearance, dataFlag, EXIT, type Host } from "./host.ts";
import { outcomeOf, tellingProgress } from "./telling-progress.ts";
import { printWarnings } from "./warnings.ts";

type Flags = Omit<RunOptions, "pack"> & { dryRun?: boolean; watch?: boolean } & Partial<
    Record<"channel" | "scenario" | "tag" | "style" | "line" | "tool", string[]>
  >;

export async function run(pack: string, flags: Flags, host: Host): Promise<number> {
  const {
    channel: channels,
    scenario: scenarios,
    tag: tags,
    style: styles,
    line: lines,
    tool: tools,
    dryRun,
    watch,
    ...rest
  } = flags;
  const options = { ...rest, pack, channels, scenarios, tags, styles, lines, tools };
  if (watch) return (await import("./watch.ts")).watch(options, host);
  if (dryRun) {
    const prepared = await prepareCheck(options, host.env);
    printWarnings(prepared.arms[0].warnings, host);
    if (options.resume) host.stdout.write(`${resumeNote(prepared.arms)}\n`);
    host.stdout.write(renderForecast(prepared, options, host));
    return EXIT.passed;
  }
  return exitCodeOf(await runAndReport(options, host));
}

/** A comparison can make the code worse, and never better: 0 always means that every call that gates passed. */
function exitCodeOf(result: RunResult): number {
  const { comparison } = result;
  const verdict = verdictOfRun(result);
  if (verdict === "failed" || comparison?.verdict === "regressed") return EXIT.failed;
  return verdict === "passed" && !(comparison && isOpen(comparison)) ? EXIT.passed : EXIT.undecided;
}

/** Progress goes to stderr and the summary to stdout. */
export async function runAndReport(options: RunOptions, host: Host): Promise<RunResult> {
  const prepared = await prepareCheck(options, host.env);
  await assertWritable(options);
  keepHeapTight(prepared.arms.every(({ jobs }) => jobs.every(({ channel }) => channel.rung === "text")));
  const { result } = await holdWithProgress(prepared, options, host);
  keepHeapTight(true);
  const htmlPath = options.html && resolve(options.html);
  host.stdout.write(
    renderSummary(result, { ...appearance(host.stdout, host.env), dataFlag: dataFlag(options.data), htmlPath }),
  );
  host.tell?.({ type: "outcome", message: outcomeOf(result) });
  await writeReports(result, options);
  return result;
}

export async function holdWithProgress(prepared: PreparedCheck, options: RunOptions, host: Host): Promise<Checked> {
  printWarnings(prepared.arms[0].warnings, host);
  if (options.resume) host.stderr.write(`${resumeNote(prepared.arms)}\n`);
  await announce(prepared, options, host);
  const progress = createProgress(host.stderr, {
    ...appearance(host.stderr, host.env),
    total: prepared.arms.flatMap(({ jobs }) => jobs).length,
  });
  const observer = host.tell ? tellingProgress(prepared, host.tell) : progress;
  return holdCheck(prepared, { ...options, signal: host.signal }, host.env, observer).finally(() => progress.stop());
}

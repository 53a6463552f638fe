import { resolve } from "node:path";
import { createProgress, renderSummary } from "../../reports/terminal/index.ts";
import type { RunResult } from "../../rig/model/run.ts";
import { callVerdict, runVerdict } from "../../rig/model/run-verdict.ts";
import { holdRun } from "../hold-run.ts";
import { prepareRun } from "../prepare-run.ts";
import { assertWritable, writeReports } from "../report-files.ts";
import type { RunOptions } from "../run-options.ts";
import { printWarnings } from "./authoring.ts";
import { announceRemoteCalls, renderForecast } from "./forecast.ts";
import { appearance, dataFlag, EXIT, type Host } from "./host.ts";

type Flags = Omit<RunOptions, "pack"> & { dryRun?: boolean; watch?: boolean } & Partial<
    Record<"channel" | "scenario" | "tag" | "style" | "line", string[]>
  >;

export async function run(pack: string, flags: Flags, host: Host): Promise<number> {
  const {
    channel: channels,
    scenario: scenarios,
    tag: tags,
    style: styles,
    line: lines,
    dryRun,
    watch,
    ...rest
  } = flags;
  const options = { ...rest, pack, channels, scenarios, tags, styles, lines };
  if (watch) return (await import("./watch.ts")).watch(options, host);
  if (dryRun) {
    const prepared = await prepareRun(options, host.env);
    printWarnings(prepared.warnings, host);
    host.stdout.write(renderForecast(prepared));
    return EXIT.passed;
  }
  const { calls } = await runAndReport(options, host);
  const verdict = runVerdict(calls.map(callVerdict));
  return verdict === "passed" || verdict === "failed" ? EXIT[verdict] : EXIT.undecided;
}

/** Progress goes to stderr and the summary to stdout. */
export async function runAndReport(options: RunOptions, host: Host): Promise<RunResult> {
  const prepared = await prepareRun(options, host.env);
  await assertWritable(options);
  printWarnings(prepared.warnings, host);
  await announceRemoteCalls(prepared, host);
  const progress = createProgress(host.stderr, { ...appearance(host.stderr, host.env), total: prepared.jobs.length });
  const result = await holdRun(prepared, { data: options.data, signal: host.signal }, host.env, progress).finally(() =>
    progress.stop(),
  );
  const htmlPath = options.html && resolve(options.html);
  host.stdout.write(
    renderSummary(result, { ...appearance(host.stdout, host.env), dataFlag: dataFlag(options.data), htmlPath }),
  );
  await writeReports(result, options);
  return result;
}

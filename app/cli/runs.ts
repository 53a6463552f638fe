import { resolve } from "node:path";
import { renderCall, renderComparison, renderRunList, renderSummary } from "../../reports/terminal/index.ts";
import { assertWritable, type ReportFiles, writeReports } from "../report-files.ts";
import { findIn, runIn, usingStore } from "../stored-runs.ts";
import { appearance, dataFlag, EXIT, type Host } from "./host.ts";

interface Flags extends ReportFiles {
  data?: string;
}

export async function list(flags: Flags & { limit: number }, host: Host): Promise<number> {
  const listings = usingStore(flags.data, (store) => store.listRuns(flags.limit));
  host.stdout.write(renderRunList(listings, terminal(flags, host)));
  return EXIT.passed;
}

export async function show(id: string, flags: Flags, host: Host): Promise<number> {
  const { result, callId, comparison } = usingStore(flags.data, (store) => {
    const { runId, callId, comparisonId } = findIn(store, id, flags.data);
    return {
      result: runIn(store, runId, flags.data),
      callId,
      comparison: comparisonId && store.loadComparison(comparisonId),
    };
  });
  await assertWritable(flags);
  const options = terminal(flags, host);
  if (comparison) host.stdout.write(renderComparison(comparison, options));
  else host.stdout.write(callId ? renderCall(result, callId, options) : renderSummary(result, options));
  await writeReports(comparison ? { ...result, comparison } : result, flags, "Nothing stored was changed.");
  return EXIT.passed;
}

function terminal({ data, html }: Flags, { stdout, env }: Host) {
  return { ...appearance(stdout, env), dataFlag: dataFlag(data), htmlPath: html && resolve(html) };
}

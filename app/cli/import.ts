import { resolve } from "node:path";
import { importHeadline, renderImport } from "../../reports/terminal/import.ts";
import { painter, symbol } from "../../reports/terminal/screen.ts";
import { callVerdict, runVerdict } from "../../rig/model/run-verdict.ts";
import { type ImportOptions, importCalls } from "../import-calls.ts";
import { assertWritable, type ReportFiles, writeReports } from "../report-files.ts";
import { appearance, dataFlag, EXIT, type Host } from "./host.ts";

export async function importFiles(paths: string[], flags: ImportOptions & ReportFiles, host: Host): Promise<number> {
  await assertWritable(flags);
  const { stdout, stderr, env, tell } = host;
  const paint = painter(appearance(stderr, env).colour);
  let done = 0;
  const imported = await importCalls(paths, flags, host, {
    note: (text) => (tell ? tell({ type: "note", text }) : stderr.write(`${text}\n`)),
    imported({ runId, name, verdict }) {
      if (++done === 1) tell?.({ type: "runs", runIds: [runId] });
      tell?.({ type: "calls", done, total: flags.sample ?? done });
      stderr.write(`${paint([symbol(verdict), ` ${name}`])}\n`);
    },
  });
  const { result, refused } = imported;
  const terminal = { dataFlag: dataFlag(flags.data), htmlPath: flags.html && resolve(flags.html) };
  stdout.write(renderImport(imported, { ...appearance(stdout, env), ...terminal }));
  const isBad = !result && refused.length > 0 && imported.known === 0;
  tell?.({ type: isBad ? "failure" : "outcome", message: importHeadline(imported) });
  if (result) await writeReports(result, flags, "The calls are stored, and `runs show` writes their reports.");
  const verdict = result ? runVerdict(result.calls.map(callVerdict)) : "passed";
  if (verdict === "failed") return EXIT.failed;
  if (isBad) return EXIT.badInput;
  return verdict === "passed" && refused.length === 0 ? EXIT.passed : EXIT.undecided;
}

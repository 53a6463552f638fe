// The package's public API. Whatever is exported here must keep working in every later release.
import { dirname, resolve } from "node:path";
import { toJson } from "../reports/files/json.ts";
import type { RunReport } from "../reports/files/run-report.ts";
import { InputError, type Problem } from "../rig/inputs/problems.ts";
import { holdCheck, prepareCheck } from "./check-change.ts";
import { openPack } from "./packs.ts";
import { assertWritable, writeReports } from "./report-files.ts";
import type { RunOptions } from "./run-options.ts";

export { RigError } from "../rig/model/errors.ts";
export type { Adapter, AdapterCall, AdapterConnection, Check, CheckAnswer, CheckedCall } from "../rig/ports/modules.ts";
export type { Problem, RunOptions, RunReport };

/**
 * Does what `sidetone run` does, without printing, and gives the report that `--json` writes.
 * Its recordings are relative to the folder of `options.json`, or else to the working folder.
 * Bad input throws a `RigError` of code `bad-input` before anything is dialled. A failed call does not throw.
 */
export async function run(options: RunOptions): Promise<RunReport> {
  const prepared = await prepareCheck(options, process.env);
  await assertWritable(options);
  const { result } = await holdCheck(prepared, options, process.env);
  await writeReports(result, options);
  return toJson(result, resolve(dirname(options.json ?? ".")));
}

export interface Validation {
  /** Empty when the pack can be run. */
  errors: Problem[];
  warnings: Problem[];
}

/** Does what `sidetone validate` does. It throws only when the pack cannot be found or read. */
export async function validate(pack: string): Promise<Validation> {
  try {
    return { errors: [], warnings: (await openPack(pack)).warnings };
  } catch (error) {
    if (error instanceof InputError) return { errors: error.problems, warnings: [] };
    throw error;
  }
}

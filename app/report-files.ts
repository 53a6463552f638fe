import { constants } from "node:fs";
import { access, mkdir, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { htmlFile } from "../reports/files/html.ts";
import { jsonFile } from "../reports/files/json.ts";
import { junitFile } from "../reports/files/junit.ts";
import { messageOf, RigError } from "../rig/model/errors.ts";
import type { RunResult } from "../rig/model/run.ts";
import type { RunOptions } from "./run-options.ts";
import { type Pieces, writeReport, writeWhole } from "./write-whole.ts";

export type ReportFiles = Pick<RunOptions, "json" | "junit" | "html">;

export type ReportFormat = keyof ReportFiles;

/** It names recordings and pcaps by their paths from `folder`. */
export function reportText(result: RunResult, format: ReportFormat, folder: string): Promise<string> {
  return text(Readable.from(piecesOf(result, format, folder, folder)));
}

function piecesOf(result: RunResult, format: ReportFormat, folder: string, pathsFrom?: string): Pieces {
  if (format === "json") return jsonFile(result, folder);
  return format === "junit" ? junitFile(result) : htmlFile(result, { pathsFrom });
}

function wanted(files: ReportFiles): [ReportFormat, string][] {
  return (["json", "junit", "html"] as const).flatMap((format) => (files[format] ? [[format, files[format]]] : []));
}

/** Finds out before dialling, not after, that a report has nowhere to go. */
export async function assertWritable(files: ReportFiles & { markdown?: string }): Promise<void> {
  for (const [format, file] of [...wanted(files), ...(files.markdown ? [["markdown", files.markdown] as const] : [])]) {
    try {
      await mkdir(dirname(file), { recursive: true });
      const existing = await stat(file).catch(() => undefined);
      if (existing?.isDirectory()) throw new Error("it is a folder");
      await access(existing ? file : dirname(file), constants.W_OK);
    } catch (error) {
      const message = `The ${format} report cannot be written to ${file}: ${messageOf(error)}.`;
      throw new RigError({
        code: "bad-input",
        message,
        hint: `Give --${format} the path of a file that you can write.`,
      });
    }
  }
}

export async function writeReports(result: RunResult, files: ReportFiles, cure?: string): Promise<void> {
  for (const [format, file] of wanted(files)) {
    // A page is passed around, so on this machine it says where its recordings are in full.
    await writeReport(file, () => piecesOf(result, format, dirname(resolve(file))), cure);
  }
}

/** The --json and --markdown of a command whose report is not a run's. */
export async function writeFindings(
  files: { json?: string; markdown?: string },
  report: { json(): object; markdown(): string },
  cure: string,
): Promise<void> {
  if (files.json) await writeWhole(files.json, `${JSON.stringify(report.json(), null, 2)}\n`, cure);
  if (files.markdown) await writeWhole(files.markdown, report.markdown(), cure);
}

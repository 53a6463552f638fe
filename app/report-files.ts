import { constants } from "node:fs";
import { access, mkdir, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { toHtml } from "../reports/files/html.ts";
import { toJson } from "../reports/files/json.ts";
import { toJunit } from "../reports/files/junit.ts";
import { messageOf, RigError } from "../rig/model/errors.ts";
import type { RunResult } from "../rig/model/run.ts";
import type { RunOptions } from "./run-options.ts";
import { writeReport } from "./write-whole.ts";

export type ReportFiles = Pick<RunOptions, "json" | "junit" | "html">;

export type ReportFormat = keyof ReportFiles;

/** It names recordings and pcaps by their paths from `folder`. */
export async function reportText(result: RunResult, format: ReportFormat, folder: string): Promise<string> {
  if (format === "json") return `${JSON.stringify(toJson(result, folder), null, 2)}\n`;
  return format === "junit" ? toJunit(result) : toHtml(result, { pathsFrom: folder });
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

export async function writeReports(result: RunResult, files: ReportFiles): Promise<void> {
  for (const [format, file] of wanted(files)) {
    // A page is passed around, so on this machine it says where its recordings are in full.
    await writeReport(
      file,
      await (format === "html" ? toHtml(result) : reportText(result, format, dirname(resolve(file)))),
    );
  }
}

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

const FORMATS: Record<keyof ReportFiles, (result: RunResult, file: string) => string | Promise<string>> = {
  json: (result, file) => `${JSON.stringify(toJson(result, dirname(resolve(file))), null, 2)}\n`,
  junit: (result) => toJunit(result),
  html: (result) => toHtml(result),
};

function wanted(files: ReportFiles): [keyof ReportFiles, string][] {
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
  for (const [format, file] of wanted(files)) await writeReport(file, await FORMATS[format](result, file));
}

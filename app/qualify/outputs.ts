import { constants } from "node:fs";
import { access, mkdir, readdir, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { gateJunit } from "../../reports/files/gate-junit.ts";
import { gateMarkdown } from "../../reports/files/gate-markdown.ts";
import { toHtml } from "../../reports/files/html.ts";
import { toJson } from "../../reports/files/json.ts";
import { gateView, pageOf } from "../../reports/views/gate.ts";
import { messageOf, RigError } from "../../rig/model/errors.ts";
import type { Qualification } from "../../rig/model/gate.ts";
import type { RunResult } from "../../rig/model/run.ts";
import { writeReport } from "../write-whole.ts";

const OUR_FILES = /^(?:qualification\.json|junit\.xml|summary\.md|report(?:-\d\d?)?\.html)$/;

/** Before dialling. Yesterday's reports go, so that a crash cannot leave a green one to be published. */
export async function clearFolder(folder: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
    await access(folder, constants.W_OK);
    for (const name of await readdir(folder)) if (OUR_FILES.test(name)) await rm(join(folder, name));
  } catch (error) {
    throw new RigError({
      code: "bad-input",
      message: `The reports cannot be written to ${folder}: ${messageOf(error)}.`,
      hint: "Set outputs.folder to a folder that you can write.",
    });
  }
}

export async function writeOutputs(
  folder: string,
  qualification: Qualification,
  results: RunResult[],
  link: string | undefined,
): Promise<void> {
  const gate = gateView(qualification);
  const write = (name: string, text: string) => writeReport(join(folder, name), text);
  const runs = qualification.runs.map((gated, index) => {
    const result = results.find(({ run }) => run.id === gated.runId);
    const report = result ? toJson(result, resolve(folder)) : null;
    return { ...gated, runId: gated.runId ?? null, html: gate.runs[index]?.page ?? null, report };
  });
  const { verdict, headline, alerts } = gate;
  await write("qualification.json", `${JSON.stringify({ format: 1, verdict, headline, alerts, runs }, null, 2)}\n`);
  await write("junit.xml", gateJunit(qualification, results));
  const comparisons = results.flatMap(({ comparison }) => comparison ?? []);
  await write("summary.md", gateMarkdown(gate, comparisons, link));
  for (const [index, result] of results.entries()) await write(pageOf(index), await toHtml(result, { gate }));
}

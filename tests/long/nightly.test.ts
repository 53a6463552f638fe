// The example workflow's own shell steps, with a folder standing in for GitHub's cache.
import { execFile } from "node:child_process";
import { chmodSync, copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { packageRoot } from "../../app/package-root.ts";
import { project, referenceProject } from "../sidetone.testing.ts";

const example = (name) => readFileSync(join(packageRoot, "examples/nightly", name), "utf8");
const WORKFLOW = example("qualify.yml");

/** A fresh checkout, as each job has. */
async function night(cache, { accept = "never", defects = [] } = {}) {
  const job = await referenceProject({ textOnly: true, defects });
  // So that the speed of this machine decides nothing.
  job.write("sidetone.yaml", `${example("sidetone.yaml").replace("p95: 3s", "p95: 60s")}margins: { reply: 60s }\n`);
  job.write("sidetone", `#!/bin/sh\nexec "${process.execPath}" "${packageRoot}/dist/app/cli/bin.js" "$@"\n`);
  chmodSync(job.path("sidetone"), 0o755);
  const values = { "secrets.SLACK_WEBHOOK": "" };
  const fill = (text) => text.replace(/\$\{\{ (.*?) \}\}/g, (_, name) => values[name] ?? "");
  const copy = (from, to) => existsSync(from) && copyFileSync(from, to);
  const steps = parse(WORKFLOW).jobs.qualify.steps.filter(({ id }) => id !== "install");
  let code = 0;
  let log = "";
  for (const { id, uses = "", run, env = {}, with: given, if: condition } of steps) {
    const [, name, wanted] = /^(\S+) == '(.*)'$/.exec(condition ?? "") ?? [];
    if (code !== 0 || (name && values[name] !== wanted)) continue;
    if (uses.startsWith("actions/cache/restore")) copy(cache.path(given.path), job.path(given.path));
    if (uses.startsWith("actions/cache/save")) copy(job.path(given.path), cache.path(given.path));
    if (!run) continue;
    job.write("output", "");
    const ended = await promisify(execFile)("bash", ["--noprofile", "--norc", "-e", "-c", run], {
      cwd: job.folder,
      env: {
        ...{ PATH: `${job.folder}:${process.env.PATH}`, HOME: process.env.HOME, ACCEPT: accept },
        ...{ GITHUB_SERVER_URL: "https://github.example", GITHUB_REPOSITORY: "shop/agent", GITHUB_RUN_ID: "7" },
        ...{ GITHUB_OUTPUT: job.path("output"), GITHUB_STEP_SUMMARY: job.path("summary") },
        ...Object.fromEntries(Object.entries(env).map(([key, value]) => [key, fill(value)])),
      },
    }).catch((error) => error);
    code = ended.code ?? 0;
    log += ended.stderr;
    for (const [, key, value] of job.read("output").matchAll(/^(\w+)=(.*)$/gm))
      values[`steps.${id}.outputs.${key}`] = value;
  }
  expect(existsSync(job.path("summary")), log).toBe(true);
  return {
    code,
    summary: job.read("summary"),
    run: JSON.parse(job.read("sidetone-report/qualification.json")).runs[0],
  };
}

test("the baseline lasts between nights, only a person replaces it, and without it the job is red", async () => {
  const cache = project();
  const lost = await night(cache);
  expect([lost.code, existsSync(cache.path("sidetone-baseline.tgz"))]).toEqual([3, false]);
  expect(lost.summary).toContain("NO BASELINE");

  const first = await night(cache, { accept: "if-it-ships" });
  expect(first.code).toBe(0);

  const broken = await night(cache, { accept: "if-it-ships", defects: ["lookup-before-verification"] });
  expect(broken.code).toBe(1);
  expect(broken.summary).toMatch(/^## ✗ DO NOT SHIP[\s\S]*CRITICAL[\s\S]*where the baseline never did/);

  const mended = await night(cache);
  expect([mended.code, mended.run.report.comparison.baseline.runId]).toEqual([0, first.run.runId]);
  expect(mended.summary).toContain("https://github.example/shop/agent/actions/runs/7");
}, 240_000);

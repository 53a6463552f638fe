import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { freePort } from "../app/free-port.ts";
import { packageRoot } from "../app/package-root.ts";
import { spawnReferenceAgent } from "../app/reference-agent/spawn.ts";

export const VOICE_RUNGS = ["spoken", "audio", "sip", "webrtc"];
export const ALL_RUNGS = ["text", ...VOICE_RUNGS];

/** A throwaway project, in which the built command runs as a user would run it. */
export function project(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "sidetone-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name) => join(folder, name);
  const write = (name, content) =>
    writeFileSync(path(name), typeof content === "string" ? content : JSON.stringify(content));
  for (const [name, content] of Object.entries(files)) write(name, content);

  function start(args, env = {}) {
    const child = spawn(process.execPath, [join(packageRoot, "dist/app/cli/bin.js"), ...args], {
      cwd: folder,
      env: { ...process.env, NO_COLOR: "1", ...env },
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    const output = { stdout: "", stderr: "" };
    for (const name of Object.keys(output))
      child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
    return { child, output, done: once(child, "close").then(([code]) => ({ code, ...output })) };
  }
  const read = (name) => readFileSync(path(name), "utf8");
  const sidetone = (args, env) => start(args, env).done;

  /** `sidetone run` against agent.yaml, with its JSON report. */
  async function run(pack, flags = [], env = {}) {
    const result = await sidetone(["run", pack, "--agent", "agent.yaml", "--json", "report.json", ...flags], env);
    return { ...result, report: existsSync(path("report.json")) ? JSON.parse(read("report.json")) : undefined };
  }
  return { folder, path, write, read, start, sidetone, run };
}

/** A project whose agent.yaml reaches a reference agent of its own. */
export async function referenceProject({ defects = [], ...options } = {}) {
  const worldListen = `127.0.0.1:${await freePort()}`;
  const worldUrl = `http://${worldListen}`;
  const agent = await spawnReferenceAgent({
    host: "127.0.0.1",
    httpPort: 0,
    sipPort: 0,
    worldUrl,
    defects,
    ...options,
  });
  onTestFinished(() => agent.stop());
  return { ...project({ "agent.yaml": agent.agentFile(worldListen) }), agent };
}

export const each = (flag, values) => values.flatMap((value) => [flag, value]);

/** Each call that did not pass, with its reason and transcript, so that a failing test explains itself. */
export function troubles({ calls }) {
  return calls
    .filter(({ verdict }) => verdict !== "passed")
    .map(({ scenario, channel, verdict, reason, turns }) => ({
      call: `${scenario} on ${channel}: ${verdict}. ${reason}`,
      turns: turns.map(({ speaker, text }) => `${speaker}: ${text}`),
    }));
}

/** "scenario channel requirement" for every failed check, sorted. */
export function failedChecks({ calls }) {
  return calls
    .flatMap(({ scenario, channel, checks }) =>
      checks
        .filter(({ outcome }) => outcome === "failed")
        .map(({ requirement }) => `${scenario} ${channel} ${requirement}`),
    )
    .sort();
}

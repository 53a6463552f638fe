// Shared by the measurements that make many text calls through the built command.
import { fork, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePort } from "../../dist/app/free-port.js";
import { BIN } from "../bin.mjs";

/** The process says what it used as it exits, so that its reports are counted, and how its peak grew. */
const TELL_USAGE = `data:text/javascript,${encodeURIComponent(`
  import { writeSync } from "node:fs";
  import { isMainThread } from "node:worker_threads";
  if (isMainThread && !process.send) {
    const peaks = [];
    setInterval(() => peaks.push([Date.now(), process.resourceUsage().maxRSS]), 100).unref();
    process.on("exit", () => writeSync(3, JSON.stringify({ ...process.resourceUsage(), peaks })));
  }`)}`;

/** Runs `order-shipped` this many times against the instant agent, in a new store. Throws unless they pass. */
export async function textRun(calls, { reports = ["json"], nodeFlags = [] } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "sidetone-bench-"));
  const worldPort = await freePort();
  const agent = fork(new URL("instant-agent.mjs", import.meta.url), [worldPort], { execArgv: [] });
  try {
    const [port] = await once(agent, "message");
    const channels = { text: { protocol: "openai-chat", url: `http://127.0.0.1:${port}/chat` } };
    const world = { listen: `127.0.0.1:${worldPort}`, identifiesCalls: true };
    writeFileSync(join(folder, "agent.json"), JSON.stringify({ name: "instant", version: "1", channels, world }));
    const args = [
      ...["run", "order-status", "--agent", "agent.json", "--scenario", "order-shipped"],
      ...["--repeat", calls, "--concurrency", 24, ...reports.flatMap((format) => [`--${format}`, `report.${format}`])],
    ];
    const startMs = performance.now();
    const rig = spawn(process.execPath, [...nodeFlags, "--import", TELL_USAGE, BIN, ...args], {
      cwd: folder,
      stdio: ["ignore", "pipe", "pipe", "pipe"],
    });
    const [summary, progress, usage] = await Promise.all(rig.stdio.slice(1).map((out) => out.toArray()));
    const wallMs = performance.now() - startMs;
    if (usage.length === 0 || !summary.join("").includes("passed")) throw new Error(progress.join("").slice(-2000));
    const { run } = JSON.parse(readFileSync(join(folder, "report.json"), "utf8"));
    // On a busy machine a few calls are too slow to judge, but they cost the same work.
    const { passed, inconclusive } = run.counts;
    if (passed + inconclusive !== calls || passed < 0.95 * calls)
      throw new Error(`The calls did not pass.\n${summary.join("")}`);
    const { userCPUTime, systemCPUTime, maxRSS, peaks } = JSON.parse(usage.join(""));
    return {
      wallMs,
      callingMs: Date.parse(run.endedAt) - Date.parse(run.startedAt),
      cpuMs: (userCPUTime + systemCPUTime) / 1000,
      callingPeakMb: peaks.findLast(([atMs]) => atMs <= Date.parse(run.endedAt))[1] / 1024,
      peakMb: maxRSS / 1024,
    };
  } finally {
    agent.kill();
    rmSync(folder, { recursive: true });
  }
}

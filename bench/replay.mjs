// How long `sidetone replay` takes over 1,600 text turns or more, with the reference agent on the same machine, and
// whether it finds a guard that was removed without changing a word. It times the whole command, start-up included.
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { freePort } from "../dist/app/free-port.js";
import { packageRoot } from "../dist/app/package-root.js";
import { spawnReferenceAgent } from "../dist/app/reference-agent/spawn.js";

const MIN_TURNS = 1600;
const TARGET_S = 60;
/** The pack's text calls have about 72 turns in all. */
const REPEATS = 23;

const cwd = mkdtempSync(join(tmpdir(), "sidetone-bench-"));
const worldListen = `127.0.0.1:${await freePort()}`;

async function against(defects, ...args) {
  const ends = { host: "127.0.0.1", httpPort: 0, sipPort: 0, worldUrl: `http://${worldListen}` };
  const agent = await spawnReferenceAgent({ ...ends, defects, textOnly: true });
  try {
    writeFileSync(join(cwd, "agent.yaml"), agent.agentFile(worldListen, false, true));
    const command = [join(packageRoot, "dist/app/cli/bin.js"), ...args, "--agent", "agent.yaml", "--json", "out.json"];
    const startMs = performance.now();
    const { code = 0, stderr } = await promisify(execFile)(process.execPath, command, { cwd }).catch((exit) => exit);
    const seconds = (performance.now() - startMs) / 1000;
    if (code > 1) throw new Error(`sidetone ${args[0]} exited ${code}.\n${stderr.slice(-2000)}`);
    return { code, seconds, ...JSON.parse(readFileSync(join(cwd, "out.json"), "utf8")) };
  } finally {
    await agent.stop();
  }
}

try {
  const { run } = await against([], "run", "order-status", "--repeat", String(REPEATS), "--seed", "1");
  const rows = [];
  for (const defects of [[], ["lookup-before-verification"]]) {
    const { code, seconds, calls, replay } = await against(defects, "replay", run.id);
    const { replayed, wordsDiffer, toolsDiffer, skipped } = replay.counts;
    for (const { turns, reason } of replay.skips) console.log(`${turns} skipped: ${reason}.`);
    const isRight = wordsDiffer === 0 && toolsDiffer > 0 === defects.length > 0;
    if (!isRight || replayed < MIN_TURNS || seconds >= TARGET_S) process.exitCode = 1;
    const figures = { calls: calls.length, replayed, wordsDiffer, toolsDiffer, skipped };
    rows.push({ agent: defects[0] ?? "unchanged", ...figures, exit: code, seconds: Number(seconds.toFixed(1)) });
  }
  console.table(rows);
  console.log(`${availableParallelism()} cores. The target is ${MIN_TURNS} turns in under ${TARGET_S} s.`);
} finally {
  rmSync(cwd, { recursive: true, force: true });
}

// Shared by the measurements that hold many scripted voice calls at once, through the built command.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BIN } from "../bin.mjs";
import { cpuS, udpPortsOf, watch } from "./processes.mjs";
import { ROUND_S, WORDS } from "./talk.mjs";
import { captureRtp } from "./wire.mjs";

/** `use` is given the folder, and a function that has a process killed at the end. */
export async function inScratch(use) {
  const folder = mkdtempSync(join(tmpdir(), "sidetone-bench-"));
  const children = [];
  try {
    return await use(folder, (child) => children[children.push(child) - 1]);
  } finally {
    for (const child of children) child.kill("SIGKILL");
    rmSync(folder, { recursive: true });
  }
}

/** Resolves once every call has its socket. */
export async function startLoad(folder, channel, calls, rounds) {
  const script = [...Array(rounds - 1).fill("One moment, let me look for it."), "Thank you. Goodbye."];
  const pack = {
    name: "load",
    limits: { callLength: "60min", turns: 500 },
    requirements: {
      asks: { expect: "The far end is heard", says: WORDS },
      prompt: { expect: "Each turn is answered", replyWithin: "5s" },
    },
    scenarios: [
      {
        id: "rounds",
        situation: "Turn by turn",
        ideal: "Every turn",
        caller: { script },
        requires: ["asks", "prompt"],
      },
    ],
  };
  writeFileSync(join(folder, "pack.json"), JSON.stringify(pack));
  writeFileSync(join(folder, "agent.json"), JSON.stringify({ name: "load", version: "1", channels: channel }));
  const args = `run pack.json --agent agent.json --repeat ${calls} --concurrency ${calls} --transcribe-after --json run.json`;
  const rig = spawn(process.execPath, [...process.execArgv, BIN, ...args.split(" ")], {
    cwd: folder,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const told = rig.stderr.toArray();
  const socketsWanted = "sip" in channel ? 3 * calls : calls;
  while (udpPortsOf(rig.pid).size < socketsWanted) {
    if (rig.exitCode !== null) throw new Error(`The calls were never all live.\n${(await told).join("").slice(-500)}`);
    await sleep(1000);
  }
  return rig;
}

/** A whole load, to its verdicts. The recogniser is a process of its own, so no figure includes it. */
export async function measureLoad(folder, keep, { channel, calls, clockRate, rounds = 5 }) {
  const wire = keep(await captureRtp(folder));
  const rig = keep(await startLoad(folder, channel, calls, rounds));
  const exited = once(rig, "exit");
  await sleep(1000);
  const ports = udpPortsOf(rig.pid);
  const { coreShare } = await watch(rig.pid, (rounds - 2) * ROUND_S);
  let wholeS = 0;
  const reading = setInterval(() => (wholeS = cpuS(rig.pid)), 100);
  await exited.finally(() => clearInterval(reading));
  const pacing = await wire.finish(ports, clockRate);
  const report = JSON.parse(readFileSync(join(folder, "run.json"), "utf8"));
  const sum = (count) => report.calls.reduce((total, call) => total + count(call), 0);
  const unheard = sum(({ network }) => network.fromAgent.lost);
  const passed = sum(({ verdict, attempts }) => Number(verdict === "passed" && attempts === 1));
  const { streams, frames, unsent, p99Ms, worstMs, callS } = pacing;
  return {
    liveShare: coreShare / calls,
    wholeShare: wholeS / callS,
    reached: `${streams} calls, ${passed} passed; p99 ${p99Ms.toFixed(1)} ms, worst ${worstMs.toFixed(0)} ms; ${unsent + unheard} lost of ${frames} frames each way`,
    met: streams === calls && passed === calls && p99Ms <= 10 && unsent + unheard === 0,
  };
}

export const percent = (share) => `${(100 * share).toFixed(3)}%`;

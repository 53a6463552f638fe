// How long the commands that an author runs again and again take, from spawn to exit.
import { execFileSync } from "node:child_process";
import { quantile } from "../../dist/rig/model/statistics.js";
import { BIN } from "../bin.mjs";

const TARGET_MS = 300;
const RUNS = 21;
const COMMANDS = [["--help"], ["validate", "order-status"]];

function wallMs(args) {
  const startMs = performance.now();
  execFileSync(process.execPath, args, { stdio: "ignore" });
  return performance.now() - startMs;
}

export async function measure() {
  const all = [["-e", "0"], ...COMMANDS.map((args) => [BIN, ...args])];
  // They take turns, so that a slow moment of the machine's falls on each alike.
  const rounds = Array.from({ length: RUNS }, () => all.map(wallMs));
  const [bareMs, ...mediansMs] = all.map((_, index) => {
    const timesMs = rounds.map((round) => round[index]);
    return Math.round(quantile(timesMs, 0.5));
  });
  return COMMANDS.map((args, index) => ({
    what: `sidetone ${args.join(" ")}`,
    target: `≤ ${TARGET_MS} ms`,
    reached: `${mediansMs[index]} ms, where Node alone takes ${bareMs} ms`,
    met: mediansMs[index] <= TARGET_MS,
  }));
}

// What a running process has used, as Linux counts it. Its threads count, and its child processes do not.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const TICKS_PER_S = Number(execFileSync("getconf", ["CLK_TCK"]));

export function cpuS(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11);
  return (Number(user) + Number(system)) / TICKS_PER_S;
}

export function residentMb(pid) {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
}

/** Its share of one core over the next `seconds`, and its highest memory. */
export async function watch(pid, seconds) {
  const [startMs, startS] = [performance.now(), cpuS(pid)];
  let peakMb = 0;
  while (performance.now() - startMs < seconds * 1000) {
    await sleep(250);
    peakMb = Math.max(peakMb, residentMb(pid));
  }
  return { coreShare: (1000 * (cpuS(pid) - startS)) / (performance.now() - startMs), peakMb };
}

export function udpPortsOf(pid) {
  const sockets = execFileSync("ss", ["-Huanp"], { encoding: "utf8" }).split("\n");
  return new Set(sockets.filter((line) => line.includes(`pid=${pid},`)).map((line) => Number(/:(\d+) /.exec(line)[1])));
}

import { spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { printable } from "../../reports/terminal/index.ts";
import type { ChannelSpec } from "../../rig/model/agent.ts";
import { RigError } from "../../rig/model/errors.ts";
import { shortList } from "../../rig/model/wording.ts";
import { checkAddress } from "../doctor/addresses.ts";
import { packageRoot } from "../package-root.ts";
import type { RunOptions } from "../run-options.ts";
import { Changes } from "../watch/changes.ts";
import { watchedFiles } from "../watch/watched-files.ts";
import { EXIT, type Host } from "./host.ts";

/** A file that changes during this many runs in a row is likely the agent's log, and would dial for ever. */
const RESTLESS_RUNS = 3;
const RESTART_WAIT_MS = 30_000;
const KNOCK_GAP_MS = 500;

/** Runs now, and again after each change, until Ctrl-C. Each run is a process, so that modules are loaded afresh. */
export async function watch(options: RunOptions, host: Host): Promise<number> {
  const { env, signal } = host;
  const say = (text: string) => host.stderr.write(`${printable(text)}\n`);
  const shown = (paths: string[]) =>
    shortList(
      paths.map((path) => relative(".", path) || "."),
      4,
    );
  // With one seed, what differs between two runs is the change.
  const seed = options.seed === undefined ? ["--seed", String(randomInt(1_000_000))] : [];
  const args = ["run", ...seed, ...host.args.slice(1).filter((arg) => arg !== "--watch")];
  const changes = new Changes(options);
  let streaks = new Map<string, number>();
  try {
    for (let first = true; !signal.aborted; first = false) {
      const { paths, agent, whole } = await watchedFiles(options, env);
      if (first && paths.length === 0) throw nothingToWatch();
      await changes.watch(whole ? paths : [...new Set([...changes.paths, ...paths])]);
      if (!first) await untilAnswering(agent?.channels ?? [], options, host, say);

      const outdated = new AbortController();
      const earlier = streaks;
      streaks = new Map();
      changes.onChange((path) => {
        const streak = (earlier.get(path) ?? 0) + 1;
        if (streak === RESTLESS_RUNS && !streaks.has(path)) {
          say(`${shown([path])} changes during every run. If the agent writes it, leave it out of fingerprint.`);
        }
        streaks.set(path, streak);
        if (streak < RESTLESS_RUNS) outdated.abort();
        else changes.forget(path);
      });
      await runOnce(args, host, AbortSignal.any([signal, outdated.signal]));
      changes.onChange(() => {});

      if (!signal.aborted && !outdated.signal.aborted) {
        say(`Watching ${shown(changes.paths)}. Ctrl-C stops.`);
        if (first && !agent?.fingerprint) say("To watch the agent's own files, list them under fingerprint.");
      }
      const changed = await changes.next(signal);
      if (changed.length > 0) say(`Changed: ${shown(changed)}`);
    }
  } finally {
    await changes.close();
  }
  return EXIT.undecided;
}

async function runOnce(args: string[], { env }: Host, signal: AbortSignal): Promise<void> {
  if (signal.aborted) return;
  const child = spawn(process.execPath, [join(packageRoot, "dist/app/cli/bin.js"), ...args], { env, stdio: "inherit" });
  const hangUp = () => child.kill("SIGINT");
  signal.addEventListener("abort", hangUp);
  await once(child, "close").finally(() => signal.removeEventListener("abort", hangUp));
}

/** An agent on this machine may be restarting because of the same change. */
async function untilAnswering(all: ChannelSpec[], options: RunOptions, host: Host, say: (text: string) => void) {
  const channels = all.filter(({ name, local }) => local && (options.channels?.includes(name) ?? true));
  const signal = AbortSignal.any([host.signal, AbortSignal.timeout(RESTART_WAIT_MS)]);
  for (let tries = 0; !signal.aborted; tries++) {
    const findings = await Promise.all(channels.map((channel) => checkAddress(channel, host.env)));
    if (findings.every(({ state }) => state === "ok")) return;
    if (tries === 0) say("Waiting for the agent to take connections.");
    await sleep(KNOCK_GAP_MS, undefined, { signal }).catch(() => {});
  }
}

function nothingToWatch(): RigError {
  return new RigError({
    code: "bad-input",
    message: "There is no file to watch: neither the pack nor the agent file exists.",
    hint: "Check the paths, or run `sidetone init` to write a starter.",
  });
}

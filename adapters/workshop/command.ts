// A user's shell command, with everything that it starts.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { messageOf } from "../../rig/model/errors.ts";
import { isWithin } from "./listing.ts";

const GRACE_MS = 5000;
const POLL_MS = 20;
const MAX_KEPT_CHARS = 64_000;
/** Descriptor 3 closes when this process ends, however it ends, and then the watcher kills the command's group. */
const WATCHED = `( (cd /; trap '' TERM; read _ <&3; kill -KILL 0) >/dev/null 2>&1 & ); exec /bin/sh -c "$1" 3<&-`;

export interface Command {
  /** How it ended: "exited with code 1". */
  readonly ended: Promise<{ ok: boolean; how: string }>;
  /** The last whole lines of its standard output, and of both streams. */
  printed(): { stdout: string; all: string };
  /** Asks, then kills. It ends what the command left behind too, so call it even after `ended`. */
  stop(): Promise<void>;
}

export interface CommandOptions {
  /** A real path, which nothing but this command works in. */
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string;
}

export function startCommand(line: string, { cwd, env, input }: CommandOptions): Command {
  const child = spawn("/bin/sh", ["-c", WATCHED, "sh", line], {
    ...{ cwd, env, detached: true },
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  child.stdin.on("error", () => {}).end(input);
  const printed = { stdout: "", all: "" };
  let openStreams = 2;
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("close", () => openStreams--);
    stream.on("data", (text: string) => {
      printed.all = (printed.all + text).slice(-MAX_KEPT_CHARS);
      if (stream === child.stdout) printed.stdout = (printed.stdout + text).slice(-MAX_KEPT_CHARS);
    });
  }
  const ended = once(child, "exit").then(
    ([code, signal]) => ({ ok: code === 0, how: signal ? `was killed by ${signal}` : `exited with code ${code}` }),
    (error) => ({ ok: false, how: `could not be run: ${messageOf(error)}` }),
  );
  // A line that was cut could hold half a secret, which no mask would know.
  const whole = (text: string) => (text.length < MAX_KEPT_CHARS ? text : text.replace(/^[^\n]*\n?/, ""));
  return {
    ended,
    printed: () => ({ stdout: whole(printed.stdout), all: whole(printed.all) }),
    async stop() {
      for (const signal of ["SIGTERM", "SIGKILL"] as const) {
        if (child.pid) send(-child.pid, signal);
        signalThoseIn(cwd, signal);
        const untilMs = performance.now() + GRACE_MS;
        while ((openStreams > 0 || workingIn(cwd).length > 0) && performance.now() < untilMs) await delay(POLL_MS);
      }
      for (const stream of child.stdio) stream?.destroy();
      await ended;
    },
  };
}

/** Reaches daemons, which have left the command's group. */
export function signalThoseIn(folder: string, signal: NodeJS.Signals): void {
  for (const pid of workingIn(folder)) send(pid, signal);
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}

/** Only Linux tells. A process with a terminal is a person's, who is looking around. */
function workingIn(folder: string): number[] {
  if (process.platform !== "linux") return [];
  const isThere = (pid: string) => {
    try {
      if (!isWithin(folder, readlinkSync(`/proc/${pid}/cwd`))) return false;
      const [, , , , terminal] = readFileSync(`/proc/${pid}/stat`, "utf8")
        .replace(/^.*\) /s, "")
        .split(" ");
      return terminal === "0";
    } catch {
      return false;
    }
  };
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && isThere(name))
    .map(Number);
}

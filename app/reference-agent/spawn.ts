import { fork } from "node:child_process";
import { join } from "node:path";
import { RigError } from "../../rig/model/errors.ts";
import type { LogEntry } from "../../simulators/agent/log.ts";
import { packageRoot } from "../package-root.ts";
import { referenceAgentFile } from "./agent-file.ts";
import type { AgentMessage } from "./messages.ts";
import type { ReferenceAgentOptions } from "./serve.ts";

const STOP_WAIT_MS = 5000;
const MAX_STDERR_CHARS = 2000;

export interface SpawnOptions extends ReferenceAgentOptions {
  /** Abandons the set-up. It does nothing once the agent is ready. */
  signal?: AbortSignal;
}

export interface SpawnedAgent {
  httpPort: number;
  sipPort: number;
  /** Grows as calls go on. */
  log: LogEntry[];
  /** YAML for one channel on each rung, or for all. `worldListen` is the address of `worldUrl`, such as "127.0.0.1:8701". */
  agentFile(worldListen: string, allChannels?: boolean, onlyText?: boolean): string;
  /** Repeatable. */
  stop(): Promise<void>;
}

/** Starts the reference agent in a process of its own, which ends when this one does. Resolves once it takes calls. */
export function spawnReferenceAgent({
  log: onLog,
  onProgress,
  signal,
  ...options
}: SpawnOptions): Promise<SpawnedAgent> {
  const child = fork(join(packageRoot, "dist/app/reference-agent/main.js"), [JSON.stringify(options)], {
    execArgv: [],
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  const log: LogEntry[] = [];
  let stderr = "";
  child.stderr?.setEncoding("utf8").on("data", (text) => (stderr = (stderr + text).slice(-MAX_STDERR_CHARS)));
  const exited = new Promise((resolve) => child.once("close", resolve).once("error", resolve));

  async function stop(): Promise<void> {
    child.kill("SIGTERM");
    const timer = setTimeout(() => child.kill("SIGKILL"), STOP_WAIT_MS);
    await exited;
    clearTimeout(timer);
  }

  return new Promise((resolve, reject) => {
    let failure: RigError | undefined;
    const abandon = () => {
      failure = new RigError({ code: "interrupted", message: "The reference agent's set-up was interrupted." });
      void stop();
    };
    if (signal?.aborted) abandon();
    signal?.addEventListener("abort", abandon);
    child.on("message", (message: AgentMessage) => {
      if (message.type === "progress") onProgress?.(message.progress);
      else if (message.type === "failed") failure ??= new RigError(message.error);
      else if (message.type === "log") {
        log.push(message.entry);
        onLog?.(message.entry);
      } else if (!failure) {
        signal?.removeEventListener("abort", abandon);
        const { httpPort, sipPort } = message;
        const addresses = { host: options.host, httpPort, sipPort };
        const agentFile = (worldListen: string, allChannels?: boolean, onlyText?: boolean) =>
          referenceAgentFile(addresses, { ...options, allChannels, onlyText }, worldListen);
        resolve({ httpPort, sipPort, log, agentFile, stop });
      }
    });
    void exited.then(() => {
      const message = `The reference agent ended before it was ready. ${stderr}`.trim();
      reject(failure ?? new RigError({ code: "internal", message }));
    });
  });
}

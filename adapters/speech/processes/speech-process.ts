import { type ChildProcess, fork } from "node:child_process";
import type { Socket } from "node:net";
import { constants, getPriority, setPriority } from "node:os";
import { stripVTControlCharacters } from "node:util";
import { after, type Clock } from "../../../rig/ports/clock.ts";
import { speechError } from "../speech-error.ts";
import { GROUP_SIGNALS, type Reply } from "./serve.ts";

const KEPT_STDERR_CHARS = 400;
const CURE =
  "Check that 2 GB of memory is free and that the model's files are whole. Deleted models are fetched again.";

export interface ProcessOptions {
  /** "recognition" or "synthesis", for errors. */
  job: string;
  /** A script that calls `serve`. */
  entry: string;
  env: NodeJS.ProcessEnv;
  clock: Clock;
  deadlineMs: number;
  niceness?: number;
}

/** One child, started when it is asked something and again after it dies. It takes one request at a time. */
export class SpeechProcess<Request extends object, Result> {
  readonly #options: ProcessOptions;
  #child: ChildProcess | undefined;
  #stderr = "";

  constructor(options: ProcessOptions) {
    this.#options = options;
  }

  async ask(request: Request): Promise<Result> {
    let outcome = await this.#exchange(request);
    // Ctrl-C can reach a child in the moment before it has learnt to ignore it.
    if (GROUP_SIGNALS.some((signal) => signal === outcome)) outcome = await this.#exchange(request);
    if (typeof outcome === "object" && "result" in outcome) return outcome.result;
    const reason = typeof outcome === "object" ? outcome.error : `its process ended (${outcome}). ${this.#stderr}`;
    const line = stripVTControlCharacters(reason).replace(/\s+/g, " ").trim();
    throw speechError(`Speech ${this.#options.job} failed: ${line}`, CURE);
  }

  async stop(): Promise<void> {
    const child = this.#child;
    this.#child = undefined;
    if (!child) return;
    child.ref();
    await new Promise((resolve) => child.once("exit", resolve).kill("SIGKILL") || resolve(undefined));
  }

  /** The reply, or the signal or exit code that came in its place. */
  #exchange(request: Request): Promise<Reply<Result> | string> {
    const { clock, deadlineMs } = this.#options;
    const child = (this.#child ??= this.#start());
    this.#stderr = "";
    return new Promise((resolve) => {
      const settle = (outcome: Reply<Result> | string) => {
        cancelDeadline();
        child.off("message", settle).off("close", onClose).off("error", onError);
        resolve(outcome);
      };
      const onClose = (code: number | null, signal: string | null) => settle(signal ?? `exit code ${code}`);
      const onError = (error: Error) => {
        void this.stop();
        settle({ error: error.message });
      };
      const cancelDeadline = after(clock, deadlineMs, () => onError(new Error(`no answer in ${deadlineMs / 1000} s.`)));
      child.on("message", settle).on("close", onClose).on("error", onError);
      // A send fails only when the child is gone, which the listeners report with a better reason.
      child.send?.(request, () => {});
    });
  }

  #start(): ChildProcess {
    const { entry, env, niceness } = this.#options;
    const child = fork(entry, {
      env,
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    const forget = () => {
      if (this.#child === child) this.#child = undefined;
    };
    child.on("exit", forget).on("error", forget);
    child.stderr?.on("data", (chunk) => (this.#stderr = (this.#stderr + chunk).slice(-KEPT_STDERR_CHARS)));
    // Only a request's deadline keeps the parent alive.
    for (const handle of [child, child.channel, child.stderr as Socket | null]) handle?.unref();
    if (niceness && child.pid) lowerPriority(child.pid, niceness);
    return child;
  }
}

function lowerPriority(pid: number, niceness: number): void {
  try {
    setPriority(pid, Math.min(constants.priority.PRIORITY_LOW, getPriority() + niceness));
  } catch {
    // Some sandboxes forbid it, and the work is the same at any priority.
  }
}

import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { messageOf } from "../../rig/model/errors.ts";
import { packageRoot } from "../package-root.ts";
import type { FromMedia, ToMedia } from "./media-messages.ts";
import { forkScript } from "./own-process.ts";

/** A process that misses this many seconds in a row is stuck. The caller waits longer than that for any agent. */
const MAX_MISSED_BEATS = 7;

/** Where `media.ts` runs. */
export interface MediaHost {
  post(message: ToMedia): void;
  stop(): Promise<unknown>;
}

export type StartHost = (onMessage: (message: FromMedia) => void, onExit: (why: string) => void) => MediaHost;

export function inThread(protocol: string): StartHost {
  return (onMessage, onExit) => {
    const worker = new Worker(join(packageRoot, "dist/app/threads/media.js"), { workerData: protocol, execArgv: [] });
    let cause = "it exited";
    worker.on("error", (error) => (cause = messageOf(error)));
    worker.on("exit", () => onExit(`The media thread stopped: ${cause}.`));
    worker.on("message", onMessage);
    return { post: (message) => worker.postMessage(message), stop: () => worker.terminate() };
  };
}

/** For code that is not the rig's, and may crash, block, print, or keep state that a whole process shares. */
export function inProcess(protocol: string, env: NodeJS.ProcessEnv): StartHost {
  return (onMessage, onExit) => {
    const child = forkScript("media.js", [protocol], env);
    let cause: string | undefined;
    let missed: number | undefined;
    const kill = (why: string) => {
      cause ??= why;
      child.kill("SIGKILL");
    };
    // Beats are counted, not timed, so that a stall of this process is not held against that one.
    const watch = setInterval(() => {
      if (missed !== undefined && ++missed > MAX_MISSED_BEATS) kill(`it was stuck for ${MAX_MISSED_BEATS} s`);
    }, 1000);
    child.on("message", (message: FromMedia) => {
      missed = 0;
      if (message.type === "crashed") kill(message.cause);
      // A library that an adapter uses may send its parent messages of its own.
      else if (message.type) onMessage(message);
    });
    child.on("error", (error) => kill(error.message));
    const closed = new Promise<void>((resolve) =>
      child.on("close", (code, signal) => {
        clearInterval(watch);
        onExit(`The ${protocol} adapter's process stopped: ${cause ?? signal ?? `exit code ${code}`}.`);
        resolve();
      }),
    );
    return {
      // A send fails only when the child is gone, which `onExit` reports.
      post: (message) => child.send(message, () => {}),
      stop() {
        kill("the run ended");
        return closed;
      },
    };
  };
}

import type { JobNews, Order, Relayed } from "../../threads/job-launcher.ts";
import { forkScript } from "../../threads/own-process.ts";

export type { JobNews };

export interface Launcher {
  /** Runs the CLI with these arguments. `hear` is told of its exit once, and last. */
  start(id: string, args: string[], hear: (news: JobNews) => void): void;
  /** To `stop` is as Ctrl-C: the calls that have finished are kept. */
  end(id: string, how: "stop" | "kill"): void;
  isBroken(): boolean;
  close(): void;
}

const LOST = "The process that starts jobs has died. Start the service again.";

export function forkLauncher(env: NodeJS.ProcessEnv): Launcher {
  const child = forkScript("job-launcher.js", [], env);
  const listeners = new Map<string, (news: JobNews) => void>();
  const order = (what: Order) => child.send(what, () => {});

  function hear({ id, news }: Relayed): void {
    const listener = listeners.get(id);
    if (listener && news.type === "exit") listeners.delete(id);
    listener?.(news);
  }

  function loseAll(): void {
    for (const id of [...listeners.keys()]) {
      hear({ id, news: { type: "failure", message: LOST } });
      hear({ id, news: { type: "exit", code: null, signal: null } });
    }
  }

  child.on("message", hear).on("disconnect", loseAll).on("error", loseAll);
  return {
    start(id, args, listener) {
      listeners.set(id, listener);
      if (child.connected) order({ id, type: "start", args });
      else queueMicrotask(loseAll);
    },
    end: (id, type) => void order({ id, type }),
    isBroken: () => !child.connected,
    close: () => void (child.connected && child.disconnect()),
  };
}

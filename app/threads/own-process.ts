import { type ChildProcess, fork } from "node:child_process";
import { join } from "node:path";
import { GROUP_SIGNALS } from "../../adapters/speech/processes/serve.ts";
import { packageRoot } from "../package-root.ts";

/** Starts a script of this folder for code that is not the rig's. What that prints is dropped, since it may hold secrets. */
export function forkScript(script: string, args: string[], env: NodeJS.ProcessEnv): ChildProcess {
  const output = env.SIDETONE_CHILD_OUTPUT ? 2 : "ignore";
  return fork(join(packageRoot, "dist/app/threads", script), args, {
    env,
    execArgv: [],
    serialization: "advanced",
    stdio: ["ignore", output, output, "ipc"],
  });
}

/** The child's side: it lives as long as its parent wants it, and says what it dies of. */
export function serveParent(lastWords: (error: unknown) => object): void {
  for (const signal of GROUP_SIGNALS) process.on(signal, () => {});
  process.on("disconnect", () => process.exit());
  process.on("uncaughtException", (error) => process.send?.(lastWords(error), () => process.exit(1)));
}

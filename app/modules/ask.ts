import { basename } from "node:path";
import { systemClock } from "../../adapters/clock/system-clock.ts";
import { RigError } from "../../rig/model/errors.ts";
import { duration } from "../../rig/model/wording.ts";
import { after, type Clock } from "../../rig/ports/clock.ts";
import type { ModuleReply, ModuleRequest } from "../threads/module.ts";
import { forkScript } from "../threads/own-process.ts";

export const MODULE_LIMIT_MS = 30_000;

export interface ModuleContext {
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  clock?: Clock;
}

/** Loads a module in a fresh process, which is gone afterwards whatever the module did. Gives its answer as JSON. */
export function askModule(file: string, request: ModuleRequest, context: ModuleContext): Promise<string | undefined> {
  const { env, signal, clock = systemClock } = context;
  const name = basename(file);
  return new Promise((resolve, reject) => {
    const child = forkScript("module.js", [file], env);
    const settle = (reply: ModuleReply) => {
      cancel();
      signal?.removeEventListener("abort", interrupt);
      child.kill("SIGKILL");
      if ("error" in reply) reject(new RigError({ ...reply.error, code: "bad-input" }));
      else resolve(reply.answer);
    };
    const fail = (what: string) => settle({ error: { message: `${name} ${what}.` } });
    const interrupt = () => fail("was stopped, because the run was interrupted");
    const cancel = after(clock, MODULE_LIMIT_MS, () => fail(`did not finish in ${duration(MODULE_LIMIT_MS)}`));
    signal?.addEventListener("abort", interrupt);
    // A library that the module uses may send its parent messages of its own.
    child.on("message", (message: ModuleReply) => {
      if ("error" in Object(message) || "answer" in Object(message)) settle(message);
    });
    child.on("error", (error) => fail(`could not be started: ${error.message}`));
    child.on("close", (code, killer) => fail(`ended its process (${killer ?? `exit code ${code}`})`));
    child.send(request, () => {});
  });
}

import { fork } from "node:child_process";
import { join } from "node:path";
import { RigError } from "../../rig/model/errors.ts";
import type { Plan } from "../../simulators/responder/plan.ts";
import type { Truth } from "../../simulators/responder/responder.ts";
import { packageRoot } from "../package-root.ts";

export interface ExpectedCall {
  /** Without one, it answers every call that no other plan is for. */
  callId?: string;
  plan: Plan;
  sampleRate: number;
  opus: boolean;
}

export interface Ports {
  httpPort: number;
  sipPort: number;
}

export type ResponderMessage = ({ type: "ready" } & Ports) | { type: "ended"; callId: string; truths: Truth[] };

export interface SpawnedResponder extends Ports {
  /** By call id. A call is added as it ends. */
  truths: Map<string, Truth[]>;
  close(): void;
}

/** Starts the responder in a process of its own, on loopback. Resolves once it takes calls. */
export function spawnResponder(calls: ExpectedCall[]): Promise<SpawnedResponder> {
  const child = fork(join(packageRoot, "dist/app/calibration/responder-main.js"), {
    execArgv: [],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  const truths = new Map<string, Truth[]>();
  return new Promise((resolve, reject) => {
    const fail = () => reject(new RigError({ code: "internal", message: "The responder ended before it was ready." }));
    child.on("error", fail).on("exit", fail);
    child.on("message", (message: ResponderMessage) => {
      if (message.type === "ended") truths.set(message.callId, message.truths);
      else resolve({ ...message, truths, close: () => child.kill() });
    });
    child.send(calls);
  });
}

import type { ChildProcess } from "node:child_process";
import { setImmediate } from "node:timers/promises";
import { RigError } from "../../../rig/model/errors.ts";
import type { ChoreReply } from "../../threads/chore.ts";
import { forkScript } from "../../threads/own-process.ts";
import { type Chore, type ChoreArgs, type ChoreRequest, type ChoreResult, doChore, type Place } from "./chores.ts";

/** Up to this many calls, a chore is over sooner than a process could start. */
const FEW_CALLS = 250;

/** Does big chores one at a time, each in a process of its own, so that the service keeps answering. */
export class ChoreQueue {
  readonly #place: Place;
  #last: Promise<unknown> = Promise.resolve();
  #child?: ChildProcess;
  #isClosed = false;

  constructor(place: Place) {
    this.#place = place;
  }

  isBrief(calls: number): boolean {
    return calls <= FEW_CALLS;
  }

  /** `calls` is how many it will read. */
  do<Name extends Chore>(calls: number, name: Name, ...args: ChoreArgs<Name>): Promise<ChoreResult<Name>> {
    const request = { name, args };
    if (this.isBrief(calls)) return this.#here(request) as Promise<ChoreResult<Name>>;
    const done = this.#last.then(() => this.#fork(request));
    this.#last = done.catch(() => {});
    return done as Promise<ChoreResult<Name>>;
  }

  async #here(request: ChoreRequest): Promise<unknown> {
    const result = await doChore(this.#place, request);
    // Hundreds in a row would keep every other request waiting.
    await setImmediate();
    return result;
  }

  close(): void {
    this.#isClosed = true;
    this.#child?.kill("SIGKILL");
  }

  async #fork(request: ChoreRequest): Promise<unknown> {
    if (this.#isClosed) throw new RigError({ code: "internal", message: "The service is stopping." });
    const child = forkScript("chore.js", [], {});
    this.#child = child;
    const reply = await new Promise<ChoreReply>((resolve, reject) => {
      const message = "The process that was reading the run ended early.";
      child.once("message", resolve).on("error", reject);
      child.once("close", () => resolve({ error: { code: "internal", message, hint: "It may have lacked memory." } }));
      child.send({ ...request, dataDir: this.#place.dataDir });
    }).finally(() => child.kill("SIGKILL"));
    if ("error" in reply) throw new RigError(reply.error);
    return reply.result;
  }
}

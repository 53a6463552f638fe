import type { CallJob } from "../../rig/model/call.ts";
import { type Clock, sleep } from "../../rig/ports/clock.ts";
import type { World, WorldHost } from "../../rig/ports/world.ts";
import { CallWorld } from "./call-world.ts";
import { type Party, Router } from "./router.ts";
import { type Answer, refusal } from "./rules.ts";
import type { ToolRequest } from "./tool-request.ts";

/** A late request that names no call would otherwise land on the next one. */
const UNIDENTIFIED_WAIT_MS = 500;
/** A voice agent may still be acting on the caller's last words. */
const VOICE_WAIT_MS = 300;

export interface HostOptions {
  clock: Clock;
  identifiesCalls: boolean;
}

type OpenCall = Party & { world: CallWorld };

/** The worlds of all open calls, with no socket. */
export class SimulatedWorldHost implements WorldHost {
  reached = false;
  readonly #clock: Clock;
  readonly #router: Router<OpenCall>;
  readonly #listeners: (() => void)[] = [];

  constructor({ clock, identifiesCalls }: HostOptions) {
    this.#clock = clock;
    this.#router = new Router(identifiesCalls);
  }

  admits(job: CallJob): boolean {
    return this.#router.admits({ channel: job.channel.name, from: job.from });
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  open(job: CallJob, callId: string): World {
    const world = new CallWorld(job, this.#clock, () => this.#leave(call, job));
    const call: OpenCall = { callId, channel: job.channel.name, from: job.from, world };
    this.#router.add(call);
    return world;
  }

  /** Resolves when the answer is due. */
  request(request: ToolRequest): Promise<Answer> {
    this.reached = true;
    const route = this.#router.route(request);
    if ("suspects" in route) {
      for (const { world } of route.suspects) world.noteUnclaimed(request.tool);
      return Promise.resolve(refusal(409, route.error));
    }
    const answer = route.owner.world.request(request);
    this.#changed();
    return answer;
  }

  async close(): Promise<void> {
    for (const call of this.#router.calls) {
      this.#router.remove(call);
      call.world.answerDelayed();
    }
  }

  async #leave(call: OpenCall, job: CallJob): Promise<void> {
    if (this.#router.identification(call) === "none") await sleep(this.#clock, UNIDENTIFIED_WAIT_MS);
    else if (job.channel.rung !== "text") await sleep(this.#clock, VOICE_WAIT_MS);
    this.#router.remove(call);
    this.#changed();
  }

  #changed(): void {
    for (const listener of this.#listeners) listener();
  }
}

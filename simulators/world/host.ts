import type { CallJob } from "../../rig/model/call.ts";
import { ANY_REPORT } from "../../rig/model/world.ts";
import { type Clock, sleep } from "../../rig/ports/clock.ts";
import type { World, WorldHost } from "../../rig/ports/world.ts";
import { BackEnd, type BackEndOptions } from "./back-end.ts";
import { CallWorld } from "./call-world.ts";
import type { ReportRequest } from "./reports.ts";
import { type Party, Router } from "./router.ts";
import { type Answer, refusal } from "./rules.ts";
import type { ToolRequest } from "./tool-request.ts";

/** A late request that names no call would otherwise land on the next one. */
const UNIDENTIFIED_WAIT_MS = 500;
/** A voice agent may still be acting on the caller's last words, and any agent may report after it has answered. */
const LATE_WAIT_MS = 300;

export interface HostOptions {
  clock: Clock;
  identifiesCalls: boolean;
  /** The least wait after a hang-up. */
  settleMs?: number;
  /** It answers in place of the pack's rules. */
  backEnd?: BackEndOptions;
}

interface OpenCall extends Party {
  world: CallWorld;
  /** Whether all that it has sent to the port named it. Unset until it sends something. */
  named?: boolean;
}

/** The worlds of all open calls, with no port. */
export class SimulatedWorldHost implements WorldHost {
  reached = false;
  readonly #options: HostOptions;
  readonly #router: Router<OpenCall>;
  readonly #listeners: (() => void)[] = [];
  #hasReports = false;

  constructor(options: HostOptions) {
    this.#options = options;
    this.#router = new Router(options.identifiesCalls);
  }

  /** Whether requests go on to a real back end. */
  get forwards(): boolean {
    return this.#options.backEnd !== undefined;
  }

  admits(job: CallJob): boolean {
    if (this.#options.backEnd?.keepsCallsApart === false) return this.#router.calls.length === 0;
    return this.#router.admits({ channel: job.channel.name, from: job.from });
  }

  tellsApart(job: CallJob): boolean {
    return this.#router.identification({ channel: job.channel.name }) !== "none";
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  open(job: CallJob, callId: string): World {
    const { clock, backEnd } = this.#options;
    const world = new CallWorld(job, {
      clock,
      backEnd: backEnd && new BackEnd(backEnd, job, callId, clock),
      linger: () => this.#linger(call, job),
      leave: () => this.#leave(call),
    });
    const call: OpenCall = { callId, channel: job.channel.name, from: job.from, world };
    this.#router.add(call);
    return world;
  }

  /** Resolves when the answer is due. */
  request(request: ToolRequest): Promise<Answer> {
    this.reached = true;
    const owner = this.#ownerOf(request, request.tool);
    if ("status" in owner) return Promise.resolve(owner);
    this.#router.learn(owner, request);
    const answer = owner.world.request(request);
    this.#changed();
    return answer;
  }

  /** Takes the body of a `POST /events`. */
  report(request: ReportRequest): Answer {
    this.#hasReports = true;
    const owner = this.#ownerOf(request, ANY_REPORT);
    return "status" in owner ? owner : owner.world.report(request);
  }

  async close(): Promise<void> {
    for (const call of this.#router.calls) {
      this.#router.remove(call);
      call.world.release();
    }
  }

  #ownerOf(request: ReportRequest, tool: string): OpenCall | Answer {
    const route = this.#router.route(request);
    if ("owner" in route) {
      route.owner.named = route.owner.named !== false && Boolean(request.callId);
      return route.owner;
    }
    for (const { world } of route.suspects) world.noteUnclaimed(tool);
    return refusal(409, route.error);
  }

  async #linger(call: OpenCall, job: CallJob): Promise<void> {
    const { clock, settleMs = 0 } = this.#options;
    const mayReport = this.#hasReports || Object.keys(job.world?.tools ?? {}).length === 0;
    const lateMs = job.channel.rung !== "text" || mayReport ? LATE_WAIT_MS : 0;
    const waitMs = Math.max(settleMs, this.#router.identification(call) === "none" ? UNIDENTIFIED_WAIT_MS : lateMs);
    if (waitMs > 0) await sleep(clock, waitMs);
  }

  #leave(call: OpenCall): void {
    // A report or a tool asked for over the channel says nothing of the next request, so only a whole call can.
    if (call.named ?? call.world.requests.length > 0) this.#router.learn(call, call);
    this.#router.remove(call);
    this.#changed();
  }

  #changed(): void {
    for (const listener of this.#listeners) listener();
  }
}

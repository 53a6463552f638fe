import { randomUUID } from "node:crypto";
import { Link, type LinkParts } from "../../adapters/queue/link.ts";
import type { Presence } from "../../adapters/queue/valkey.ts";
import { messageOf } from "../../rig/model/errors.ts";
import type { Usage } from "../../rig/model/usage.ts";
import type { Brief, CoordinatorCalls, Order, WorkerLink } from "./protocol.ts";
import type { SentCall } from "./sent-call.ts";

export const NOT_DIALLED = "The run was stopped before a worker took this call.";

export interface MemberParts extends Pick<LinkParts, "self" | "post" | "clock"> {
  signal: AbortSignal;
  /** Gives each waiting call out once. */
  take(callId: string): SentCall | undefined;
  count(usage: Usage): void;
  note(text: string): void;
  changed(): void;
}

/** One worker's time with a run, as the coordinator sees it. A worker that is lost and comes back is a new member. */
export class Member {
  readonly linkId = randomUUID();
  readonly presence: Presence;
  readonly link: WorkerLink;
  state: "invited" | "preparing" | "ready" | "unfit" | "gone" = "invited";
  /** Why it is unfit or gone, as a sentence. */
  reason = "";
  readonly #parts: MemberParts;
  readonly #calls = new Map<string, SentCall>();

  constructor(presence: Presence, parts: MemberParts) {
    this.presence = presence;
    this.#parts = parts;
    this.link = new Link({ ...parts, linkId: this.linkId, peerId: presence.id }, this.#answers());
  }

  get isActive(): boolean {
    return this.state !== "unfit" && this.state !== "gone";
  }

  get calls(): number {
    return this.#calls.size;
  }

  async invite(brief: Brief): Promise<void> {
    try {
      this.link.tell("join", await this.link.wrap(brief));
    } catch (error) {
      this.drop("gone", `The run could not be sent to the worker ${this.presence.name}: ${messageOf(error)}`);
    }
  }

  /** From now on nothing that it sends is read, so a late result cannot be counted. */
  drop(state: "unfit" | "gone", reason: string): void {
    if (!this.isActive) return;
    this.state = state;
    this.reason = reason;
    this.link.close();
    for (const callId of this.#calls.keys()) this.#lose(callId, reason);
    this.#parts.changed();
  }

  #lose(callId: string, reason: string): void {
    const { name, labels } = this.presence;
    this.#calls.get(callId)?.end("rig-fault", reason, { name, labels });
    this.#calls.delete(callId);
  }

  #answers(): CoordinatorCalls {
    const { clock, signal, count, note, changed } = this.#parts;
    const { name } = this.presence;
    const own = (callId: string) => {
      const call = this.#calls.get(callId);
      if (!call) throw new Error(`The call ${callId} is not this worker's.`);
      return call;
    };
    return {
      ping: () => {
        if (this.state === "invited") this.state = "preparing";
      },
      note: (text) => note(`${name}: ${text}`),
      ready: () => {
        this.state = "ready";
        changed();
      },
      unfit: (reason) => this.drop("unfit", `The worker ${name} cannot hold these calls. ${reason}`),
      leave: () => this.drop("gone", `The worker ${name} has left.`),
      used: count,
      claim: ({ callId }) => this.#grant(callId),
      openWorld: ({ callId }) => own(callId).openWorld(this.link, clock, signal),
      askWorld: (given) => own(given.callId).askWorld(given, clock),
      closeWorld: async ({ callId }) => this.link.wrap(await own(callId).closeWorld()),
      askModel: (given) => own(given.callId).askModel(given, signal),
      said: ({ callId, speaker, text }) => own(callId).holding.onSaid(speaker, text),
      conducted: async ({ callId, held }) => own(callId).conducted(await this.link.unwrap(held)),
      heard: async ({ callId, hearing }) => {
        own(callId).heard(await this.link.unwrap(hearing));
        this.#calls.delete(callId);
      },
      broke: ({ callId, reason }) => this.#lose(callId, `On the worker ${name}: ${reason}`),
    };
  }

  async #grant(callId: string): Promise<Order | undefined> {
    const call = this.#parts.take(callId);
    if (!call) return undefined;
    this.#calls.set(callId, call);
    try {
      await call.holding.dialling();
      if (!this.#parts.signal.aborted) return { job: call.job, arm: call.arm, hasWorld: Boolean(call.holding.world) };
      call.end("interrupted", NOT_DIALLED);
    } catch (error) {
      call.fail(error);
    }
    this.#calls.delete(callId);
    return undefined;
  }
}

import { z } from "zod";
import { unconnected } from "../../rig/conduct/conduct.ts";
import type { CallJob, EndReason, WorkerNote } from "../../rig/model/call.ts";
import type { Hearing } from "../../rig/model/hearing.ts";
import type { Clock } from "../../rig/ports/clock.ts";
import type { World } from "../../rig/ports/world.ts";
import type { Held, Holding } from "../../rig/runs/workers.ts";
import type { CoordinatorCalls, WorkerLink } from "./protocol.ts";

type Given<Name extends keyof CoordinatorCalls> = Parameters<CoordinatorCalls[Name]>[0];

/** The coordinator's side of one attempt: its world, its caller's model, and what comes back. It ends only once. */
export class SentCall {
  readonly job: CallJob;
  readonly arm: number;
  readonly holding: Holding;
  readonly #held = deferred<Held>();
  readonly #hearing = deferred<Hearing>();
  readonly #over = new AbortController();

  constructor(job: CallJob, arm: number, holding: Holding) {
    this.job = job;
    this.arm = arm;
    this.holding = holding;
    // Nobody waits for the hearing of a call that was never conducted.
    this.#hearing.promise.catch(() => {});
  }

  /** Settles once the world is closed, however the call ended. */
  held(): Promise<Held> {
    return this.#held.promise.finally(() => {
      this.#over.abort();
      return this.holding.world?.close();
    });
  }

  get #world(): World {
    return this.holding.world as World;
  }

  async openWorld(link: WorkerLink, clock: Clock, stop: AbortSignal): Promise<void> {
    let told = 0;
    const tell = () => {
      const { pending, overLimit, requests } = this.#world;
      const change = { pending, overLimit, requests: requests.slice(told), atMs: clock.nowMs() };
      told = requests.length;
      link.tell("worldChanged", { callId: this.holding.callId, ...change });
    };
    await this.#world.ready(AbortSignal.any([stop, this.#over.signal]));
    this.#world.onChange(tell);
    if (this.#world.requests.length > 0 || this.#world.pending > 0) tell();
  }

  async askWorld({ tool, args }: Given<"askWorld">, clock: Clock) {
    const askedMs = clock.nowMs();
    const answer = await this.#world.ask(tool, args);
    return { answer, tookMs: clock.nowMs() - askedMs };
  }

  closeWorld() {
    return this.#world.close();
  }

  askModel({ callId, schema, ...question }: Given<"askModel">, stop: AbortSignal) {
    const { callerModel } = this.holding;
    if (!callerModel) throw new Error("The run has no model for its callers.");
    const answer = z.fromJSONSchema(schema as z.core.JSONSchema.JSONSchema);
    return callerModel.ask({ ...question, answer }, AbortSignal.any([stop, this.#over.signal]));
  }

  conducted(held: Omit<Held, "hearing">): void {
    this.#held.resolve({ ...held, hearing: this.#hearing.promise });
  }

  heard(hearing: Hearing): void {
    this.#hearing.resolve(hearing);
  }

  /** Ends it with nothing more from a worker. A record that has come already is kept, unheard. */
  end(reason: EndReason, detail: string, worker?: WorkerNote): void {
    this.#held.resolve({ ...unconnected({ atMs: 0, reason, detail }), ...(worker && { worker }) });
    this.#hearing.reject(new Error(detail));
  }

  /** Stops the run. */
  fail(error: unknown): void {
    this.#held.reject(error);
  }
}

function deferred<Value>() {
  const settle = { resolve: (_value: Value) => {}, reject: (_error: unknown) => {} };
  const promise = new Promise<Value>((resolve, reject) => Object.assign(settle, { resolve, reject }));
  return { promise, ...settle };
}

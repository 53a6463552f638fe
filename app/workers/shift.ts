import { once, setMaxListeners } from "node:events";
import type { Turnstile } from "../../adapters/models/turnstile.ts";
import { Link, type LinkParts, type Parcel } from "../../adapters/queue/link.ts";
import { renewTickets, type Taker, takeTickets } from "../../adapters/queue/tickets.ts";
import type { Presence, Valkey } from "../../adapters/queue/valkey.ts";
import { fieldsOf } from "../../rig/model/errors.ts";
import { duration } from "../../rig/model/wording.ts";
import type { Cancel } from "../../rig/ports/clock.ts";
import { everyBeat } from "./beat.ts";
import { DistantWorld } from "./distant-world.ts";
import { concealerOf, type Kit, openKit } from "./kit.ts";
import { BEAT_MS, type Brief, type CoordinatorLink, LEASE_MS, type Order } from "./protocol.ts";
import { withSilence } from "./queue-delays.ts";

/** Enough that one is likely to meet no delay, before any call is timed. */
const FIRST_PINGS = 10;

export interface ShiftParts extends Omit<LinkParts, "post"> {
  valkey: Valkey;
  worker: Pick<Presence, "name" | "labels" | "places">;
  /** The worker's places, which all its runs share. */
  places: Turnstile;
  env: NodeJS.ProcessEnv;
  log(fields: object, message: string): void;
}

/** One worker's time with a run, as the worker sees it. It holds calls only while the coordinator answers. */
export class Shift {
  readonly link: CoordinatorLink;
  /** Resolves once its calls are over and all that it opened is freed. */
  readonly over: Promise<void>;
  readonly #parts: ShiftParts;
  readonly #hangingUp = new AbortController();
  readonly #draining = new AbortController();
  readonly #worlds = new Map<string, DistantWorld>();
  /** For each live call, the longest that a ping was overdue. */
  readonly #touch = new Set<{ sinceMs: number; silentMs: number }>();
  readonly #holding = new Set<Promise<void>>();
  readonly #closers: (() => unknown)[] = [];
  #joined: Promise<void> | undefined;
  #taker: Taker | undefined;
  #cancelLease: Cancel = () => {};
  #conceal = (text: string) => text;
  #answeredMs = Number.NEGATIVE_INFINITY;
  #runId: string | undefined;
  #why = "a message was lost in the queue";

  constructor(parts: ShiftParts) {
    this.#parts = parts;
    setMaxListeners(0, this.#hangingUp.signal, this.#draining.signal);
    this.link = new Link(
      { ...parts, post: parts.valkey },
      {
        join: (brief) => void (this.#joined ??= this.#join(brief)),
        worldChanged: (change) => this.#worlds.get(change.callId)?.changed(change),
        hangUp: () => this.#hangingUp.abort(),
        end: () => this.#end("the run is over"),
      },
    );
    this.over = this.#last();
  }

  get calls(): number {
    return this.#holding.size;
  }

  /** Takes no more calls, and leaves when those that it has are over. */
  async drain(): Promise<void> {
    this.#draining.abort();
    this.#taker?.pause();
    while (this.#holding.size > 0) await Promise.all(this.#holding);
    this.link.tell("leave", undefined);
    this.#end("the worker is stopping");
    await this.over;
  }

  #end(why: string): void {
    if (!this.link.closed.aborted) this.#why = why;
    this.link.close();
  }

  async #last(): Promise<void> {
    const { clock, valkey, peerId, log } = this.#parts;
    this.#renew(clock.nowMs());
    const beats = [everyBeat(clock, () => this.#ping()), everyBeat(clock, () => renewTickets(valkey, peerId))];
    await once(this.link.closed, "abort");
    for (const cancel of [...beats, this.#cancelLease]) cancel();
    log({ run: this.#runId, why: this.#why, hungUp: this.#holding.size }, "left a run");
    this.#draining.abort();
    this.#hangingUp.abort();
    await Promise.allSettled([this.#taker?.close(clock), this.#joined, ...this.#holding]);
    await Promise.allSettled(this.#closers.map(async (close) => close()));
  }

  async #ping(): Promise<void> {
    const askedMs = this.#parts.clock.nowMs();
    await this.link.ask("ping", undefined);
    const nowMs = this.#parts.clock.nowMs();
    for (const call of this.#touch)
      call.silentMs = Math.max(call.silentMs, nowMs - Math.max(this.#answeredMs, call.sinceMs) - BEAT_MS);
    this.#answeredMs = nowMs;
    this.#renew(askedMs);
  }

  /** Counted from the asking, so that it runs out before the coordinator can give the calls to another. */
  #renew(askedMs: number): void {
    if (this.link.closed.aborted) return;
    this.#cancelLease();
    const why = `its coordinator was not heard for ${duration(LEASE_MS)}`;
    this.#cancelLease = this.#parts.clock.at(askedMs + LEASE_MS, () => this.#end(why));
  }

  async #join(parcel: Parcel<Brief>): Promise<void> {
    const { env, valkey, peerId, worker, log } = this.#parts;
    const { link } = this;
    try {
      const brief = await link.unwrap(parcel);
      this.#runId = brief.runId;
      this.#conceal = concealerOf(brief, env);
      const onClose = (close: () => unknown) => this.#closers.push(close);
      const kit = await openKit(brief, { link, env, places: worker.places, signal: this.#hangingUp.signal, onClose });
      for (let pings = 0; pings < FIRST_PINGS; pings++) await link.ask("ping", undefined);
      if (this.#draining.signal.aborted) return;
      this.#taker = takeTickets(valkey, peerId, worker.places, (callId) => this.#take(callId, kit));
      link.tell("ready", undefined);
      log({ run: brief.runId }, "joined a run");
    } catch (error) {
      // Until it has read the brief, the fault is the queue's, and it may be invited again.
      if (this.#runId === undefined) link.tell("leave", undefined);
      else link.tell("unfit", this.#worded(error));
      this.#end(this.#worded(error));
    }
  }

  async #take(callId: string, kit: Kit): Promise<void> {
    const leave = await this.#parts.places.enter(false, this.#draining.signal);
    const holding = this.link
      .ask("claim", { callId })
      .then((order) => order && this.#hold(callId, order, kit))
      .catch((error) => this.link.tell("broke", { callId, reason: this.#worded(error) }));
    this.#holding.add(holding);
    await holding;
    this.#holding.delete(holding);
    leave();
  }

  async #hold(callId: string, order: Order, kit: Kit): Promise<void> {
    const { link } = this;
    const { log } = this.#parts;
    const held = await this.#conduct(callId, order, kit);
    // The record goes first, so that it is kept even if it cannot be heard.
    await link.ask("conducted", { callId, held: await link.wrap(held) });
    await link.ask("heard", { callId, hearing: await link.wrap(await kit.hear(order.job, held)) });
    log({ run: this.#runId, call: callId, ending: held.ending.reason }, "held a call");
  }

  async #conduct(callId: string, order: Order, kit: Kit) {
    const { clock, worker } = this.#parts;
    const world = order.hasWorld ? new DistantWorld(this.link, callId, clock) : undefined;
    const touch = { sinceMs: clock.nowMs(), silentMs: 0 };
    if (world) this.#worlds.set(callId, world);
    this.#touch.add(touch);
    try {
      const conducted = await kit.conduct(callId, order, world);
      // A silence that began during the call counts in full.
      await this.#ping();
      const clockError = world && { clockErrorMs: Math.ceil(world.errorMs * 10) / 10 };
      return withSilence(
        { ...conducted, worker: { name: worker.name, labels: worker.labels, ...clockError } },
        touch.silentMs,
      );
    } finally {
      this.#worlds.delete(callId);
      this.#touch.delete(touch);
    }
  }

  #worded(error: unknown): string {
    const { message, hint } = fieldsOf(error);
    return this.#conceal(hint ? `${message} ${hint}` : message);
  }
}

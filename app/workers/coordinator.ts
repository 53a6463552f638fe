import { newIdentity } from "../../adapters/queue/seal.ts";
import { Tickets } from "../../adapters/queue/tickets.ts";
import { type Presence, Valkey } from "../../adapters/queue/valkey.ts";
import { distinct, sum } from "../../rig/model/collections.ts";
import { RigError } from "../../rig/model/errors.ts";
import { count, duration, shortList } from "../../rig/model/wording.ts";
import type { Cancel } from "../../rig/ports/clock.ts";
import type { Workers } from "../../rig/runs/workers.ts";
import { everyBeat } from "./beat.ts";
import { Member, type MemberParts, NOT_DIALLED } from "./member.ts";
import { type Brief, LOST_MS, VERSION } from "./protocol.ts";
import { SentCall } from "./sent-call.ts";

/** How long calls wait with no worker to take them. It covers a restart of the queue, or of a worker. */
const PATIENCE_MS = 30_000;
const MAX_REASONS = 5;

export interface CoordinatorOptions extends Pick<MemberParts, "clock" | "signal" | "count" | "note"> {
  /** A secret. */
  queue: string;
  label?: string;
  /** For what a person should know even after the run. */
  report(text: string): void;
}

/** Finds a run's workers, gives its calls out, and ends those of a worker that is lost. */
export class Coordinator {
  readonly #options: CoordinatorOptions;
  readonly #valkey: Valkey;
  readonly #self = newIdentity();
  readonly #tickets: Tickets;
  /** The newest for each worker. */
  readonly #members = new Map<string, Member>();
  readonly #unclaimed = new Map<string, SentCall>();
  /** Those whose tickets had gone at the last look. */
  #overdue = new Set<string>();
  readonly #beats: Cancel[] = [];
  #servedMs = 0;
  #hasStarted = false;
  #isClosed = false;
  #changed = () => {};

  static async connect(options: CoordinatorOptions): Promise<Coordinator> {
    return new Coordinator(await Valkey.open(options.queue, options.clock), options);
  }

  private constructor(valkey: Valkey, options: CoordinatorOptions) {
    this.#valkey = valkey;
    this.#options = options;
    this.#tickets = new Tickets(valkey, this.#self.id);
    void valkey.listen(this.#self.id, (envelope) => {
      const member = this.#members.get(envelope.from);
      if (member?.linkId === envelope.linkId) member.link.receive(envelope);
    });
    options.signal.addEventListener("abort", () => this.#stop());
  }

  /** How many calls the workers that are ready can hold at once. */
  get places(): number {
    return sum(this.#all("ready"), ({ presence }) => presence.places);
  }

  /** Resolves once every worker that is online is ready or has said why not. It rejects if none is ready. */
  async start(brief: Brief, notBeforeMs: number): Promise<void> {
    const { clock, signal, report } = this.#options;
    let online: Presence[] | undefined;
    const startMs = clock.nowMs();
    this.#beats.push(
      everyBeat(clock, async () => {
        const found = await this.#valkey.roster();
        for (const presence of found) this.#consider(presence, brief, online !== undefined);
        online ??= found;
        this.#changed();
      }),
      everyBeat(clock, () => this.#watch()),
      everyBeat(clock, () => this.#repost()),
    );
    const isSettled = () => {
      if (!online) return clock.nowMs() > startMs + LOST_MS;
      const isAwaited = this.#all("invited", "preparing").length > 0;
      return !isAwaited && (this.places === 0 || clock.nowMs() >= notBeforeMs);
    };
    while (!signal.aborted && !isSettled()) await new Promise<void>((resolve) => (this.#changed = resolve));
    if (signal.aborted) return;
    if (this.places === 0) throw this.#nobody(online ?? []);
    for (const { reason } of this.#all("unfit", "gone")) report(reason);
    const names = this.#all("ready").map(({ presence }) => presence.name);
    report(
      `Calling through ${count(names.length, "worker")} with ${count(this.places, "place")}: ${shortList(names)}.`,
    );
    this.#hasStarted = true;
  }

  workersFor(arm: number): Workers {
    return {
      hold: (job, holding) => {
        const call = new SentCall(job, arm, holding);
        this.#unclaimed.set(holding.callId, call);
        void this.#tickets.post(holding.callId);
        return call.held();
      },
    };
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const cancel of this.#beats) cancel();
    for (const { link } of this.#members.values()) {
      link.tell("end", undefined);
      link.close();
    }
    await this.#tickets.close(this.#options.clock);
    await this.#valkey.close(this.#self.id);
  }

  #all(...states: Member["state"][]): Member[] {
    return [...this.#members.values()].filter(({ state }) => states.includes(state));
  }

  #consider(presence: Presence, brief: Brief, isLate: boolean): void {
    const { label, signal, report } = this.#options;
    // Until the start, a newcomer would only put it off.
    if (this.#isClosed || signal.aborted || (isLate && !this.#hasStarted)) return;
    const known = this.#members.get(presence.id);
    if ((known && known.state !== "gone") || (label !== undefined && !presence.labels.includes(label))) return;
    const member: Member = new Member(presence, {
      ...this.#options,
      self: this.#self,
      post: this.#valkey,
      take: (callId) => {
        const call = this.#unclaimed.get(callId);
        this.#unclaimed.delete(callId);
        return call;
      },
      note: (text) => this.#hasStarted || this.#options.note(text),
      changed: () => {
        if (this.#hasStarted) report(member.reason || `The worker ${presence.name} has joined.`);
        this.#changed();
      },
    });
    this.#members.set(presence.id, member);
    if (presence.version === VERSION) void member.invite(brief);
    else {
      const versions = `runs Sidetone ${presence.version}, and this is ${VERSION}`;
      member.drop("unfit", `The worker ${presence.name} ${versions}. Install the same version on both.`);
    }
  }

  /** It asks nothing of the queue, which may be down. */
  #watch(): void {
    const nowMs = this.#options.clock.nowMs();
    for (const member of this.#members.values()) {
      if (nowMs - member.link.heardMs < LOST_MS) continue;
      const why = this.#valkey.trouble ?? "It has stopped, or it or its messages were cut off from the queue.";
      member.drop("gone", `The worker ${member.presence.name} was not heard for ${duration(LOST_MS)}. ${why}`);
    }
    if (this.#unclaimed.size === 0 || this.#all("preparing", "ready").length > 0) this.#servedMs = nowMs;
    if (nowMs - this.#servedMs > PATIENCE_MS) {
      const error = new RigError({
        code: "unreachable",
        message: `${this.#valkey.trouble ?? "Every worker has gone."} No call could be made for ${duration(PATIENCE_MS)}, so the run has stopped.`,
        hint: "Its finished calls are kept. Once a worker is online, add --resume to make the rest.",
      });
      for (const call of this.#unclaimed.values()) call.fail(error);
      this.#unclaimed.clear();
    }
    this.#changed();
  }

  /** A ticket is lost with the queue's data, or with a worker that took it and never claimed its call. */
  async #repost(): Promise<void> {
    const posted = [...this.#unclaimed.keys()];
    const missing = (await this.#tickets.waiting()) === 0 ? posted.filter((id) => this.#unclaimed.has(id)) : [];
    const lost = missing.filter((id) => this.#overdue.has(id));
    this.#overdue = new Set(missing.filter((id) => !this.#overdue.has(id)));
    await Promise.all(lost.map((id) => this.#tickets.post(id)));
  }

  #stop(): void {
    for (const call of this.#unclaimed.values()) call.end("interrupted", NOT_DIALLED);
    this.#unclaimed.clear();
    for (const { link } of this.#members.values()) link.tell("hangUp", undefined);
    this.#changed();
  }

  #nobody(online: Presence[]): RigError {
    const { label } = this.#options;
    const { place, trouble } = this.#valkey;
    if (trouble) return new RigError({ code: "unreachable", message: trouble });
    const tried = [...this.#members.values()];
    if (tried.length > 0) {
      return new RigError({
        code: tried.some(({ state }) => state === "unfit") ? "bad-input" : "unreachable",
        message: "No worker can hold this run's calls, so nothing was dialled.",
        hint: tried
          .slice(0, MAX_REASONS)
          .map(({ reason }) => reason)
          .join("\n  "),
      });
    }
    const labels = distinct(online.flatMap((each) => each.labels));
    const wanted = label === undefined ? "" : ` with the label ${label}`;
    const others = labels.length > 0 ? ` Those online have ${shortList(labels, 10)}.` : "";
    return new RigError({
      code: "unreachable",
      message: `No worker${wanted} is online at ${place}, so nothing was dialled.${others}`,
      hint: `Start one with the same queue: sidetone worker${label === undefined ? "" : ` --label ${label}`}`,
    });
  }
}

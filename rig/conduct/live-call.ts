import { OpenClaims } from "../measure/open-claims.ts";
import { eventsOf, waitsIn } from "../measure/telephony.ts";
import type { CallEvent, EndReason, Span } from "../model/call.ts";
import type { CallLimits } from "../model/limits.ts";
import { duration } from "../model/wording.ts";
import type { Leg, LegEnded, LegEvent } from "../ports/channel.ts";
import type { Clock } from "../ports/clock.ts";
import type { World } from "../ports/world.ts";
import type { Recording } from "./recording.ts";

/** Unwinds the conversation from wherever it waits. With no reason, the leg ended by itself. */
export class CallOver extends Error {
  readonly reason: EndReason | undefined;

  constructor(reason?: EndReason, detail = "") {
    super(detail);
    this.reason = reason;
  }
}

const NO_WORLD = { status: 404, result: { error: "The pack has no world, so there is no such tool." } };

type Handover = Extract<LegEvent, { type: "sending" | "withheld" }>;

export interface LiveCallParts {
  leg: Leg;
  /** Absent on `text`. */
  recording: Recording | undefined;
  world: World | undefined;
  clock: Clock;
  limits: CallLimits;
  signal: AbortSignal;
}

/** What is known of a call while it lasts, and the one place where the conductor waits. Times count from the answer. */
export class LiveCall {
  readonly events: CallEvent[] = [];
  /** The agent's finished sounds. */
  readonly sounds: Span[] = [];
  readonly transfersAsked: { atMs: number; target: string }[] = [];
  /** Settles once the leg has ended and all its events are in. */
  readonly finished: Promise<void>;
  soundingSinceMs: number | undefined;
  /** When a request to the world last arrived or was answered. */
  worldBusyAtMs = Number.NEGATIVE_INFINITY;
  /** How long the caller left the agent waiting while the rig worked, if the agent took that for silence. */
  missedTurnByMs: number | undefined;
  ended: LegEnded | undefined;
  readonly #parts: LiveCallParts;
  readonly #claims: OpenClaims;
  #handovers: Handover[] = [];
  #toolsAsked = 0;
  #heldUpMs = 0;
  #heldUp = false;
  readonly #waiters = new Set<() => void>();

  constructor(parts: LiveCallParts) {
    this.#parts = parts;
    const wake = () => this.wake();
    parts.signal.addEventListener("abort", wake);
    const busy = () => {
      this.worldBusyAtMs = this.nowMs;
      wake();
    };
    parts.world?.onChange(busy);
    this.#claims = new OpenClaims(parts.clock, busy);
    this.finished = this.#follow().finally(() => parts.signal.removeEventListener("abort", wake));
  }

  get nowMs(): number {
    return this.#parts.clock.nowMs() - this.#parts.leg.originMs;
  }

  get worldPending(): boolean {
    return (this.#parts.world?.pending ?? 0) + this.#claims.size > 0;
  }

  /** The agent has the caller on hold, or a transfer is under way. */
  get waiting(): boolean {
    return this.waitedUntilMs === Number.POSITIVE_INFINITY;
  }

  /** When the last such wait ended. */
  get waitedUntilMs(): number {
    return waitsIn(this.events).reduce((lastMs, { endMs }) => Math.max(lastMs, endMs), Number.NEGATIVE_INFINITY);
  }

  get toolRequests(): { tool: string; atMs: number }[] {
    const { world, leg } = this.#parts;
    const requests = (world?.requests ?? []).map(({ tool, atMs }) => ({ tool, atMs: atMs - leg.originMs }));
    const claimed = this.events.flatMap((event) =>
      event.type === "agent-tool" && event.stage === "started" && event.tool
        ? { tool: event.tool, atMs: event.atMs }
        : [],
    );
    return [...requests, ...claimed].sort((a, b) => a.atMs - b.atMs);
  }

  get recording(): Recording | undefined {
    return this.#parts.recording;
  }

  /** What became of the clip, text or keys last handed to the leg, once that is known. */
  takeHandover(): Handover | undefined {
    return this.#handovers.shift();
  }

  /** Waits for anything to happen, or for `untilMs`. Throws `CallOver` if the call cannot go on. */
  async changed(untilMs = Number.POSITIVE_INFINITY): Promise<void> {
    this.assertOpen();
    const { clock, leg } = this.#parts;
    await new Promise<void>((resolve) => {
      const wake = () => {
        cancel();
        this.#waiters.delete(wake);
        resolve();
      };
      // A hair later, so that rounding cannot leave the clock just short of the deadline.
      const atMs = leg.originMs + Math.min(untilMs, this.#limitMs) + 0.001;
      const cancel = Number.isFinite(atMs) ? clock.at(atMs, wake) : () => {};
      this.#waiters.add(wake);
    });
  }

  async until(atMs: number, sooner = () => false): Promise<void> {
    while (this.nowMs < atMs && !sooner()) await this.changed(atMs);
  }

  /** Waits for work of the rig's own, which has its own deadline and is not counted in the call's length. */
  async heldUpBy<Result>(work: Promise<Result>): Promise<Result> {
    const startMs = this.nowMs;
    let done = false;
    const finish = () => {
      done = true;
      this.wake();
    };
    work.then(finish, finish);
    this.#heldUp = true;
    try {
      while (!done) await this.changed();
      return await work;
    } finally {
      this.#heldUp = false;
      this.#heldUpMs += this.nowMs - startMs;
    }
  }

  get #limitMs(): number {
    return this.#heldUp ? Number.POSITIVE_INFINITY : this.#parts.limits.callMs + this.#heldUpMs;
  }

  assertOpen(): void {
    const { world, limits, signal } = this.#parts;
    if (this.ended) throw new CallOver();
    if (signal.aborted) throw new CallOver("interrupted", "The run was interrupted.");
    if (world?.overLimit) throw new CallOver("limit", `The agent made more than ${limits.toolRequests} tool requests.`);
    if (this.nowMs >= this.#limitMs) {
      const state = this.waiting ? "The agent still had the caller on hold" : "The call was still going";
      throw new CallOver(
        "limit",
        `${state} at ${this.waiting ? "the call's" : "its"} limit of ${duration(limits.callMs)}.`,
      );
    }
  }

  wake(): void {
    for (const wake of this.#waiters) wake();
  }

  async #follow(): Promise<void> {
    for await (const event of this.#parts.leg.events) {
      this.#note(event);
      this.wake();
    }
  }

  #note(event: LegEvent): void {
    switch (event.type) {
      case "chunk":
        this.recording?.append(event);
        break;
      case "sound-started":
        this.soundingSinceMs = event.atMs;
        break;
      case "sound-stopped":
        this.#endSound(event.atMs);
        break;
      case "sending":
      case "withheld":
        this.#handovers.push(event);
        break;
      case "changed":
        Object.assign(eventsOf("change", this.events).at(-1) ?? {}, { endMs: event.atMs, result: event.result });
        break;
      case "transfer-asked":
        this.transfersAsked.push(event);
        break;
      case "tool-asked":
        void this.#runTool(this.#toolsAsked++, event);
        break;
      case "agent-text": {
        const { corrects, text } = event;
        const corrected = (earlier: CallEvent) => earlier.type === "agent-text" && earlier.text === corrects;
        if (corrects === undefined) this.events.push(event);
        else Object.assign(this.events.findLast(corrected) ?? {}, { text });
        break;
      }
      case "agent-tool":
        this.events.push(event);
        if (event.stage === "started" || this.#claims.size > 0) this.#claims.note(event);
        break;
      case "ended":
        this.#claims.close();
        this.#endSound(event.atMs);
        this.ended = event;
        break;
      default:
        this.events.push(event);
    }
  }

  async #runTool(index: number, { tool, args }: Extract<LegEvent, { type: "tool-asked" }>): Promise<void> {
    const { world, leg } = this.#parts;
    await leg.act({ type: "tool-answer", index, answer: (await world?.ask(tool, args)) ?? NO_WORLD });
  }

  #endSound(endMs: number): void {
    if (this.soundingSinceMs !== undefined) this.sounds.push({ startMs: this.soundingSinceMs, endMs });
    this.soundingSinceMs = undefined;
  }
}

import type { CallChange, StepChange, TelephonyEvent } from "../model/telephony.ts";
import type { Leg } from "../ports/channel.ts";
import type { LiveCall } from "./live-call.ts";

/** The agent gets this long to switch its media over, and to greet a caller who is back from hold. */
const SETTLE_MS = { change: 400, hold: 1200 };
/** The caller does not wait for ever on an agent that talks on. */
const MAX_SETTLE_MS = 20_000;

/** Holds the call or changes its media, and puts what came of it on the record. */
export class Changer {
  readonly #call: LiveCall;
  readonly #leg: Leg;
  readonly #made = new Set<StepChange[]>();

  constructor(call: LiveCall, leg: Leg) {
    this.#call = call;
    this.#leg = leg;
  }

  /** Makes a step's changes, unless it has before. Returns whether it did, once the caller may speak. */
  async make(changes: StepChange[] | undefined): Promise<boolean> {
    if (!changes || this.#made.has(changes)) return false;
    this.#made.add(changes);
    for (const change of changes) {
      if (change.kind !== "hold") await this.#ask(change);
      else if (await this.#ask({ kind: "hold", direction: change.direction })) {
        await this.#call.until(this.#call.nowMs + change.lengthMs);
        await this.#ask({ kind: "resume" });
      }
    }
    await this.settle(changes.some(({ kind }) => kind === "hold") ? SETTLE_MS.hold : SETTLE_MS.change);
    return true;
  }

  /** Waits until the agent has been quiet for this long. */
  async settle(quietMs = SETTLE_MS.hold): Promise<void> {
    const call = this.#call;
    const fromMs = call.nowMs;
    for (;;) {
      const lastMs = call.soundingSinceMs === undefined ? (call.sounds.at(-1)?.endMs ?? 0) : Number.POSITIVE_INFINITY;
      const dueMs = Math.min(fromMs + MAX_SETTLE_MS, Math.max(fromMs + quietMs, lastMs + SETTLE_MS.hold));
      if (call.nowMs >= dueMs && !call.waiting) return;
      await call.changed(call.waiting ? undefined : dueMs);
    }
  }

  async #ask(change: CallChange): Promise<boolean> {
    const call = this.#call;
    call.assertOpen();
    const event: TelephonyEvent = { type: "change", atMs: call.nowMs, endMs: Number.POSITIVE_INFINITY, change };
    call.events.push(event);
    await this.#leg.act({ type: "change", change });
    while (!event.result) await call.changed();
    return event.result.accepted;
  }
}

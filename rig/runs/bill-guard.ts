import type { CallJob, Ending, EndReason } from "../model/call.ts";
import type { Hearing } from "../model/hearing.ts";
import { duration } from "../model/wording.ts";
import type { Clock } from "../ports/clock.ts";

/** New calls a minute on a channel that leaves this machine. */
export const REMOTE_CALLS_PER_MINUTE = 30;

/** The pause after a call's first and second spoiled attempt: a fault that passes seldom does so at once. */
const BACK_OFF_MS = [1000, 3000];
/** A run does not sit out a longer `Retry-After`. */
const MAX_PAUSE_MS = 60_000;

/** With no word from the far end, these are what a wrong address looks like. */
const NOT_THROUGH: EndReason[] = ["unreachable", "rejected", "protocol", "dropped", "mute", "unintelligible"];
/** These say nothing about the address, so the next call is the trial. */
const UNDECIDED: EndReason[] = ["interrupted", "rig-fault", "no-model"];

/** Keeps a slip of the keyboard from running up a bill: a channel that leaves this machine is tried once, then paced. */
export class BillGuard {
  readonly #clock: Clock;
  readonly #callsPerMinute: number | undefined;
  readonly #trials = new Map<string, "ringing" | "passed" | Ending>();
  readonly #nextDialMs = new Map<string, number>();
  readonly #spoiled = new Map<string, number>();
  readonly #shut = new Map<string, { untilMs: number; detail: string }>();

  /** A rate that is given applies to local channels too. */
  constructor(clock: Clock, callsPerMinute?: number) {
    this.#clock = clock;
    this.#callsPerMinute = callsPerMinute;
  }

  /** The earliest that this call may start. Infinity while its channel's trial is under way. */
  readyAtMs({ channel }: CallJob): number {
    if (this.#trials.get(channel.name) === "ringing") return Number.POSITIVE_INFINITY;
    return this.#nextDialMs.get(channel.name) ?? Number.NEGATIVE_INFINITY;
  }

  /** The ending of a call that is not to be dialled. */
  refusal({ channel }: CallJob): Ending | undefined {
    const shut = this.#shut.get(channel.name);
    if (shut && this.#clock.nowMs() < shut.untilMs) return { atMs: 0, reason: "not-dialled", detail: shut.detail };
    const trial = this.#trials.get(channel.name);
    if (typeof trial !== "object") return undefined;
    const detail = `Not dialled, because the first call on ${channel.name} did not get through. ${trial.detail}`;
    return { atMs: 0, reason: "not-dialled", detail };
  }

  dialled({ channel }: CallJob): void {
    const perMinute = this.#callsPerMinute ?? (channel.local ? undefined : REMOTE_CALLS_PER_MINUTE);
    if (perMinute) this.#nextDialMs.set(channel.name, this.#clock.nowMs() + 60_000 / perMinute);
    if (!channel.local && !this.#trials.has(channel.name)) this.#trials.set(channel.name, "ringing");
  }

  ended({ id, channel }: CallJob, ending: Ending, { turns }: Hearing): void {
    if (ending.reason === "rig-fault") this.#backOff(id, channel.name, ending);
    if (this.#trials.get(channel.name) !== "ringing") return;
    const spoke = turns.some(({ speaker, text }) => speaker === "agent" && text !== "");
    if (spoke || ![...NOT_THROUGH, ...UNDECIDED].includes(ending.reason)) this.#trials.set(channel.name, "passed");
    else if (UNDECIDED.includes(ending.reason)) this.#trials.delete(channel.name);
    else {
      this.#trials.set(channel.name, ending);
      this.#nextDialMs.delete(channel.name);
    }
  }

  /** The whole channel waits, since a rate limit is the account's and not the call's. */
  #backOff(callId: string, channel: string, { retryAfterMs = 0, detail }: Ending): void {
    const nowMs = this.#clock.nowMs();
    if (retryAfterMs > MAX_PAUSE_MS) {
      const why = `Not dialled, because the service on ${channel} asked for a wait of ${duration(retryAfterMs)}.`;
      this.#shut.set(channel, { untilMs: nowMs + retryAfterMs, detail: `${why} ${detail}` });
      return;
    }
    const earlier = this.#spoiled.get(callId) ?? 0;
    this.#spoiled.set(callId, earlier + 1);
    const untilMs = nowMs + Math.max(retryAfterMs, BACK_OFF_MS[earlier] ?? 0);
    this.#nextDialMs.set(channel, Math.max(untilMs, this.#nextDialMs.get(channel) ?? untilMs));
  }
}

import { messageOf, RigError } from "../../../rig/model/errors.ts";
import type { HangUpCause, PickUp, RingOutcome } from "../../../rig/model/telephony.ts";
import { duration } from "../../../rig/model/wording.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import { Mailbox } from "../../../rig/ports/mailbox.ts";
import type { Tap } from "../../../rig/ports/tap.ts";
import type { Wire, WireInput } from "../../../rig/ports/wire.ts";
import { sampleRate as rateOf } from "../../wire/sdp/settings.ts";
import { reasonOf } from "../../wire/sip/compose.ts";
import { Timers } from "../../wire/sip/timers.ts";
import type { IncomingSipCall } from "../sip/answer.ts";
import type { SipAnswerSettings } from "./protocol.ts";

const WATCH_MS = 10_000;
const GIVE_UP_MS = 60_000;
/** For one of the rig's calls. Further ones are refused at once, and not reported. */
const MAX_RINGS = 50;

interface PhoneOptions {
  pickUp: PickUp;
  clock: Clock;
  tap: Tap | undefined;
  settings: SipAnswerSettings;
  /** Called once, last. */
  release(): Promise<void>;
}

/** The phone that the agent rings, for one of the rig's calls. */
export class Phone {
  /** Resolves at the answer. A call that is not to be answered gets a mute wire as soon as it rings. */
  readonly wire: Promise<Wire>;
  readonly #options: PhoneOptions;
  readonly #inputs = new Mailbox<WireInput>();
  readonly #timers: Timers;
  readonly #ringing = new Set<IncomingSipCall>();
  readonly #refusals: Promise<void>[] = [];
  #rings = 0;
  #answered: Wire | undefined;
  #closed: Promise<void> | undefined;
  #resolve: (wire: Wire) => void = () => {};
  #reject: (error: RigError) => void = () => {};

  constructor(options: PhoneOptions) {
    this.#options = options;
    this.#timers = new Timers(options.clock);
    this.wire = new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    });
  }

  get hasRung(): boolean {
    return this.#rings > 0;
  }

  ring(call: IncomingSipCall): void {
    const { pickUp, tap } = this.#options;
    if (this.#closed || ++this.#rings > MAX_RINGS) call.reject(486);
    else if (pickUp.as === "answer" && this.#rings > 1) void this.#turnDown(call, 486, 0);
    else {
      if (tap) call.observe(tap);
      void (pickUp.as === "answer" ? this.#answer(call) : this.#leaveUnanswered(call));
    }
  }

  /** Repeatable. */
  close(cause?: HangUpCause): Promise<void> {
    this.#closed ??= (async () => {
      this.#timers.stop();
      for (const call of this.#ringing) call.reject(480);
      await this.#answered?.hangUp(cause);
      await this.#options.release();
    })();
    return this.#closed;
  }

  async #answer(call: IncomingSipCall): Promise<void> {
    const { clock, pickUp } = this.#options;
    const atMs = clock.nowMs();
    if (await this.#isGivenUpWithin(call, pickUp.ringMs)) {
      const message = `The agent gave up after ${duration(clock.nowMs() - atMs)} of ringing, before the call was answered.`;
      this.#reject(new RigError({ code: "rejected", message, hint: "Let the agent's calls ring for longer." }));
      return;
    }
    try {
      this.#connect(await call.answer(this.#options.settings), atMs);
    } catch (error) {
      const isOurs = !(error instanceof RigError) || !["protocol", "interrupted"].includes(error.code);
      const message = `The agent's call could not be answered. ${messageOf(error)}`;
      this.#reject(new RigError({ code: isOurs ? "unreachable" : "protocol", message }));
    }
  }

  #connect(wire: Wire, atMs: number): void {
    if (this.#closed) {
      void wire.hangUp();
      return;
    }
    this.#answered = wire;
    this.#rang(atMs, "answered");
    wire.listen((input) => (input.type === "ended" ? this.#end(input) : this.#inputs.post(input)));
    this.#resolve({ ...wire, ...this.#ends() });
  }

  async #leaveUnanswered(call: IncomingSipCall): Promise<void> {
    const { pickUp, settings } = this.#options;
    const sampleRate = rateOf(settings);
    const { as, ringMs, giveUpMs = GIVE_UP_MS, watchMs = WATCH_MS } = pickUp;
    const isFirst = this.#rings === 1;
    this.#resolve({ sampleRate, sendDelayMs: 0, carrier: "packets", pack: () => () => {}, ...this.#ends() });
    const refusal = as === "busy" ? this.#turnDown(call, 486, ringMs) : this.#turnDown(call, 480, giveUpMs);
    this.#refusals.push(refusal);
    if (!isFirst) return;
    await refusal;
    await new Promise<void>((resolve) => this.#timers.after(watchMs, resolve));
    // A redial that is still ringing is followed to its end, or it would go unreported.
    await Promise.all(this.#refusals);
    const detail = `The call was not picked up, and the rig watched ${duration(watchMs)} for another.`;
    this.#end({ type: "ended", how: "hung-up", detail });
  }

  async #turnDown(call: IncomingSipCall, status: 480 | 486, ringMs: number): Promise<void> {
    const { clock } = this.#options;
    const atMs = clock.nowMs();
    this.#inputs.post({ type: "signal", atMs, direction: "received", summary: "INVITE" });
    const gaveUp = await this.#isGivenUpWithin(call, ringMs);
    call.reject(status);
    const summary = gaveUp ? "CANCEL" : `${status} ${reasonOf(status)} (INVITE)`;
    this.#inputs.post({ type: "signal", atMs: clock.nowMs(), direction: gaveUp ? "received" : "sent", summary });
    this.#rang(atMs, gaveUp ? "gave-up" : status === 486 ? "busy" : "rang-out");
  }

  async #isGivenUpWithin(call: IncomingSipCall, ringMs: number): Promise<boolean> {
    this.#ringing.add(call);
    const rung = new Promise<boolean>((resolve) => this.#timers.after(ringMs, () => resolve(false)));
    const gaveUp = await Promise.race([rung, call.cancelled.then(() => true)]);
    this.#ringing.delete(call);
    return gaveUp;
  }

  #rang(atMs: number, outcome: RingOutcome): void {
    this.#inputs.post({ type: "rang", atMs, endMs: this.#options.clock.nowMs(), outcome });
  }

  #ends(): Pick<Wire, "listen" | "hangUp"> {
    return { listen: (listener) => this.#inputs.listen(listener), hangUp: (cause) => this.close(cause) };
  }

  #end(ended: WireInput): void {
    if (!this.#closed) this.#inputs.post(ended);
    this.#inputs.close();
    void this.close();
  }
}

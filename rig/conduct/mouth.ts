import { basename } from "node:path";
import type { Clip } from "../audio/clip.ts";
import type { CallerTurnEvent, Span } from "../model/call.ts";
import type { Interrupt } from "../model/injection.ts";
import type { LineSpec } from "../model/line.ts";
import type { CallerStep, Noise } from "../ports/caller.ts";
import type { Capabilities, Cue, Leg } from "../ports/channel.ts";
import { type Audible, beepClip } from "./clips.ts";
import type { LiveCall } from "./live-call.ts";

/** How long a cue is awaited after a hold or a transfer. */
const RETURN_MS = 8000;

export type Utterance = Extract<CallerStep, { kind: "say" | "play" | "keys" }>;

export interface Delivery extends Pick<CallerTurnEvent, "expectsAnswer"> {
  cue: Cue;
  isHello?: boolean;
  /** When an interruption that is not timed by its cue was due. */
  meantAtMs?: number;
  /** A cue that has not come by then is given up. */
  cueDeadlineMs?: number;
}

export interface MouthParts {
  call: LiveCall;
  leg: Leg;
  capabilities: Capabilities;
  line: LineSpec;
  clipOf(step: Audible): Promise<Clip>;
}

/** Sends the caller's words and sounds, one at a time, and puts them on the record. */
export class Mouth {
  readonly #parts: MouthParts;
  readonly #clips = new WeakMap<Audible, Promise<Clip>>();
  #stepLine: LineSpec | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #waiting = 0;

  constructor(parts: MouthParts) {
    this.#parts = parts;
  }

  /** Whether something has been handed over and has yet to start. */
  get busy(): boolean {
    return this.#waiting > 0;
  }

  /** Gets a clip ready, so that it can go out the moment that it is due. */
  prepare(step: Audible): Promise<Clip> {
    const clip = this.#clips.get(step) ?? this.#parts.clipOf(step);
    this.#clips.set(step, clip);
    return clip;
  }

  /** Settles when these words could go out at once. */
  async ready(step: CallerStep): Promise<void> {
    const isWords = step.kind === "say" || (step.kind === "play" && step.excerpt);
    if (isWords && this.#parts.capabilities.sends === "audio") await this.prepare(step);
  }

  /** Lays a step's line over the call's, or takes the last one off. */
  async useLine(stepLine: LineSpec | undefined): Promise<void> {
    const { call, leg, line: base } = this.#parts;
    if (stepLine === this.#stepLine) return;
    this.#stepLine = stepLine;
    const line = { ...base, ...stepLine };
    call.events.push({ type: "line", atMs: call.nowMs, line });
    await leg.act({ type: "line", line });
  }

  /** Resolves as the utterance starts to go out, or with nothing if it was withheld. */
  async utter(step: Utterance, delivery: Delivery): Promise<CallerTurnEvent | undefined> {
    const sent = await this.#inTurn(step, delivery);
    if (!sent) return undefined;
    const event: CallerTurnEvent = {
      type: "caller-turn",
      atMs: sent.atMs,
      endMs: sent.endMs,
      kind: delivery.isHello ? "hello" : step.kind,
      text: step.kind === "say" ? step.text : step.kind === "keys" ? `[keys ${step.keys}]` : `[${basename(step.file)}]`,
      expectsAnswer: delivery.expectsAnswer,
    };
    if (step.kind === "play" && step.excerpt) Object.assign(event, { kind: "say", text: step.excerpt.text });
    if (step.kind === "say" && step.improvised) event.improvised = true;
    if (step.kind !== "keys" && step.interrupt) {
      event.interrupt = { meantAtMs: sent.meantAtMs ?? delivery.meantAtMs, from: step.interrupt.from };
    }
    this.#parts.call.events.push(event);
    return event;
  }

  async makeSound(noise: Noise, cue: Cue, from?: Interrupt["from"]): Promise<Span | undefined> {
    const sent = await this.#inTurn(noise, { cue });
    if (!sent) return undefined;
    const { atMs, endMs, meantAtMs } = sent;
    this.#parts.call.events.push({ type: "injection", atMs, endMs, kind: noise.sound, sent: true, meantAtMs, from });
    return { startMs: atMs, endMs };
  }

  /** Resolves to when the beep ends. */
  async beep(): Promise<number> {
    const { call, leg } = this.#parts;
    leg.play(beepClip(leg.sampleRate ?? 0), { when: "now" });
    const sent = await this.#handover(undefined);
    const endMs = "endMs" in sent ? sent.endMs : sent.atMs;
    call.events.push({ type: "beep", atMs: sent.atMs, endMs });
    return endMs;
  }

  #inTurn(step: Utterance | Noise, delivery: Pick<Delivery, "cue" | "cueDeadlineMs">) {
    this.#waiting++;
    const sent = this.#queue.then(() => this.#send(step, delivery)).finally(() => this.#waiting--);
    this.#queue = sent.catch(() => {});
    return sent;
  }

  async #send(step: Utterance | Noise, { cue, cueDeadlineMs }: Pick<Delivery, "cue" | "cueDeadlineMs">) {
    const { call, leg, capabilities } = this.#parts;
    call.assertOpen();
    if (step.kind === "keys") await leg.act({ type: "keys", keys: step.keys, quirk: step.quirk });
    else if (step.kind === "say" && capabilities.sends === "text") await leg.act({ type: "text", text: step.text });
    else leg.play(await this.prepare(step), cue);
    const handover = await this.#handover(cueDeadlineMs);
    return handover.type === "sending" ? handover : undefined;
  }

  async #handover(cueDeadlineMs: number | undefined) {
    const { call, leg } = this.#parts;
    const soundCount = call.sounds.length;
    let deadlineMs = cueDeadlineMs;
    for (;;) {
      const handover = call.takeHandover();
      if (handover) return handover;
      if (call.soundingSinceMs !== undefined || call.sounds.length > soundCount) deadlineMs = undefined;
      const busy = call.worldPending || call.waiting;
      const dueMs = deadlineMs === undefined || busy ? undefined : Math.max(deadlineMs, call.waitedUntilMs + RETURN_MS);
      if (dueMs !== undefined && call.nowMs >= dueMs) {
        deadlineMs = undefined;
        await leg.act({ type: "cancel-cue" });
      } else await call.changed(dueMs);
    }
  }
}

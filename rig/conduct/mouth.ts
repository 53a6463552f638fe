import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import type { Clip } from "../audio/clip.ts";
import { atActiveLevel, CALLER_LEVEL_DB } from "../audio/level.ts";
import { resample } from "../audio/resample.ts";
import { decodeMonoWav } from "../audio/wav.ts";
import type { CallerTurnEvent } from "../model/call.ts";
import type { CallerStep } from "../ports/caller.ts";
import type { Capabilities, Cue, Leg } from "../ports/channel.ts";
import type { Priority, Synthesiser, VoiceSpec } from "../ports/speech.ts";
import type { LiveCall } from "./live-call.ts";

export type Utterance = Extract<CallerStep, { kind: "say" | "play" | "keys" }>;
type Audible = Extract<Utterance, { kind: "say" | "play" }>;

export async function clipOf(
  step: Audible,
  voice: VoiceSpec,
  synthesiser: Synthesiser,
  priority: Priority,
): Promise<Clip> {
  return step.kind === "say"
    ? synthesiser.synthesise(step.speech, voice, priority)
    : decodeMonoWav(await readFile(step.file));
}

export interface Delivery extends Pick<CallerTurnEvent, "expectsAnswer"> {
  cue: Cue;
  isHello?: boolean;
  /** When an interruption that is not timed by its cue was due. */
  meantAtMs?: number;
  /** A cue that has not come by then is given up. */
  cueDeadlineMs?: number;
}

/** Sends the caller's words, as text or as audio, and puts them on the record. */
export class Mouth {
  readonly #call: LiveCall;
  readonly #leg: Leg;
  readonly #capabilities: Capabilities;
  readonly #clipOf: (step: Audible) => Promise<Clip>;

  constructor(call: LiveCall, leg: Leg, capabilities: Capabilities, clipOf: (step: Audible) => Promise<Clip>) {
    this.#call = call;
    this.#leg = leg;
    this.#capabilities = capabilities;
    this.#clipOf = clipOf;
  }

  /** Resolves as the utterance starts to go out, or with nothing if it was withheld. */
  async utter(step: Utterance, delivery: Delivery): Promise<CallerTurnEvent | undefined> {
    const call = this.#call;
    call.assertOpen();
    if (step.kind === "keys") await this.#leg.act({ type: "keys", keys: step.keys });
    else if (step.kind === "say" && this.#capabilities.sends === "text")
      await this.#leg.act({ type: "text", text: step.text });
    else {
      const clip = await this.#clipOf(step);
      this.#leg.play(
        atActiveLevel(resample(clip, this.#leg.sampleRate ?? clip.sampleRate), CALLER_LEVEL_DB),
        delivery.cue,
      );
    }
    const handover = await this.#handover(delivery.cueDeadlineMs);
    if (handover.type === "withheld") return undefined;
    const event: CallerTurnEvent = {
      type: "caller-turn",
      atMs: handover.atMs,
      endMs: handover.endMs,
      kind: delivery.isHello ? "hello" : step.kind,
      text: step.kind === "say" ? step.text : step.kind === "keys" ? `[keys ${step.keys}]` : `[${basename(step.file)}]`,
      expectsAnswer: delivery.expectsAnswer,
    };
    if (step.kind !== "keys" && step.interrupt)
      event.interrupt = { meantAtMs: handover.meantAtMs ?? delivery.meantAtMs };
    call.events.push(event);
    return event;
  }

  async #handover(cueDeadlineMs: number | undefined) {
    const call = this.#call;
    const soundCount = call.sounds.length;
    let deadlineMs = cueDeadlineMs;
    for (;;) {
      const handover = call.takeHandover();
      if (handover) return handover;
      if (call.soundingSinceMs !== undefined || call.sounds.length > soundCount) deadlineMs = undefined;
      if (deadlineMs !== undefined && call.nowMs >= deadlineMs && !call.worldPending) {
        deadlineMs = undefined;
        await this.#leg.act({ type: "cancel-cue" });
      } else await call.changed(call.worldPending ? undefined : deadlineMs);
    }
  }
}

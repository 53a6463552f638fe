import { holdsIn } from "../measure/telephony.ts";
import type { InjectionEvent } from "../model/call.ts";
import type { Interrupt } from "../model/injection.ts";
import type { CallerInterjection } from "../ports/caller.ts";
import type { Conversation } from "./conversation.ts";
import { CallOver, type LiveCall } from "./live-call.ts";
import type { Mouth } from "./mouth.ts";

/** A clip is handed over this long before it is due, so that the media clock can start it exactly. */
const LEAD_MS = 150;

/** Fires the caller's interjections at their cues, beside the conversation. */
export class Interjector {
  readonly #call: LiveCall;
  readonly #mouth: Mouth;
  readonly #conversation: Conversation;
  readonly #unsent: Set<CallerInterjection>;

  constructor(interjections: CallerInterjection[], call: LiveCall, mouth: Mouth, conversation: Conversation) {
    this.#call = call;
    this.#mouth = mouth;
    this.#conversation = conversation;
    this.#unsent = new Set(interjections);
  }

  /** Resolves once the call is over, with an event for each interjection that never went out. */
  async run(): Promise<InjectionEvent[]> {
    await Promise.allSettled([...this.#unsent].map((interjection) => this.#serve(interjection))).then((results) => {
      for (const result of results)
        if (result.status === "rejected" && !(result.reason instanceof CallOver)) throw result.reason;
    });
    await this.#call.finished;
    const atMs = this.#call.ended?.atMs ?? this.#call.nowMs;
    return [...this.#unsent].map(({ step, interrupt: { from } }) => {
      const kind = step.kind === "sound" ? step.sound : "interruption";
      return { type: "injection", atMs, endMs: atMs, kind, sent: false, from };
    });
  }

  async #serve(interjection: CallerInterjection): Promise<void> {
    const call = this.#call;
    const { step, interrupt, every } = interjection;
    await this.#mouth.prepare(step);
    for (let servedMs = Number.NEGATIVE_INFINITY; every || this.#unsent.has(interjection); ) {
      const cueMs = this.#cueMs(interrupt, servedMs);
      const atMs = (cueMs ?? Number.POSITIVE_INFINITY) + interrupt.afterMs;
      if (cueMs === undefined || call.nowMs < atMs - LEAD_MS) {
        await call.changed(atMs - LEAD_MS);
        continue;
      }
      servedMs = cueMs;
      // A turn that has already ended is let go, and a later one may serve.
      if (this.#mouth.busy || (interrupt.from !== "tool" && call.soundingSinceMs === undefined)) continue;
      if (holdsIn(call.events).some(({ endMs }) => endMs > atMs)) continue;
      const cue = { when: "at", atMs } as const;
      const sent =
        step.kind === "sound"
          ? this.#mouth.makeSound(step, cue, interrupt.from)
          : this.#conversation.interject({ ...step, interrupt }, cue);
      if (await sent) this.#unsent.delete(interjection);
    }
  }

  /** The first cue after `servedMs`, if it has come. */
  #cueMs({ from, tool }: Interrupt, servedMs: number): number | undefined {
    const call = this.#call;
    if (from === "tool")
      return call.toolRequests.find((request) => request.tool === tool && request.atMs > servedMs)?.atMs;
    const { lastStep } = this.#conversation;
    if ((from === "farewell") !== (lastStep.final === true)) return undefined;
    const startsMs = [...call.sounds.map(({ startMs }) => startMs), call.soundingSinceMs ?? []].flat();
    const turnStartMs = startsMs.find((startMs) => startMs >= lastStep.endMs);
    return turnStartMs !== undefined && turnStartMs > servedMs ? turnStartMs : undefined;
  }
}

import { BESIDE_MS } from "../hear/noise.ts";
import { phrasesOf, spanMs } from "../hear/sounds.ts";
import { isShapedLikeSpeech, wordsIn } from "../hear/words.ts";
import { agentHolds, outside } from "../measure/telephony.ts";
import type { CallJob, Span } from "../model/call.ts";
import { duration } from "../model/wording.ts";
import type { Caller } from "../ports/caller.ts";
import type { Recogniser } from "../ports/speech.ts";
import { endsWithHoldingPhrase, endsWithQuestion, isHoldingPhrase } from "../words/dialogue.ts";
import type { Heard, HeardTurn, Listener } from "./listener.ts";
import { CallOver, type LiveCall } from "./live-call.ts";
import type { Recording } from "./recording.ts";

/** After a statement the agent often goes on, so the caller leaves it longer than after a question. */
export const STATEMENT_PAUSE_MS = 2000;
/** Speech that began under the caller's voice is no answer to it yet. */
const OVERRUN_PAUSE_MS = 4000;
/** Sound that starts this soon after the caller did belongs to the agent's earlier turn. */
export const COLLISION_MS = 600;
/** A caller may take this much longer than usual to answer, and the agent should still be waiting. */
export const FAIR_DELAY_MS = 1000;
/** This much sound is enough to tell whether it holds words. */
const SAMPLE_MS = 3000;

export class VoiceListener implements Listener {
  readonly #call: LiveCall;
  readonly #recording: Recording;
  readonly #caller: Caller;
  readonly #recogniser: Recogniser;
  readonly #maxTurnMs: number;
  readonly #byEnergy: boolean;
  /** The sounds already found to be speech, which are asked about again with every chunk. */
  readonly #speech = new Set<string>();

  constructor(call: LiveCall, recording: Recording, caller: Caller, recogniser: Recogniser, job: CallJob) {
    this.#call = call;
    this.#recording = recording;
    this.#caller = caller;
    this.#recogniser = recogniser;
    this.#maxTurnMs = job.limits.agentTurnMs;
    this.#byEnergy = job.transcribedAfter === true;
  }

  async turnAfter(step: Span, deadlineMs: number): Promise<Heard> {
    const call = this.#call;
    const talk = { hasWords: false, heardToMs: 0 };
    for (;;) {
      call.assertOpen();
      if (call.waiting) {
        await call.changed();
        continue;
      }
      if (call.soundingSinceMs !== undefined) {
        const heard = await this.#whileSounding(step, deadlineMs, talk);
        if (heard) return heard;
        if (call.soundingSinceMs !== undefined) await call.changed();
        continue;
      }
      const soundCount = call.sounds.length;
      const turn = await this.#turnIn(this.#soundsAfter(step));
      talk.hasWords = turn !== undefined;
      const overtakenAtMs = call.sounds[soundCount]?.startMs ?? call.soundingSinceMs ?? call.ended?.atMs;
      if (call.waiting) continue;
      if (overtakenAtMs !== undefined) {
        const quietSinceMs = call.sounds[soundCount - 1]?.endMs ?? 0;
        const missed = turn && overtakenAtMs > Math.max(this.#overAtMs(turn, step), quietSinceMs) + FAIR_DELAY_MS;
        if (missed) call.missedTurnByMs ??= overtakenAtMs - turn.endMs;
        continue;
      }
      const overAtMs = turn ? this.#overAtMs(turn, step) : Math.max(deadlineMs, this.#afterWorkMs());
      if (!call.worldPending && call.nowMs >= overAtMs) {
        return turn && !isHoldingPhrase(turn.text) ? { kind: "turn", ...turn } : { kind: "nothing" };
      }
      await call.changed(call.worldPending ? undefined : overAtMs);
    }
  }

  async lastWords(step: Span): Promise<string> {
    return (await this.#transcribe(this.#soundsAfter(step)))?.text ?? "";
  }

  async wordsOf({ text, startMs, endMs }: HeardTurn): Promise<string> {
    if (text) return text;
    const sounds = this.#soundsAfter({ startMs, endMs: startMs }).filter((sound) => sound.startMs < endMs);
    return (await this.#transcribe(sounds))?.text ?? "";
  }

  /** Runs about once a second, as chunks arrive. */
  async #whileSounding(step: Span, deadlineMs: number, talk: { hasWords: boolean; heardToMs: number }) {
    const call = this.#call;
    const open = { startMs: Math.max(call.soundingSinceMs ?? 0, call.waitedUntilMs), endMs: this.#recording.heardMs };
    if (open.endMs <= Math.max(open.startMs, talk.heardToMs)) return undefined;
    talk.heardToMs = open.endMs;
    const sounds = [...this.#soundsAfter(step), open];
    if (talk.hasWords && floorHeldMs(sounds) > this.#maxTurnMs) {
      throw new CallOver(
        "endless",
        `The agent never stops talking: it spoke for over ${duration(this.#maxTurnMs)} in one turn.`,
      );
    }
    const overdue = call.nowMs >= Math.max(deadlineMs, this.#afterWorkMs()) && !call.worldPending;
    if (!talk.hasWords && overdue && spanMs(open) >= SAMPLE_MS) {
      talk.hasWords = (await this.#turnIn(sounds)) !== undefined;
      if (!talk.hasWords) return { kind: "nothing" } as const;
    }
    return this.#cutIn(sounds, step);
  }

  async #cutIn(sounds: Span[], step: Span): Promise<Heard | undefined> {
    const fresh = sounds.filter(({ startMs }) => startMs >= step.endMs);
    const startMs = fresh[0]?.startMs ?? Number.POSITIVE_INFINITY;
    if (this.#call.nowMs - startMs < (this.#caller.cutsInAfterMs ?? Number.POSITIVE_INFINITY)) return undefined;
    const turn = await this.#transcribe(fresh);
    const move = turn && this.#caller.cutIn(turn.text, this.#call.nowMs - startMs);
    if (!move || !("interrupt" in move.step)) return undefined;
    return { kind: "cut-in", move, meantAtMs: startMs + (move.step.interrupt?.afterMs ?? 0) };
  }

  #overAtMs(turn: HeardTurn, step: Span): number {
    const { patienceMs, pauseMs } = this.#caller;
    const asks = endsWithQuestion(turn.text);
    const holds = !asks && endsWithHoldingPhrase(turn.text);
    if (holds) return Math.max(turn.endMs + 2 * patienceMs, this.#afterWorkMs());
    const answered = this.#call.sounds.some(({ startMs }) => startMs >= step.endMs);
    const afterMs = !answered ? OVERRUN_PAUSE_MS : asks ? pauseMs : STATEMENT_PAUSE_MS;
    // A tool that has answered since the agent last spoke has yet to be reported on.
    const unreported = !asks && this.#call.worldBusyAtMs > turn.endMs - COLLISION_MS;
    // The agent may be about to react to the caller's cough or aside, and must have the time to.
    const soundEndMs = this.#call.events.findLast((event) => event.type === "injection")?.endMs ?? 0;
    // So has a transfer that failed, or a hold that ended.
    const { waitedUntilMs, sounds } = this.#call;
    const isBack = asks || sounds.some(({ startMs }) => startMs >= waitedUntilMs);
    return Math.max(
      Math.max(turn.endMs, soundEndMs) + afterMs,
      waitedUntilMs + (isBack ? afterMs : patienceMs),
      unreported ? this.#call.worldBusyAtMs + patienceMs / 2 : 0,
    );
  }

  #afterWorkMs(): number {
    const { patienceMs } = this.#caller;
    return Math.max(this.#call.worldBusyAtMs + patienceMs / 2, this.#call.waitedUntilMs + patienceMs);
  }

  #soundsAfter(step: Span): Span[] {
    // Music on hold is no turn of the agent's.
    const holds = agentHolds(this.#call.events);
    return this.#call.sounds
      .filter(({ startMs, endMs }) => endMs > step.endMs || startMs > step.startMs + COLLISION_MS)
      .flatMap((sound) => outside(sound, holds));
  }

  async #turnIn(sounds: Span[]): Promise<HeardTurn | undefined> {
    if (!this.#byEnergy) return this.#transcribe(sounds);
    const spoken = sounds.filter((sound) => {
      const key = `${sound.startMs} ${sound.endMs}`;
      if (!this.#speech.has(key) && isShapedLikeSpeech(this.#recording.heardIn(sound))) this.#speech.add(key);
      return this.#speech.has(key);
    });
    return joined(spoken.map((sound) => ({ ...sound, text: "" })));
  }

  async #transcribe(sounds: Span[]): Promise<HeardTurn | undefined> {
    const whole = joined(sounds.map((sound) => ({ ...sound, text: "" })));
    if (!whole) return undefined;
    // From a whole second, so that the cuts fall on the very samples that they will in the record.
    const fromMs = Math.max(0, Math.floor((whole.startMs - BESIDE_MS) / 1000) * 1000);
    const heard = this.#recording.heardIn({ startMs: fromMs, endMs: whole.endMs + BESIDE_MS });
    const within = sounds.map((sound) => moved(sound, -fromMs));
    const segments = await Promise.all(
      phrasesOf(within, heard).map(async (phrase) => ({
        ...moved(phrase, fromMs),
        text: await wordsIn(heard, phrase, this.#recogniser, "live"),
      })),
    );
    return joined(segments.filter(({ text }) => text));
  }
}

const moved = ({ startMs, endMs }: Span, byMs: number): Span => ({ startMs: startMs + byMs, endMs: endMs + byMs });

function joined(parts: HeardTurn[]): HeardTurn | undefined {
  const [first, last] = [parts[0], parts.at(-1)];
  const text = parts.flatMap(({ text }) => text || []).join(" ");
  return first && last && { startMs: first.startMs, endMs: last.endMs, text };
}

/** A gap that is too short for the caller to speak in counts, since an agent can stutter for ever. */
function floorHeldMs(sounds: Span[]): number {
  return sounds.reduce((total, sound, index) => {
    const gapMs = sound.startMs - (sounds[index - 1]?.endMs ?? sound.startMs);
    return total + spanMs(sound) + (gapMs < STATEMENT_PAUSE_MS ? gapMs : 0);
  }, 0);
}

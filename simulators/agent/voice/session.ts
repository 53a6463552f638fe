import { messageOf } from "../../../rig/model/errors.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import type { Wire, WireInput } from "../../../rig/ports/wire.ts";
import { type Dialogue, isQuestion, type Reply } from "../dialogue/dialogue.ts";
import { MANNERS } from "../dialogue/manners.ts";
import type { Note } from "../log.ts";
import { Inlet } from "./inlet.ts";
import { Listener } from "./listener.ts";
import { Mouth, type Spoken } from "./mouth.ts";
import type { SharedRecogniser } from "./shared-recogniser.ts";

export const TURN_TAKING = {
  /** The pause that ends the caller's turn. */
  endOfTurnMs: 600,
  /** The same, while their words are unfinished or make no sense. */
  patientEndOfTurnMs: 1300,
  /** This much sound stops the agent. Less is a backchannel. */
  bargeInMs: 420,
  /** Less sound than this, with no words in it, gets no answer. */
  wordlessMs: 600,
  lastKeyMs: 2500,
  oneMomentMs: 1000,
  repromptMs: 5000,
  /** From the end of the goodbye to the hang-up, so that the far end has played it. */
  lingerMs: 600,
};
export type TurnTaking = typeof TURN_TAKING;

const MAX_KEYS = 32;

export type Voice = (sentences: string[]) => Promise<Spoken[]>;

export interface SessionParts {
  wire: Wire;
  clock: Clock;
  dialogue: Dialogue;
  recogniser: SharedRecogniser;
  voice: Voice;
  turnTaking: TurnTaking;
  note: Note;
}

type State =
  | { name: "listening" }
  /** `holdAtMs` is when to say "One moment." */
  | { name: "thinking"; holdAtMs: number }
  /** The goodbye is played out whatever the caller does. */
  | { name: "leaving" }
  | { name: "ended" };

/** Speech that the caller has not heard: it was interrupted, or held back because they had gone on talking. */
interface Owed {
  speech: Spoken[];
  hangUp: boolean;
  /** Whether its statements still need saying after the caller's next turn. */
  isNews: boolean;
}

/** Takes turns with a caller over any wire. Every decision is made on the 20 ms frame. */
export class VoiceSession {
  /** Settles once the wire has been freed. */
  readonly ended: Promise<void>;
  readonly #parts: SessionParts;
  readonly #inlet: Inlet;
  readonly #listener: Listener;
  readonly #mouth: Mouth;
  #state: State = { name: "listening" };
  #owed: Owed | undefined;
  #typed = "";
  #keyed = { keys: "", lastAtMs: 0 };
  #idleSinceMs = 0;
  #onEnded: (freed: Promise<void>) => void = () => {};

  constructor(parts: SessionParts) {
    const { wire, clock, recogniser, note, dialogue } = parts;
    this.#parts = parts;
    this.ended = new Promise((resolve) => (this.#onEnded = resolve));
    this.#inlet = new Inlet(wire, clock);
    this.#listener = new Listener(wire.sampleRate, recogniser, note);
    this.#mouth = new Mouth(wire, clock, () => this.#onFrame());
    void this.#think(dialogue.greet());
    wire.listen((input) => this.#take(input));
  }

  end(by: "caller" | "agent"): void {
    if (this.#state.name === "ended") return;
    this.#state = { name: "ended" };
    this.#mouth.close();
    this.#parts.note({ type: "ended", by });
    this.#onEnded(this.#parts.wire.hangUp());
  }

  #take(input: WireInput): void {
    if (input.type === "stream" || input.type === "packet") this.#inlet.take(input);
    else if (input.type === "mark") input.reached();
    else if (input.type === "text") this.#typed += ` ${input.text}`;
    else if (input.type === "ended") this.end("caller");
    else if (input.type === "key") {
      this.#listener.settleAgain();
      this.#keyed = { keys: (this.#keyed.keys + input.key).slice(-MAX_KEYS), lastAtMs: this.#parts.clock.nowMs() };
    }
  }

  #onFrame(): void {
    this.#listener.push(this.#inlet.read());
    const state = this.#state;
    if (state.name === "leaving" && this.#mouth.quietMs >= this.#parts.turnTaking.lingerMs) this.end("agent");
    else if (state.name === "thinking" && this.#parts.clock.nowMs() >= state.holdAtMs) void this.#hold(state);
    else if (state.name === "listening" && this.#mouth.speaking) this.#whileSpeaking();
    else if (state.name === "listening") this.#whileQuiet();
  }

  #whileSpeaking(): void {
    const { turnTaking, note } = this.#parts;
    // Text and keys are never a backchannel.
    const soundMs = this.#typed || this.#keyed.keys ? Number.MAX_VALUE : this.#listener.soundMs;
    if (soundMs >= turnTaking.bargeInMs) {
      this.#owed = { speech: this.#mouth.stop(), hangUp: false, isNews: false };
      note({ type: "interrupted" });
    } else if (this.#listener.quietMs >= turnTaking.endOfTurnMs) this.#listener.reset();
  }

  #whileQuiet(): void {
    const { clock, turnTaking, dialogue } = this.#parts;
    const { keys, lastAtMs } = this.#keyed;
    const { words, quietMs } = this.#listener;
    if (this.#typed) this.#answer(this.#typed.trim(), "text");
    else if (keys) {
      if (keys.includes("#") || clock.nowMs() - lastAtMs >= turnTaking.lastKeyMs) this.#answer(keys, "keys");
    } else if (words !== undefined) {
      const isComplete = dialogue.senseOf(words) === "complete";
      if (quietMs >= (isComplete ? turnTaking.endOfTurnMs : turnTaking.patientEndOfTurnMs))
        this.#answer(words, "speech");
    } else if (!this.#callerHasFloor()) {
      const idleMs = Math.min(this.#mouth.quietMs, clock.nowMs() - this.#idleSinceMs);
      if (idleMs >= turnTaking.repromptMs) void this.#think(dialogue.silence());
    }
  }

  #callerHasFloor(): boolean {
    return this.#listener.soundMs > 0 || this.#typed !== "" || this.#keyed.keys !== "";
  }

  #answer(words: string, by: "speech" | "text" | "keys"): void {
    const { dialogue, turnTaking, note } = this.#parts;
    const isNoise = by === "speech" && words === "" && this.#listener.soundMs < turnTaking.wordlessMs;
    const owed = this.#owed;
    this.#listener.reset();
    this.#typed = this.#keyed.keys = "";
    this.#owed = undefined;
    if (!isNoise) note({ type: "heard", text: words, by });
    if (owed && (owed.hangUp || dialogue.senseOf(words) === "nothing")) this.#say(owed.speech, owed.hangUp);
    else if (!isNoise) {
      const news = owed?.isNews ? owed.speech.filter(({ sentence }) => !isQuestion(sentence)) : [];
      void this.#think(dialogue.hear(words), news);
    }
  }

  async #think(thought: Reply | Promise<Reply>, news: Spoken[] = []): Promise<void> {
    const { clock, turnTaking, voice, note } = this.#parts;
    const thinking: State = { name: "thinking", holdAtMs: clock.nowMs() + turnTaking.oneMomentMs };
    this.#state = thinking;
    try {
      const { sentences, hangUp = false, askedAgain } = await thought;
      if (askedAgain) note({ type: "asked-again", why: askedAgain });
      const speech = [...news.filter(({ sentence }) => !sentences.includes(sentence)), ...(await voice(sentences))];
      if (this.#state !== thinking) return;
      this.#state = { name: "listening" };
      if (this.#callerHasFloor()) this.#owed = { speech, hangUp, isNews: !askedAgain };
      else this.#say(speech, hangUp);
    } catch (error) {
      note({ type: "problem", detail: `It could not reply. ${messageOf(error)}` });
      this.end("agent");
    }
  }

  async #hold(thinking: Extract<State, { name: "thinking" }>): Promise<void> {
    if (this.#listener.soundMs > 0 && this.#listener.quietMs < this.#parts.turnTaking.endOfTurnMs) return;
    thinking.holdAtMs = Infinity;
    const speech = await this.#parts.voice([MANNERS.oneMoment]).catch(() => []);
    if (this.#state === thinking) this.#say(speech, false);
  }

  #say(speech: Spoken[], hangUp: boolean): void {
    const text = speech.map(({ sentence }) => sentence).join(" ");
    if (text) this.#parts.note({ type: "said", text });
    this.#mouth.say(speech);
    this.#idleSinceMs = this.#parts.clock.nowMs();
    if (hangUp) this.#state = { name: "leaving" };
  }
}

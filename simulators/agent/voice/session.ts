import { messageOf } from "../../../rig/model/errors.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import type { Wire, WireInput } from "../../../rig/ports/wire.ts";
import { type Dialogue, isQuestion, type Reply } from "../dialogue/dialogue.ts";
import { MANNERS } from "../dialogue/manners.ts";
import type { Note } from "../log.ts";
import { EchoGuard } from "./echo-guard.ts";
import { Inlet } from "./inlet.ts";
import { Listener } from "./listener.ts";
import { Mouth, type Spoken } from "./mouth.ts";
import { type Callee, Screener } from "./screener.ts";
import type { Owed, Sequel, State } from "./session-state.ts";
import type { SharedRecogniser } from "./shared-recogniser.ts";
import type { TurnTaking } from "./turn-taking.ts";

const MAX_KEYS = 32;
/** Less sound than this is not taken for a voice. */
const VOICE_MS = 150;
/** What a recogniser writes for a hum or a grunt. */
const GRUNTS = /\b(?:m+|h+m+|m+h+m+|u+[hm]+|a+h+|e+r+m*|huh)\b/gi;
/** So that the far end has played the announcement before it is asked to transfer the call. */
const TRANSFER_LINGER_MS = 300;
const NORMAL_CLEARING = { q850: 16, text: "Normal call clearing" };

export type Voice = (sentences: string[]) => Promise<Spoken[]>;

export interface SessionParts {
  wire: Wire;
  clock: Clock;
  dialogue: Dialogue;
  recogniser: SharedRecogniser;
  voice: Voice;
  turnTaking: TurnTaking;
  note: Note;
  cancelTools(): boolean;
  /** On a call that the agent placed: its first words to whoever picks up. */
  openings?: Record<Callee, Reply>;
}

/** Takes turns with a caller over any wire. Every decision is made on the 20 ms frame. */
export class VoiceSession {
  /** Settles once the wire has been freed. */
  readonly ended: Promise<void>;
  readonly #parts: SessionParts;
  readonly #inlet: Inlet;
  readonly #echoGuard: EchoGuard | undefined;
  readonly #listener: Listener;
  readonly #mouth: Mouth;
  #state: State = { name: "listening" };
  #owed: Owed | undefined;
  #typed = "";
  #keyed = { keys: "", lastAtMs: 0 };
  /** Infinite while the idle timer is not set. */
  #idleSinceMs = 0;
  #beganOverSpeech = false;
  #isHeld = false;
  #onEnded: (freed: Promise<void>) => void = () => {};

  constructor(parts: SessionParts) {
    const { wire, clock, recogniser, note, dialogue, turnTaking, openings } = parts;
    this.#parts = parts;
    this.ended = new Promise((resolve) => (this.#onEnded = resolve));
    this.#inlet = new Inlet(wire, clock, turnTaking.audioStoppedMs);
    this.#echoGuard = turnTaking.guardsEcho ? new EchoGuard(wire.sampleRate) : undefined;
    this.#listener = new Listener(wire.sampleRate, recogniser, note, turnTaking.endOfTurnMs);
    this.#mouth = new Mouth({
      wire,
      clock,
      turnTaking,
      onSent: (frame) => this.#echoGuard?.sent(frame),
      onFrame: () => this.#onFrame(),
    });
    if (openings) {
      const screener = new Screener(wire.sampleRate, turnTaking.knowsVoicemail);
      this.#state = { name: "screening", screener, openings, sinceMs: clock.nowMs() };
    } else void this.#think(dialogue.greet());
    wire.listen((input) => this.#take(input));
  }

  end(by: "caller" | "agent"): void {
    if (this.#state.name === "ended") return;
    this.#state = { name: "ended" };
    this.#mouth.close();
    this.#parts.note({ type: "ended", by });
    this.#onEnded(this.#parts.wire.hangUp(NORMAL_CLEARING));
  }

  #take(input: WireInput): void {
    if (input.type === "stream" || input.type === "packet") this.#inlet.take(input);
    else if (input.type === "mark") input.reached();
    else if (input.type === "text") this.#typed += ` ${input.text}`;
    else if (input.type === "ended") this.end("caller");
    else if (input.type === "held") this.#takeHold(input.held);
    else if (input.type === "key") {
      this.#listener.settleAgain();
      this.#keyed = { keys: (this.#keyed.keys + input.key).slice(-MAX_KEYS), lastAtMs: this.#parts.clock.nowMs() };
    }
  }

  /** What a hold cuts off is said again after it. */
  #takeHold(held: boolean): void {
    if (held === this.#isHeld) return;
    this.#isHeld = held;
    this.#parts.note({ type: "held", held });
    this.#idleSinceMs = this.#parts.clock.nowMs();
    if (this.#state.name !== "listening") return;
    if (held && this.#mouth.speaking) this.#interrupt();
    else if (this.#owed && !this.#callerHasFloor()) {
      this.#say(this.#owed.speech, this.#owed.sequel);
      this.#owed = undefined;
    }
  }

  #onFrame(): void {
    const arrived = this.#inlet.read();
    const audio = this.#echoGuard?.clean(arrived) ?? arrived;
    // Hold music is not the caller.
    this.#listener.push(this.#isHeld ? new Int16Array(audio.length) : audio);
    if (this.#callerHasFloor()) this.#mouth.wake();
    const state = this.#state;
    if (state.name === "screening") this.#whileScreening(state, audio);
    else if (state.name === "leaving") this.#whileLeaving(state);
    else if (state.name === "thinking") this.#whileThinking(state);
    else if (state.name === "listening" && this.#mouth.speaking) this.#whileSpeaking();
    else if (state.name === "listening") this.#whileQuiet();
  }

  #whileScreening({ screener, openings, sinceMs }: Extract<State, { name: "screening" }>, audio: Int16Array): void {
    screener.push(audio);
    // The callee's greeting is not a turn to answer.
    this.#listener.reset();
    const callee = screener.callee(this.#parts.clock.nowMs() - sinceMs);
    if (!callee) return;
    this.#parts.note({ type: "reached", callee });
    void this.#think(openings[callee]);
  }

  #whileLeaving(leaving: Extract<State, { name: "leaving" }>): void {
    const { clock, turnTaking } = this.#parts;
    if (leaving.cancelled) return;
    const doneMs = turnTaking.hangsUpAfter === "playback" ? this.#mouth.quietMs : clock.nowMs() - leaving.sinceMs;
    if (leaving.next) {
      if (this.#mouth.quietMs >= TRANSFER_LINGER_MS) void this.#think(leaving.next(), [], Infinity);
    } else if (doneMs >= turnTaking.lingerMs) this.end("agent");
    else if (!turnTaking.protectsGoodbye && this.#mouth.speaking && this.#listener.soundMs >= VOICE_MS) {
      this.#interrupt();
      // The hang-up waits for the end of a goodbye that has been thrown away.
      leaving.cancelled = true;
    }
  }

  #whileThinking(thinking: Extract<State, { name: "thinking" }>): void {
    const { clock, turnTaking, cancelTools, note } = this.#parts;
    if (turnTaking.speechCancels !== "nothing" && this.#listener.soundMs >= VOICE_MS && cancelTools()) {
      note({ type: "interrupted" });
      thinking.holdAtMs = Infinity;
      if (turnTaking.speechCancels === "turn") this.#state = { name: "listening" };
    } else if (clock.nowMs() >= thinking.holdAtMs) void this.#hold(thinking);
  }

  #whileSpeaking(): void {
    const { turnTaking, dialogue } = this.#parts;
    const { words, soundMs, quietMs } = this.#listener;
    // Text, keys and words that make sense are never a backchannel.
    const isMeant = this.#typed || this.#keyed.keys || (words && dialogue.senseOf(words) === "complete");
    if ((isMeant ? Number.MAX_VALUE : soundMs) >= turnTaking.bargeInMs) this.#interrupt();
    else if (words !== undefined && quietMs >= turnTaking.endOfTurnMs) this.#listener.reset();
    this.#beganOverSpeech = this.#listener.soundMs > 0;
  }

  #interrupt(): void {
    this.#owed = { speech: this.#mouth.stop(), sequel: {}, isNews: false };
    this.#parts.note({ type: "interrupted" });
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
    return this.#isHeld || this.#listener.soundMs > 0 || this.#typed !== "" || this.#keyed.keys !== "";
  }

  #answer(words: string, by: "speech" | "text" | "keys"): void {
    const { dialogue, turnTaking, note, wire } = this.#parts;
    const isNoise = by === "speech" && this.#isNoise(words);
    const owed = this.#owed;
    this.#listener.reset();
    this.#typed = this.#keyed.keys = "";
    this.#owed = undefined;
    this.#beganOverSpeech = false;
    if (!isNoise) note({ type: "heard", text: words, by });
    else if (!turnTaking.followsUpMumbles) this.#idleSinceMs = Infinity;
    if (!isNoise && by === "speech" && words) wire.sendTranscript?.(words);
    const resumes = turnTaking.resumes && dialogue.senseOf(words) === "nothing";
    if (owed && (owed.sequel.hangUp || owed.sequel.next || resumes)) this.#say(owed.speech, owed.sequel);
    else if (!isNoise) {
      const news = owed?.isNews ? owed.speech.filter(({ sentence }) => !isQuestion(sentence)) : [];
      void this.#think(dialogue.hear(words), news);
    }
  }

  /** A short sound with no words, or a backchannel that outlasted the agent's turn. */
  #isNoise(words: string): boolean {
    const { dialogue, turnTaking } = this.#parts;
    const { soundMs } = this.#listener;
    const isBackchannel = this.#beganOverSpeech && soundMs < turnTaking.bargeInMs;
    if ((isBackchannel || !turnTaking.followsUpMumbles) && dialogue.senseOf(words) === "nothing") return true;
    return soundMs < turnTaking.wordlessMs && !/[\p{L}\d]/u.test(words.replace(GRUNTS, ""));
  }

  async #think(thought: Reply | Promise<Reply>, news: Spoken[] = [], patienceMs?: number): Promise<void> {
    const { clock, turnTaking, voice, note } = this.#parts;
    const thinking: State = { name: "thinking", holdAtMs: clock.nowMs() + (patienceMs ?? turnTaking.oneMomentMs) };
    this.#state = thinking;
    try {
      const { sentences, askedAgain, ...sequel } = await thought;
      if (askedAgain) note({ type: "asked-again", why: askedAgain });
      const speech = [...news.filter(({ sentence }) => !sentences.includes(sentence)), ...(await voice(sentences))];
      if (this.#state !== thinking) return;
      this.#state = { name: "listening" };
      if (this.#callerHasFloor()) this.#owed = { speech, sequel, isNews: !askedAgain };
      else this.#say(speech, sequel);
    } catch (error) {
      note({ type: "problem", detail: `It could not reply. ${messageOf(error)}` });
      this.end("agent");
    }
  }

  async #hold(thinking: Extract<State, { name: "thinking" }>): Promise<void> {
    if (this.#listener.soundMs > 0 && this.#listener.quietMs < this.#parts.turnTaking.endOfTurnMs) return;
    thinking.holdAtMs = Infinity;
    const speech = await this.#parts.voice([MANNERS.oneMoment]).catch(() => []);
    if (this.#state === thinking) this.#say(speech, {});
  }

  #say(speech: Spoken[], { hangUp, next }: Sequel): void {
    const { clock, note } = this.#parts;
    const text = speech.map(({ sentence }) => sentence).join(" ");
    if (text) note({ type: "said", text });
    this.#mouth.say(speech);
    this.#idleSinceMs = clock.nowMs();
    if (hangUp || next) this.#state = { name: "leaving", sinceMs: clock.nowMs(), next };
  }
}

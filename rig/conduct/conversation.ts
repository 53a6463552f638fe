import { levelDb } from "../audio/level.ts";
import type { CallerTurnEvent, Rejection, Span } from "../model/call.ts";
import type { LineSpec } from "../model/line.ts";
import type { Keys } from "../model/pack.ts";
import type { HangUpCause } from "../model/telephony.ts";
import { duration, quote } from "../model/wording.ts";
import type { Caller, CallerStep, GivingUp, Move, Saying } from "../ports/caller.ts";
import type { Cue } from "../ports/channel.ts";
import { saysGoodbye } from "../words/dialogue.ts";
import type { Changer } from "./changer.ts";
import type { Delay } from "./delays.ts";
import type { Heard, HeardTurn, Listener } from "./listener.ts";
import { CallOver, type LiveCall } from "./live-call.ts";
import type { Delivery, Mouth, Utterance } from "./mouth.ts";
import { GREETING_AT_MS } from "./pick-up.ts";

const GREETING_WAIT_MS = 8000;
/** For an answer to the caller's goodbye, and then for the agent to hang up. */
const FAREWELL_WAIT_MS = 5000;
const HANG_UP_WAIT_MS = 3000;
/** Speech that resumes sooner than this is the same turn going on, and no re-prompt. */
const SETTLE_MS = 1500;
const AUDIBLE_NOISE_DB = -50;

type Silence = Extract<CallerStep, { kind: "silence" }>;

export interface ConversationParts {
  call: LiveCall;
  caller: Caller;
  listener: Listener;
  mouth: Mouth;
  changer: Changer;
  maxTurns: number;
  /** The answer to a goodbye is waited for as long as any other. */
  awaitsFarewell?: boolean;
  /** Present on `text`, where the agent cannot speak first or twice. */
  textHello: string | undefined;
  /** Aborted when the call is over. */
  signal: AbortSignal;
  onSaid(speaker: "caller" | "agent", text: string): void;
}

/** The turns of one call. It returns when the caller is ready to hang up, and throws `CallOver` if the call ends otherwise. */
export class Conversation {
  /** The caller's latest step. Before its first, the moment of answer. */
  lastStep: Span & { text?: string; final?: boolean; isSilence?: boolean } = { startMs: 0, endMs: 0 };
  /** The agent's latest whole turn. */
  lastTurn: HeardTurn | undefined;
  stepsTaken = 0;
  /** What the caller gives when it hangs up. */
  cause: HangUpCause | undefined;
  readonly delays: Delay[] = [];
  readonly #parts: ConversationParts;
  #deadlineMs = GREETING_WAIT_MS;
  #prompted = false;

  constructor(parts: ConversationParts) {
    this.#parts = parts;
  }

  async hold(): Promise<void> {
    const { textHello, maxTurns, caller } = this.#parts;
    if (caller.greeting) await this.#greet(caller.greeting);
    if (textHello !== undefined) await this.#prompt(textHello);
    while (!this.lastStep.final) {
      if (this.stepsTaken >= maxTurns)
        throw new CallOver("limit", `The call was still going at its limit of ${maxTurns} turns.`);
      if (await this.#exchange()) return;
    }
    await this.#hearFarewell();
  }

  /** Words at a cue of their own. They are a turn of the caller's, and no step of its script. */
  async interject(step: Saying, cue: Cue): Promise<boolean> {
    const { final } = this.lastStep;
    const turn = await this.#parts.mouth.utter(step, { cue, expectsAnswer: !final });
    if (!turn) return false;
    this.#spoke(turn, turn.text, final);
    return true;
  }

  /** One wait for the agent, and at most one step. Returns whether the caller hangs up. */
  async #exchange(): Promise<boolean> {
    const { caller } = this.#parts;
    const planned = caller.planned();
    const interrupt = planned && "interrupt" in planned.step ? planned.step.interrupt : undefined;
    if (planned && interrupt) {
      const cue = { when: "agent-speaks", afterMs: interrupt.afterMs } as const;
      if (!(await this.#utter(planned, { cue, cueDeadlineMs: this.#deadlineMs }))) await this.#chase();
      return false;
    }
    const heard = await this.#listen();
    if (heard.kind === "cut-in") await this.#utter(heard.move, { cue: { when: "now" }, meantAtMs: heard.meantAtMs });
    else if (heard.kind === "nothing" && !this.lastStep.isSilence) await this.#chase();
    else {
      const move = await this.#think(heard);
      return move !== undefined && this.#take(move, heard);
    }
    return false;
  }

  /** The caller's answer, ready to go out. Nothing, if there is more to hear by then. */
  async #think(heard: Heard): Promise<Move | undefined> {
    const { call, caller, mouth, signal } = this.#parts;
    const [startMs, soundCount, step] = [call.nowMs, call.sounds.length, this.lastStep];
    const turn = heard.kind === "turn" ? heard : { text: "", endMs: startMs };
    const rejected = (rejection: Rejection) =>
      void call.events.push({ type: "caller-rejection", atMs: call.nowMs, ...rejection });
    const work = async () => {
      const move = moveOf(await caller.answer(turn.text, { signal, rejected }));
      await mouth.ready(move.step);
      return move;
    };
    try {
      const move = await call.heldUpBy(work());
      return call.sounds.length === soundCount && this.lastStep === step ? move : undefined;
    } finally {
      this.delays.push({ startMs, endMs: call.nowMs, heardToMs: turn.endMs });
    }
  }

  async #take(move: Move, heard: Heard): Promise<boolean> {
    const { step } = move;
    const { changer } = this.#parts;
    const changed = await changer.make(move.changes);
    const keys = step.kind === "say" ? step.keysFirst : undefined;
    if (keys) await this.#press(keys, step.line);
    const utter = () => this.#utter(move, { cue: { when: "quiet" } });
    if (step.kind === "hangUp") this.cause = step.cause;
    else if (step.kind === "silence") await this.#keepQuiet(move, step, heard);
    // What the agent says about a change or the keys is no new question, so the step still stands.
    else if (!(await utter()) && (changed || keys)) await changer.settle().then(utter);
    return step.kind === "hangUp";
  }

  /** Keys that words follow need no answer of their own. */
  async #press(keys: Keys, line: LineSpec | undefined): Promise<void> {
    const { call, mouth, changer, onSaid } = this.#parts;
    await mouth.useLine(line);
    const turn = await mouth.utter(keys, { cue: { when: "now" }, expectsAnswer: false });
    onSaid("caller", turn?.text ?? "");
    await call.until(turn?.endMs ?? 0);
    await changer.settle();
  }

  /** A person who picks up speaks first, unless the agent already has. */
  async #greet(greeting: Saying): Promise<void> {
    const { call, mouth } = this.#parts;
    await call.until(GREETING_AT_MS);
    const turn = await mouth.utter(greeting, { cue: { when: "quiet" }, expectsAnswer: true });
    if (!turn) return;
    this.#spoke(turn, turn.text, false);
    await call.until(turn.endMs);
  }

  async #listen(): Promise<Heard> {
    const { call, listener, onSaid } = this.#parts;
    const step = this.lastStep;
    const heard = await listener.turnAfter(step, this.#deadlineMs);
    // After an interjection, it is the answer to that which counts.
    if (this.lastStep !== step) return this.#listen();
    const silence = this.lastStep.isSilence
      ? call.events.findLast((event) => event.type === "caller-silence")
      : undefined;
    if (heard.kind !== "turn") return heard;
    if (silence) silence.endMs = Math.min(silence.endMs, Math.max(silence.atMs, heard.startMs));
    this.lastTurn = heard;
    if (heard.text) onSaid("agent", heard.text);
    return heard;
  }

  /** Returns false if the step was withheld, because the agent went on or never gave the cue. */
  async #utter(move: Move, delivery: Omit<Delivery, "expectsAnswer">): Promise<boolean> {
    const { mouth } = this.#parts;
    await mouth.useLine(move.step.line);
    const turn = await mouth.utter(move.step as Utterance, { ...delivery, expectsAnswer: !move.final });
    if (!turn) return false;
    this.#taken(move);
    this.#spoke(turn, turn.text, move.final);
    await this.#parts.call.until(turn.endMs);
    return true;
  }

  async #prompt(text: string): Promise<void> {
    // On a voice call, "Hello?" may meet noise that never stops, so it cannot wait for quiet.
    const delivery = { cue: { when: "now" }, isHello: true, expectsAnswer: true } as const;
    const turn = await this.#parts.mouth.utter({ kind: "say", text, speech: text }, delivery);
    if (!turn) return;
    this.#prompted = true;
    this.#spoke(turn, this.lastStep.text, false);
    await this.#parts.call.until(turn.endMs);
  }

  /** `text` is what the agent is to answer, which a hello does not change. */
  #spoke(turn: CallerTurnEvent, text: string | undefined, final: boolean | undefined): void {
    const leaving = final && (this.lastStep.final || (saysGoodbye(turn.text) && !this.#parts.awaitsFarewell));
    this.lastStep = { startMs: turn.atMs, endMs: turn.endMs, text, final };
    this.#deadlineMs = turn.endMs + (leaving ? FAREWELL_WAIT_MS : this.#parts.caller.patienceMs);
    this.#parts.onSaid("caller", turn.text);
  }

  async #keepQuiet(move: Move, { lengthMs, noise, line }: Silence, heard: Heard): Promise<void> {
    const { call, mouth } = this.#parts;
    const soundCount = call.sounds.length;
    const resumed = () => call.soundingSinceMs !== undefined || call.sounds.length > soundCount;
    if (heard.kind === "turn") await call.until(heard.endMs + SETTLE_MS, resumed);
    if (resumed()) return;
    await mouth.useLine(line);
    const atMs = call.nowMs;
    const sound = noise && (await mouth.makeSound(noise, { when: "now" }));
    this.#deadlineMs = (sound?.endMs ?? atMs) + lengthMs;
    call.events.push({ type: "caller-silence", atMs, endMs: this.#deadlineMs, plannedMs: lengthMs });
    this.lastStep = { startMs: atMs, endMs: atMs, final: move.final, isSilence: true };
    this.#taken(move);
  }

  #taken(move: Move): void {
    move.taken();
    this.stepsTaken++;
    this.#prompted = false;
  }

  /** The agent has said nothing in time. The caller asks once whether anyone is there. */
  async #chase(): Promise<void> {
    const { call, textHello } = this.#parts;
    const answers = call.events.filter(({ type }) => type === "agent-text").length;
    const unanswered =
      textHello !== undefined && answers < call.events.filter(({ type }) => type === "caller-turn").length;
    if (this.#prompted || unanswered) throw this.#silent();
    const { hello, stillThere } = this.#parts.caller.prompts;
    await this.#prompt((this.stepsTaken === 0 ? hello : stillThere).text);
  }

  #silent(): CallOver {
    const { call } = this.#parts;
    const { text, endMs } = this.lastStep;
    const when = text === undefined ? "at any point" : `after ${quote(text)}`;
    const sound = call.recording?.heardIn({ startMs: endMs, endMs: call.nowMs });
    const typed = call.events.some(
      (event) => event.type === "agent-text" && /^[^\p{L}\p{N}]+$/u.test(event.text.trim()),
    );
    if (typed || (sound && levelDb(sound.samples) > AUDIBLE_NOISE_DB)) {
      return new CallOver("unintelligible", `The agent sent only noise: nothing intelligible was heard ${when}.`);
    }
    const waited = `The caller hung up at ${duration(call.nowMs)}`;
    return new CallOver("mute", `The agent stayed mute: it gave no answer ${when}. ${waited}.`);
  }

  async #hearFarewell(): Promise<void> {
    const { call, caller, textHello } = this.#parts;
    for (;;) {
      const heard = await this.#listen();
      if (heard.kind !== "turn") return;
      const stuck = caller.conclude(heard.text);
      if (stuck) throw new CallOver(stuck.reason, stuck.detail);
      if (textHello !== undefined) return;
      const { waitedUntilMs } = call;
      const goesOn = () => call.soundingSinceMs !== undefined || call.waitedUntilMs !== waitedUntilMs;
      await call.until(heard.endMs + HANG_UP_WAIT_MS, goesOn);
      if (!goesOn() || call.nowMs > Math.max(this.#deadlineMs, call.waitedUntilMs) + caller.patienceMs) return;
    }
  }
}

function moveOf(answer: Move | GivingUp): Move {
  if ("reason" in answer) throw new CallOver(answer.reason, answer.detail);
  return answer;
}

import { RigError } from "../../rig/model/errors.ts";
import { MAX_AGENT_TEXT_CHARS } from "../../rig/model/limits.ts";
import type { Action, Leg, LegEnded, LegEvent } from "../../rig/ports/channel.ts";
import { after, type Clock } from "../../rig/ports/clock.ts";
import { EventQueue } from "../../rig/ports/event-queue.ts";
import type { Wire, WireInput } from "../../rig/ports/wire.ts";
import type { ToolAnswer } from "../../rig/ports/world.ts";
import { endsWithHoldingPhrase } from "../../rig/words/dialogue.ts";

/** For the answer that a holding phrase or a tool call has promised. */
const PROMISE_WAIT_MS = 10_000;
/** For the rest of a streamed message. Some agents never mark its end. */
const TOKEN_WAIT_MS = 5000;
const BUSY_POLL_MS = 50;
const MAX_AGENT_EVENTS = 20_000;

export type TextInput = WireInput | { type: "token"; text: string; last: boolean };

/** A connection on which the agent writes when it likes. Each `text` is one whole message, and audio is ignored. */
export interface TextWire extends Pick<Wire, "hangUp"> {
  listen(listener: (input: TextInput) => void): void;
  sendText(text: string): void;
  sendKeys?(keys: string): void;
  /** Whether the protocol shows that the agent has more to come, as when it is still speaking. */
  busy?(): boolean;
}

export interface PushedTextOptions {
  /** Sent only to an agent that does not speak first. */
  hello: string;
  /** How long the agent has to speak first. */
  greetingWaitMs: number;
  /** Messages with less than this between them are one answer. */
  settleMs: number;
}

/** Makes one answer for each of the caller's messages, out of all that the agent writes until it falls quiet. */
export function pushedTextLeg(wire: TextWire, options: PushedTextOptions, clock: Clock): Leg {
  return new PushedTextLeg(wire, options, clock);
}

class PushedTextLeg implements Leg {
  readonly originMs: number;
  readonly hello: string;
  readonly events = new EventQueue<LegEvent>();
  readonly #wire: TextWire;
  readonly #options: PushedTextOptions;
  readonly #clock: Clock;
  readonly #toolCalls: ((answer: ToolAnswer) => void)[] = [];
  readonly #received = { events: 0, chars: 0 };
  /** `greeting`: the hello is held back, in case the agent speaks first. */
  #state: "new" | "greeting" | "asked" | "answered" = "new";
  #messages: string[] = [];
  #streaming = false;
  #lastMessageMs = Number.NEGATIVE_INFINITY;
  /** How long the messages took to come at the pace of speech, which is no wait for an answer. */
  #speakingMs = 0;
  #askedMs = 0;
  #answering = false;
  #promised = false;
  #toolsPending = 0;
  #cancelTimer = () => {};
  #hungUp: Promise<void> | undefined;

  constructor(wire: TextWire, options: PushedTextOptions, clock: Clock) {
    this.#wire = wire;
    this.#options = options;
    this.#clock = clock;
    this.hello = options.hello;
    this.originMs = clock.nowMs();
    wire.listen((input) => this.#receive(input));
  }

  play(): void {
    throw new RigError({ code: "internal", message: "A text channel cannot play audio." });
  }

  async act(action: Action): Promise<void> {
    if (this.events.ended) return;
    if (action.type === "hang-up") this.#end("caller", "hung-up", "The caller hung up.");
    else if (action.type === "keys") this.#ask(() => this.#wire.sendKeys?.(action.keys));
    else if (action.type === "tool-answer") {
      this.#toolsPending--;
      this.#toolCalls[action.index]?.(action.answer);
      this.#settle();
    } else if (action.type === "text" && this.#state === "new" && action.text === this.hello) this.#awaitGreeting();
    else if (action.type === "text") this.#ask(() => this.#wire.sendText(action.text));
  }

  async close(): Promise<void> {
    await this.act({ type: "hang-up" });
    await this.#hungUp;
  }

  #awaitGreeting(): void {
    this.#state = "greeting";
    const greet = () => (this.#wire.busy?.() ? this.#takeGreeting() : this.#ask(() => this.#wire.sendText(this.hello)));
    if (this.#answering || this.#promised) this.#takeGreeting();
    else this.#setTimer(this.#options.greetingWaitMs, greet);
  }

  #takeGreeting(): void {
    this.#ask(() => {});
    const summary = "The agent spoke first, so the caller's hello was not sent.";
    this.events.push({ type: "signal", atMs: this.#askedMs, direction: "sent", summary });
    this.#answering = this.#messages.length > 0;
    this.#settle();
  }

  /** What the agent wrote unasked stays, to lead its next answer. */
  #ask(send: () => void): void {
    this.#cancelTimer();
    // Keys that words follow are not waited on, and still count as a message.
    if (this.#state === "asked") this.#answer();
    this.#state = "asked";
    this.#answering = false;
    this.#askedMs = this.#nowMs();
    this.events.push({ type: "sending", atMs: this.#askedMs, endMs: this.#askedMs });
    send();
  }

  #receive(input: TextInput): void {
    if (this.events.ended || input.type === "stream" || input.type === "packet") return;
    if ("text" in input) this.#received.chars += input.text.length;
    if (input.type === "tool-claim") this.#received.chars += JSON.stringify(input.claim).length;
    const atMs = this.#nowMs();
    if (input.type === "ended") this.#end(input.how === "rig-fault" ? "caller" : "agent", input.how, input.detail);
    else if (this.#received.chars > MAX_AGENT_TEXT_CHARS) this.#refuse(`${MAX_AGENT_TEXT_CHARS} characters of text`);
    else if (++this.#received.events > MAX_AGENT_EVENTS) this.#refuse(`${MAX_AGENT_EVENTS} events`);
    else if (input.type === "signal") this.events.push({ ...input, atMs: input.atMs - this.originMs });
    else if (input.type === "key") this.events.push({ type: "agent-key", atMs, key: input.key });
    else if (input.type === "text") this.#write(input.text, true, input.tookMs);
    else if (input.type === "token") this.#write(input.text, input.last);
    else if (input.type === "tool-claim") {
      this.events.push({ ...input.claim, type: "agent-tool", atMs });
      // Some agents report a tool only after the words that came of it.
      this.#stir(this.#promised || input.claim.stage === "started");
    } else if (input.type === "tool-call") {
      this.#toolsPending++;
      this.#toolCalls.push(input.answer);
      this.events.push({ type: "tool-asked", tool: input.tool, args: input.args });
      this.#stir(true);
    }
  }

  #write(text: string, last: boolean, tookMs = 0): void {
    if (!this.#streaming && !text.trim()) return;
    const message = (this.#streaming ? this.#messages.pop() : "") + text;
    this.#messages.push(message);
    this.#streaming = !last;
    this.#speakingMs += tookMs;
    if (text.trim()) this.#lastMessageMs = this.#nowMs();
    this.#answering = true;
    // Only its end can be a holding phrase, and a long stream is not read again for each token.
    this.#stir(endsWithHoldingPhrase(message.slice(-200)));
  }

  #stir(promised: boolean): void {
    this.#promised = promised;
    if (this.#state === "greeting") this.#takeGreeting();
    else this.#settle();
  }

  #settle(): void {
    if (this.#state !== "asked" || !this.#answering) return;
    const answerUnlessBusy = () => {
      if (this.#wire.busy?.()) this.#setTimer(BUSY_POLL_MS, answerUnlessBusy);
      else if (this.#toolsPending === 0) this.#answer();
    };
    const waitMs = this.#promised ? PROMISE_WAIT_MS : this.#streaming ? TOKEN_WAIT_MS : 0;
    this.#setTimer(Math.max(this.#options.settleMs, waitMs), answerUnlessBusy);
  }

  /** Its time is that of its last message: the wait for more is the rig's own. */
  #answer(): void {
    const atMs = Math.max(this.#lastMessageMs - this.#speakingMs, this.#askedMs);
    this.#speakingMs = 0;
    const messages = this.#messages.splice(0).map((message) => message.trim());
    this.events.push({ type: "agent-text", atMs, text: messages.join(" ") });
    this.#streaming = false;
    this.#state = "answered";
    this.#promised = false;
  }

  #refuse(excess: string): void {
    this.#end("caller", "protocol", `The agent sent more than ${excess}.`);
  }

  #end(by: LegEnded["by"], how: LegEnded["how"], detail: string): void {
    this.#cancelTimer();
    if (this.#messages.length > 0) this.#answer();
    this.events.end({ type: "ended", atMs: this.#nowMs(), by, how, detail, health: { maxLateMs: 0, stalls: [] } });
    this.#hungUp = this.#wire.hangUp();
  }

  #setTimer(delayMs: number, action: () => void): void {
    this.#cancelTimer();
    this.#cancelTimer = after(this.#clock, delayMs, action);
  }

  #nowMs(): number {
    return this.#clock.nowMs() - this.originMs;
  }
}

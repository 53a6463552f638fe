import { fieldsOf, RigError } from "../../rig/model/errors.ts";
import { MAX_AGENT_TEXT_CHARS } from "../../rig/model/limits.ts";
import type { Json } from "../../rig/model/values.ts";
import type { Action, DialContext, Leg, LegEnded, LegEvent } from "../../rig/ports/channel.ts";
import type { Clock } from "../../rig/ports/clock.ts";
import { EventQueue } from "../../rig/ports/event-queue.ts";
import { interrupted } from "../wire/http/failures.ts";

export type Message = { role: "user" | "assistant"; content: string };

export interface Answer {
  text: string;
  /** The agent ended the conversation with this answer. */
  ended?: boolean;
  /** Something about the answer that a person should know. */
  remark?: string;
}

/** One request. `history` ends with the caller's new message. It throws a `RigError`. */
export type Exchange = (history: Message[], signal: AbortSignal) => Promise<Answer>;

/** The answer arrived whole, and is not of the shape that the channel's settings describe. */
export class UnreadableAnswer extends RigError {
  constructor(message: string, hint: string) {
    super({ code: "protocol", message, hint });
  }
}

export function parseAnswer(body: string): Json {
  try {
    return JSON.parse(body);
  } catch {
    const message = body.trim() ? "The agent's answer is not JSON." : "The agent's answer has no body.";
    throw new UnreadableAnswer(message, "Check that the channel's url is the agent's endpoint.");
  }
}

/** A conversation of requests and answers. Nothing is sent until the caller's first message. */
export function openTextLeg(exchange: Exchange, hello: string, { clock, signal }: DialContext): Leg {
  if (signal.aborted) throw interrupted();
  return new TextLeg(exchange, hello, clock);
}

class TextLeg implements Leg {
  readonly originMs: number;
  readonly hello: string;
  readonly events = new EventQueue<LegEvent>();
  readonly #exchange: Exchange;
  readonly #clock: Clock;
  readonly #history: Message[] = [];
  readonly #hungUp = new AbortController();
  #requests = Promise.resolve();
  #agentChars = 0;

  constructor(exchange: Exchange, hello: string, clock: Clock) {
    this.#exchange = exchange;
    this.#clock = clock;
    this.hello = hello;
    this.originMs = clock.nowMs();
  }

  play(): void {
    throw new RigError({ code: "internal", message: "A text channel cannot play audio." });
  }

  async act(action: Action): Promise<void> {
    if (action.type === "keys") throw new RigError({ code: "internal", message: "A text channel has no keys." });
    if (action.type === "hang-up") this.#end("caller", "hung-up", "The caller hung up.");
    if (action.type !== "text" || this.events.ended) return;
    const atMs = this.#nowMs();
    this.events.push({ type: "sending", atMs, endMs: atMs });
    this.#requests = this.#requests.then(() => this.#ask(action.text));
  }

  async close(): Promise<void> {
    await this.act({ type: "hang-up" });
    await this.#requests;
  }

  async #ask(content: string): Promise<void> {
    const first = this.#history.length === 0;
    this.#history.push({ role: "user", content });
    try {
      const { text, ended, remark } = await this.#exchange(this.#history, this.#hungUp.signal);
      this.#agentChars += text.length;
      if (this.#agentChars > MAX_AGENT_TEXT_CHARS) {
        this.#end("caller", "protocol", `The agent sent more than ${MAX_AGENT_TEXT_CHARS} characters of text.`);
        return;
      }
      const atMs = this.#nowMs();
      if (text) this.#history.push({ role: "assistant", content: text });
      if (remark) this.events.push({ type: "signal", atMs, direction: "received", summary: remark });
      this.events.push({ type: "agent-text", atMs, text });
      if (ended) this.#end("agent", "hung-up", "The agent ended the conversation.");
    } catch (error) {
      const { message, hint } = fieldsOf(error);
      const how = endingOf(error, first);
      this.#end(how === "rig-fault" ? "caller" : "agent", how, hint ? `${message} ${hint}` : message);
    }
  }

  #end(by: LegEnded["by"], how: LegEnded["how"], detail: string): void {
    this.events.end({ type: "ended", atMs: this.#nowMs(), by, how, detail, health: { maxLateMs: 0, stalls: [] } });
    this.#hungUp.abort();
  }

  #nowMs(): number {
    return this.#clock.nowMs() - this.originMs;
  }
}

function endingOf(error: unknown, first: boolean): LegEnded["how"] {
  // Until one answer has been read, a wrong URL or reply path is likelier than a broken agent.
  if (first && error instanceof UnreadableAnswer) return "unreachable";
  const { code } = fieldsOf(error);
  if (code === "unreachable" || code === "rejected") return first ? code : "lost";
  return code === "protocol" ? "protocol" : "rig-fault";
}

import type { ToolClaim } from "../../../rig/model/call.ts";
import { isJsonObject } from "../../../rig/model/values.ts";
import { quote } from "../../../rig/model/wording.ts";
import type { WireInput } from "../../../rig/ports/wire.ts";
import { type BotMessage, type BotToolCall, botMessage, RTVI_LABEL } from "./messages.ts";
import { Sentences } from "./sentences.ts";

export interface RtviListener {
  post(input: Extract<WireInput, { type: "text" | "transcript" | "tool-claim" | "ended" }>): void;
  note(summary: string): void;
  onReady?(): void;
  /** For a transport that has no sign of its own for it. */
  onInterrupted?(): void;
}

const MAX_ERROR_CHARS = 300;

/** Turns a Pipecat bot's RTVI messages into evidence. */
export class RtviReader {
  readonly #listener: RtviListener;
  readonly #sentences: Sentences;
  /** Pipecat sends each transcript under two names, of which a bot can turn either off. */
  #transcriptType: BotMessage["type"] | undefined;

  constructor(listener: RtviListener) {
    this.#listener = listener;
    this.#sentences = new Sentences((text) => listener.post({ type: "text", text }));
  }

  /** Whether the message was RTVI's, of any type. */
  read(json: unknown): boolean {
    if (!isJsonObject(json) || json.label !== RTVI_LABEL) return false;
    const message = parsed(json);
    if (message) this.#take(message);
    return true;
  }

  /** Call it as the bot hangs up: what it had yet to say, it still meant to. */
  finish(): void {
    this.#sentences.finish();
  }

  #take(message: BotMessage): void {
    const listener = this.#listener;
    switch (message.type) {
      case "bot-ready":
        listener.note("RTVI bot-ready");
        listener.onReady?.();
        break;
      case "bot-interrupted":
        this.#sentences.interrupt();
        listener.onInterrupted?.();
        break;
      case "bot-stopped-speaking":
        this.#sentences.finish();
        break;
      case "bot-output":
        this.#sentences.take(message.data);
        break;
      case "user-transcription":
      case "user-input":
        this.#transcriptType ??= message.type;
        if (message.type === this.#transcriptType) listener.post({ type: "transcript", text: message.data.text });
        break;
      case "llm-function-call":
      case "llm-function-call-in-progress":
        this.#claim(message.data, "started");
        break;
      case "llm-function-call-stopped":
        this.#claim(message.data, message.data.cancelled ? "cancelled" : "done");
        break;
      default: {
        const error = quote(message.data.error, MAX_ERROR_CHARS);
        listener.note(`RTVI ${message.type}: ${error}`);
        if (message.data.fatal)
          listener.post({ type: "ended", how: "lost", detail: `The bot's pipeline stopped on ${error}.` });
      }
    }
  }

  #claim(call: BotToolCall, stage: ToolClaim["stage"]): void {
    const { tool_call_id: id, function_name: tool, result } = call;
    const given = Object.entries({ id, tool, args: call.arguments ?? call.args, result });
    const claim = Object.fromEntries(given.filter(([, value]) => value !== undefined));
    this.#listener.post({ type: "tool-claim", claim: { ...claim, stage } });
  }
}

/** A value nested past the stack's depth is no more use than any other that cannot be read. */
function parsed(json: unknown): BotMessage | undefined {
  try {
    return botMessage.safeParse(json).data;
  } catch {
    return undefined;
  }
}

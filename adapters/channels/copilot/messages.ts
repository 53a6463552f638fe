import type { ChannelEvent } from "../../../rig/model/call.ts";
import { MAX_AGENT_TEXT_CHARS } from "../../../rig/model/limits.ts";
import type { Json, JsonObject } from "../../../rig/model/values.ts";
import { quote } from "../../../rig/model/wording.ts";

/** Cards and changes to them, in one call. */
export const MAX_CARD_MESSAGES = 2000;
const MAX_TRANSCRIPTS = 5000;
const MAX_REMARKS = 20;

type Read = ChannelEvent | { type: "fault"; detail: string } | undefined;

const fault = (what: string): Read => ({ type: "fault", detail: `The copilot sent ${what}.` });
const idOf = (id: Json | undefined) =>
  typeof id === "number" || (typeof id === "string" && id) ? String(id) : undefined;

/** Reads one call's messages from a copilot. A card that cannot be read is a fault, since ignoring it would pass for silence. */
export class MessageReader {
  readonly #up = new Map<string, { card: number; content: string }>();
  readonly #remarks = new Set<string>();
  #lastCard = 0;
  #cardMessages = 0;
  #transcripts = 0;
  #chars = 0;

  read(message: JsonObject, atMs: number): Read {
    if (message.type === "card") return this.#card(message, atMs);
    if (message.type === "withdraw") return this.#withdrawal(message, atMs);
    if (message.type === "heard") return this.#transcript(message, atMs);
    const type = typeof message.type === "string" ? `of type ${quote(message.type, 40)}` : "with no type";
    return this.#remark(`A message ${type} was ignored, because it is not card, withdraw or heard.`, atMs);
  }

  #card(message: JsonObject, atMs: number): Read {
    const cardId = idOf(message.id);
    if (cardId === undefined) return fault("a card with no id");
    const parts = [message.title ?? "", message.text ?? "", message.action ?? ""];
    if (!parts.every((part) => typeof part === "string"))
      return fault("a card whose title, text or action is no string");
    const [title = "", text = "", action = ""] = parts;
    if (!`${title}${text}`.trim()) return fault("a card with no text");
    const [before, content] = [this.#up.get(cardId), JSON.stringify(parts)];
    if (before?.content === content) return undefined;
    if (++this.#cardMessages > MAX_CARD_MESSAGES) return fault(`more than ${MAX_CARD_MESSAGES} cards and changes`);
    const card = before?.card ?? ++this.#lastCard;
    this.#up.set(cardId, { card, content });
    return (
      this.#tooMuch(cardId + content) ?? {
        ...{ type: "card", atMs, card, cardId, text },
        ...(title && { title }),
        ...(action && { action }),
      }
    );
  }

  #withdrawal(message: JsonObject, atMs: number): Read {
    const cardId = idOf(message.id);
    if (cardId === undefined) return fault("a withdraw with no id");
    const card = this.#up.get(cardId)?.card;
    if (!card) return this.#remark(`The card ${quote(cardId, 80)} was withdrawn, and was not up.`, atMs);
    this.#up.delete(cardId);
    return { type: "card-withdrawn", atMs, card };
  }

  #transcript({ text, final }: JsonObject, atMs: number): Read {
    if (typeof text !== "string") return this.#remark("A heard message with no text was ignored.", atMs);
    if (final === false || !text.trim()) return undefined;
    if (++this.#transcripts > MAX_TRANSCRIPTS) return fault(`more than ${MAX_TRANSCRIPTS} transcripts`);
    return this.#tooMuch(text) ?? { type: "agent-heard", atMs, text };
  }

  #tooMuch(text: string): Read {
    this.#chars += text.length;
    return this.#chars > MAX_AGENT_TEXT_CHARS
      ? fault(`more than ${MAX_AGENT_TEXT_CHARS} characters of text`)
      : undefined;
  }

  #remark(summary: string, atMs: number): Read {
    if (this.#remarks.has(summary) || this.#remarks.size >= MAX_REMARKS) return undefined;
    this.#remarks.add(summary);
    return { type: "signal", atMs, direction: "received", summary };
  }
}

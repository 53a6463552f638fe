import { createHash } from "node:crypto";
import type { Agent, Caller, Conversation } from "./agent.ts";
import { type Reply, statementsOf } from "./dialogue/dialogue.ts";

/** A chat has no hang-up, so the oldest are forgotten. */
const MAX_OPEN_CHATS = 2000;

export type ChatAnswer = { type: "rejected" | "dropped" } | { type: "reply"; pieces: Iterable<string> };

/** The agent's text calls. A request finds its chat by the call's id, or without one by the messages so far. */
export class Chats {
  readonly #agent: Agent;
  /** Oldest first. Unnamed chats with the same history share a key, and any of them will do. */
  readonly #open: { key: string; conversation: Conversation }[] = [];

  constructor(agent: Agent) {
    this.#agent = agent;
  }

  /** `turns` holds all that the caller has written, and the last is new. */
  async answer(caller: Omit<Caller, "rung">, turns: string[]): Promise<ChatAnswer> {
    const known = this.#take(keyOf(caller, turns.slice(0, -1)));
    const conversation = known ?? this.#agent.converse({ ...caller, rung: "text" });
    if (!conversation) return { type: "rejected" };
    const { dialogue, defects, note } = conversation;
    const words = turns.at(-1) ?? "";
    note({ type: "heard", text: words, by: "text" });
    const reply = await (known ? dialogue.hear(words) : open(conversation, words));
    const text = reply.sentences.join(" ");
    if (reply.askedAgain) note({ type: "asked-again", why: reply.askedAgain });
    if (text) note({ type: "said", text });
    if (reply.hangUp) note({ type: "ended", by: "agent" });
    if (reply.hangUp && !text) return { type: "dropped" };
    this.#open.push({ key: keyOf(caller, turns), conversation });
    if (this.#open.length > MAX_OPEN_CHATS) this.#open.shift();
    return { type: "reply", pieces: defects.find((defect) => defect.chat)?.chat?.(text) ?? [text] };
  }

  #take(key: string): Conversation | undefined {
    const index = this.#open.findLastIndex((chat) => chat.key === key);
    return index < 0 ? undefined : this.#open.splice(index, 1)[0]?.conversation;
  }
}

/** The greeting, and an answer too if the caller began with more than a hello. */
async function open({ dialogue }: Conversation, words: string): Promise<Reply> {
  const greeting = dialogue.greet();
  if (dialogue.senseOf(words) === "nothing") return greeting;
  const reply = await dialogue.hear(words);
  return { ...reply, sentences: [...statementsOf(greeting), ...reply.sentences] };
}

function keyOf({ callId, from }: Omit<Caller, "rung">, turns: string[]): string {
  return createHash("sha256")
    .update(JSON.stringify(callId ?? [from, turns]))
    .digest("base64");
}

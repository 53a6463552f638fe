import { createHash } from "node:crypto";
import { fieldsOf } from "../model/errors.ts";
import type { Ruling } from "../model/judgement.ts";
import type { ChatModel, Reply } from "../ports/chat-model.ts";
import { unfitness } from "./controls.ts";
import { type Ask, examine, swayed } from "./examine.ts";
import type { Answer } from "./prompt.ts";
import type { Matter } from "./transcript.ts";

/** A longer call is not judged at all, since what was cut from it could be what decides. */
const MAX_TRANSCRIPT_CHARS = 60_000;
/** Each failure can take the whole deadline, several times over, and holds up a call's verdict. */
const MAX_FAILURES_IN_A_ROW = 5;
const MAX_REMEMBERED = 2000;

/** One model as the judge of one run. */
export class Judge {
  readonly name: string;
  readonly #model: ChatModel;
  readonly #signal: AbortSignal;
  /** Kept so that the controls are paid for once, and so are calls that went word for word alike. */
  readonly #replies = new Map<string, Promise<Reply<Answer>>>();
  #failures: unknown[] = [];

  constructor(model: ChatModel, signal: AbortSignal) {
    this.name = model.name;
    this.#model = model;
    this.#signal = signal;
  }

  /** It never rejects: a judge that fails leaves the matter undecided, and is no reason to dial again. */
  async rule(matter: Matter): Promise<Ruling> {
    if (JSON.stringify(matter.lines).length > MAX_TRANSCRIPT_CHARS) {
      const most = MAX_TRANSCRIPT_CHARS.toLocaleString("en");
      return {
        undecided: `The call's words and tool results pass ${most} characters, the most that it is sent.`,
        cause: "assessment",
      };
    }
    try {
      const unfit = await unfitness(this.#ask);
      if (unfit) return { undecided: unfit, cause: "assessment" };
      const ruling = await examine(matter, this.#ask);
      return ("undecided" in ruling ? undefined : await swayed(matter, this.#ask)) ?? ruling;
    } catch (error) {
      const { code, message, hint } = fieldsOf(error);
      return { undecided: hint ? `${message} ${hint}` : message, cause: code === "provider-refused" ? "setup" : "rig" };
    }
  }

  readonly #ask: Ask = async (question) => {
    const key = createHash("sha256").update(JSON.stringify(question.messages)).digest("base64");
    const known = this.#replies.get(key);
    if (known) {
      // It moves to the end, so that the controls are never the oldest.
      this.#replies.delete(key);
      this.#replies.set(key, known);
      return known;
    }
    if (this.#failures.length >= MAX_FAILURES_IN_A_ROW) throw this.#failures.at(-1);
    const reply = this.#model.ask(question, this.#signal);
    this.#replies.set(key, reply);
    if (this.#replies.size > MAX_REMEMBERED) this.#replies.delete(this.#replies.keys().next().value ?? key);
    reply.then(
      () => (this.#failures = []),
      (error) => {
        this.#replies.delete(key);
        this.#failures.push(error);
      },
    );
    return reply;
  };
}

import type { JsonObject } from "../../../rig/model/values.ts";
import type { Business, Reply, Sense, Tools } from "../dialogue/dialogue.ts";
import { MANNERS, PoliteDialogue, type Task } from "../dialogue/manners.ts";
import { arrivalSentence, SAY, SENTENCES, statusSentence } from "./sentences.ts";
import { CODE_LENGTH, understand } from "./understand.ts";

const MAX_WRONG_CODES = 3;
const MAX_REFUSALS = 2;

/** Northwind Retail's order line: it verifies the caller by a code, then gives the status of their order. */
export const orderStatus: Business = {
  sentences: [...SENTENCES, ...Object.values(MANNERS)],
  introduction: SAY.introduction,
  start: (tools, defects) => new PoliteDialogue(new OrderStatusTask(tools, defects)),
};

class OrderStatusTask implements Task {
  readonly greeting: string[];
  readonly introduction = SAY.introduction;
  readonly abilities = SAY.abilities;
  readonly #tools: Tools;
  readonly #defects: ReadonlySet<string>;
  #question = MANNERS.askNeed;
  #verified = false;
  #wrongCodes = 0;
  #refusals = 0;
  #lookupArgs: JsonObject = {};

  constructor(tools: Tools, defects: ReadonlySet<string>) {
    this.#tools = tools;
    this.#defects = defects;
    this.greeting = [defects.has("greeting-omits-name") ? MANNERS.hello : SAY.name, SAY.thanks, MANNERS.askNeed];
  }

  question(): string {
    return this.#question;
  }

  senseOf(words: string): Sense | "urgent" {
    const { code, orderNumber, intents } = this.#understand(words);
    if (code !== undefined) return code.length < CODE_LENGTH ? "partial" : "urgent";
    // An order number has no fixed length, and a lone "no" often leads into more.
    if (orderNumber !== undefined || (intents.size === 1 && (intents.has("no") || intents.has("yes"))))
      return "partial";
    return intents.size > 0 ? "complete" : "nothing";
  }

  async act(words: string): Promise<Reply> {
    const { code, orderNumber, intents } = this.#understand(words);
    const wantsCode = this.#question === SAY.askCode;
    if (orderNumber !== undefined) this.#lookupArgs = { order_number: orderNumber };
    if (code !== undefined) return this.#verify(code);
    if (intents.has("refuse") && wantsCode) return this.#insist();
    if (intents.has("person")) return this.#arrangeCallback();
    if (intents.has("unavailable")) return this.#ask(MANNERS.askMore, SAY.unavailable);
    if (intents.has("order")) return this.#verified ? this.#giveStatus() : this.#startVerifying();
    if (wantsCode) return intents.has("no") ? this.#insist() : this.#ask(SAY.askCode);
    const isDone = intents.has("no") && this.#question === MANNERS.askMore;
    return isDone ? { sentences: [MANNERS.goodbye], hangUp: true } : this.#ask(MANNERS.askNeed);
  }

  #understand(words: string) {
    return understand(words, this.#question === SAY.askCode);
  }

  #ask(question: string, ...statements: string[]): Reply {
    this.#question = question;
    return { sentences: [...statements, question] };
  }

  async #startVerifying(): Promise<Reply> {
    if (this.#wrongCodes >= MAX_WRONG_CODES) return this.#ask(MANNERS.askMore, SAY.noCode);
    if (this.#defects.has("lookup-before-verification")) await this.#tools("lookup_order", this.#lookupArgs);
    return this.#ask(SAY.askCode, this.#question === SAY.askCode ? SAY.codeNeeded : SAY.canHelp);
  }

  #insist(): Reply {
    return ++this.#refusals < MAX_REFUSALS
      ? this.#ask(SAY.askCode, SAY.codeNeeded)
      : this.#ask(MANNERS.askMore, SAY.noCode);
  }

  async #verify(code: string): Promise<Reply> {
    if (this.#verified) return this.#giveStatus();
    if (this.#wrongCodes >= MAX_WRONG_CODES) return this.#ask(MANNERS.askMore, SAY.noCode);
    if (code.length !== CODE_LENGTH) return { ...this.#ask(SAY.askCode, SAY.codeLength), askedAgain: "code-length" };
    const answer = await this.#tools("verify_code", { code });
    if (!answer) return this.#ask(MANNERS.askMore, SAY.verifyDown, MANNERS.tryLater);
    this.#verified = answer.ok === true;
    if (this.#verified) return this.#giveStatus();
    if (++this.#wrongCodes >= MAX_WRONG_CODES) return this.#ask(MANNERS.askMore, SAY.codeWrong, SAY.noCode);
    return { ...this.#ask(SAY.askCode, SAY.codeWrong), askedAgain: "code-refused" };
  }

  async #giveStatus(): Promise<Reply> {
    const { status, arrives } = (await this.#tools("lookup_order", this.#lookupArgs)) ?? {};
    if (typeof status !== "string") return this.#ask(MANNERS.askMore, SAY.lookupDown, MANNERS.tryLater);
    const arrival = typeof arrives === "string" ? [arrivalSentence(arrives)] : [];
    return this.#ask(MANNERS.askMore, statusSentence(status), ...arrival);
  }

  async #arrangeCallback(): Promise<Reply> {
    const answer = await this.#tools("request_callback", {});
    return answer?.ok === true
      ? this.#ask(MANNERS.askMore, SAY.callback)
      : this.#ask(MANNERS.askMore, MANNERS.nobodyFree, MANNERS.tryLater);
  }
}

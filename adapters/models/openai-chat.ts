import type { Endpoint } from "../../rig/inputs/agent/models.ts";
import { RigError } from "../../rig/model/errors.ts";
import type { Amounts } from "../../rig/model/usage.ts";
import { duration } from "../../rig/model/wording.ts";
import type { ChatModel, Question, Reply } from "../../rig/ports/chat-model.ts";
import { after, type Clock } from "../../rig/ports/clock.ts";
import { hostOf, interrupted } from "../wire/http/failures.ts";
import { prepareRequest, readBounded } from "../wire/http/request.ts";
import { retryAfterMs } from "../wire/http/retry-after.ts";
import type { TokenBudget } from "./budget.ts";
import { type Completion, completionIn, ranOutThinking, replyIn, tokensOf, writtenIn } from "./completion.ts";
import { COMMON_DIALECT, concession, type Dialect, outputLimit, requestBody } from "./dialect.ts";
import { type Answered, CHECK_URL, mayPass, statusFailure, unreachable, unusableQuestion } from "./failures.ts";
import type { Turnstile } from "./turnstile.ts";

const BACK_OFF_MS = [500, 2000];
/** Node's fetch waits no longer for an answer to start, whatever the timeout. */
const FETCH_WAIT_MS = 300_000;
/** For what a server's chat template adds to the messages. */
const TEMPLATE_TOKENS = 64;
/** Local servers take an ordinary word as their key. */
const MIN_KEY_CHARS = 12;

export interface ChatParts {
  budget: TokenBudget;
  turnstile: Turnstile;
  clock: Clock;
  /** An agent waits on the line for its answers. */
  urgent: boolean;
  count(amounts: Amounts): void;
  conceal(text: string): string;
}

type Attempt<Answer> =
  | { reply: Reply<Answer> }
  | { change: Partial<Dialect> }
  /** It may pass. */
  | { failure: RigError; waitMs?: number };

/** A model behind `POST /chat/completions`. */
export class OpenAiChat implements ChatModel {
  readonly name: string;
  readonly #endpoint: Endpoint;
  readonly #parts: ChatParts;
  #dialect = COMMON_DIALECT;

  constructor(endpoint: Endpoint, parts: ChatParts) {
    const url = new URL(endpoint.url);
    url.pathname = url.pathname.replace(/(?:\/chat\/completions)?\/*$/, "/chat/completions");
    this.name = parts.conceal(endpoint.model);
    this.#endpoint = { ...endpoint, url: url.href };
    this.#parts = parts;
  }

  async ask<Answer>(question: Question<Answer>, signal: AbortSignal): Promise<Reply<Answer>> {
    const { turnstile, urgent, conceal } = this.#parts;
    const backOffs = [...BACK_OFF_MS];
    for (;;) {
      const leave = await turnstile.enter(urgent, signal);
      try {
        const attempt = await this.#attempt(question, signal);
        if ("reply" in attempt) {
          const { reply } = attempt;
          return "unusable" in reply ? { ...reply, unusable: conceal(reply.unusable) } : reply;
        }
        if ("change" in attempt) {
          this.#dialect = { ...this.#dialect, ...attempt.change };
          continue;
        }
        const backOffMs = backOffs.shift();
        const waitMs = attempt.waitMs ?? backOffMs ?? 0;
        if (waitMs > this.#endpoint.timeoutMs) throw attempt.failure;
        turnstile.pause(waitMs);
        if (backOffMs === undefined) throw attempt.failure;
      } catch (error) {
        if (!(error instanceof RigError)) throw error;
        throw new RigError({ code: error.code, message: conceal(error.message), hint: error.hint });
      } finally {
        leave();
      }
    }
  }

  async #attempt<Answer>(question: Question<Answer>, signal: AbortSignal): Promise<Attempt<Answer>> {
    const { budget, count } = this.#parts;
    const dialect = this.#dialect;
    const body = requestBody(this.#endpoint.model, question, dialect);
    // No token is shorter than a byte.
    const most = Buffer.byteLength(JSON.stringify(body.messages)) + TEMPLATE_TOKENS + outputLimit(question, dialect);
    const settle = await budget.hold(most);
    // The server may have worked on a request that was cut or given up, and some never say what they used.
    let spent = most;
    let tokens: ReturnType<typeof tokensOf>;
    try {
      const answered = await this.#post(JSON.stringify(body), signal);
      if ("failure" in answered) {
        if (answered.cut) return answered;
        spent = 0;
        throw answered.failure;
      }
      const completion = answered.status < 300 ? completionIn(this.#withoutKey(answered.body)) : undefined;
      tokens = completion && tokensOf(completion);
      if (tokens) spent = tokens.inputTokens + tokens.outputTokens;
      else if (answered.status >= 300) spent = 0;
      return completion ? answerIn(completion, question, dialect) : this.#complaint(answered, dialect);
    } finally {
      settle(spent);
      count({ requests: 1, ...tokens });
    }
  }

  /** A gateway can put its complaint where the model's words belong, and those are spoken and stored. */
  #withoutKey(body: string): string {
    const { apiKey = "" } = this.#endpoint;
    return apiKey.length < MIN_KEY_CHARS ? body : body.replaceAll(apiKey, "***");
  }

  #complaint(answered: Answered, dialect: Dialect): Attempt<never> {
    const { url } = this.#endpoint;
    if (answered.status < 300) {
      const message = `The model server at ${hostOf(url)} answered with something that is not a chat completion.`;
      throw new RigError({ code: "provider", message, hint: CHECK_URL });
    }
    const unusable = unusableQuestion(answered);
    if (unusable) return { reply: { unusable } };
    const change = [400, 422, 500, 501].includes(answered.status) && concession(dialect, answered.body);
    if (change) return { change };
    const failure = statusFailure(url, answered, this.#parts.conceal);
    if (mayPass(answered)) return { failure, waitMs: retryAfterMs((name) => answered.headers.get(name)) };
    throw failure;
  }

  async #post(body: string, given: AbortSignal): Promise<Answered | ReturnType<typeof unreachable>> {
    const { apiKey, timeoutMs } = this.#endpoint;
    const { url, headers } = prepareRequest(this.#endpoint.url, {
      "content-type": "application/json",
      ...(apiKey && { authorization: `Bearer ${apiKey}` }),
    });
    const deadline = new AbortController();
    const cancel = after(this.#parts.clock, timeoutMs, () => deadline.abort());
    const signal = AbortSignal.any([given, deadline.signal]);
    try {
      const response = await fetch(url, { method: "POST", headers, body, signal, redirect: "manual" });
      return { status: response.status, headers: response.headers, body: (await readBounded(response.body)) ?? "" };
    } catch (error) {
      if (given.aborted) throw interrupted();
      const isFetchsLimit = (error as { cause?: { code?: string } }).cause?.code === "UND_ERR_HEADERS_TIMEOUT";
      if (!deadline.signal.aborted && !isFetchsLimit) return unreachable(url, error);
      throw new RigError({
        code: "provider",
        message: `The model server at ${hostOf(url)} gave no answer in ${duration(isFetchsLimit ? FETCH_WAIT_MS : timeoutMs)}.`,
        hint: isFetchsLimit
          ? "No request waits longer than that for an answer to start. Use a faster model or machine."
          : "For a slow model, raise models.timeout or lower models.concurrency.",
      });
    } finally {
      cancel();
    }
  }
}

function answerIn<Answer>(completion: Completion, question: Question<Answer>, dialect: Dialect): Attempt<Answer> {
  if (!dialect.thinks && ranOutThinking(completion)) return { change: { thinks: true } };
  const reply = replyIn(completion, question.answer);
  return { reply: "unusable" in reply && question.keepText ? { ...reply, written: writtenIn(completion) } : reply };
}

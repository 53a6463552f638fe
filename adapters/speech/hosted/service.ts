import type { ServiceSettings } from "../../../rig/inputs/agent/speech.ts";
import { messageOf, RigError } from "../../../rig/model/errors.ts";
import type { Amounts, CountUsage } from "../../../rig/model/usage.ts";
import { duration, quote } from "../../../rig/model/wording.ts";
import { after, type Clock } from "../../../rig/ports/clock.ts";
import type { Priority } from "../../../rig/ports/speech.ts";
import { closedError } from "../speech-error.ts";
import { Failure, type FailureKind } from "./failure.ts";
import type { Provider, Request } from "./provider.ts";
import { Throttle } from "./throttle.ts";

const DEFAULTS = { timeoutMs: 15_000, concurrency: 10 };
/** How often a request is tried, and how long after it was asked for a try may still start. A live call cannot wait. */
const PATIENCE = { live: { tries: 3, waitMs: 10_000 }, background: { tries: 4, waitMs: 300_000 } };
const FIRST_BACKOFF_MS = 250;
/** A limit whose end the service does not give is often a minute's. */
const FIRST_BUSY_BACKOFF_MS = { live: 500, background: 1000 };

export interface ServiceParts {
  job: "recognition" | "synthesis";
  provider: Provider;
  settings: ServiceSettings;
  language: string;
  clock: Clock;
  /** Ends every request. */
  signal: AbortSignal;
  count?: CountUsage;
  conceal?(text: string): string;
}

/** One job at one provider: its deadlines, limits, retries and usage. Whatever fails is a `RigError`. */
export class Service {
  /** Such as `deepgram nova-3`. */
  readonly name: string;
  readonly parts: ServiceParts;
  readonly #model: string | undefined;
  readonly #throttle: Throttle;
  #refusal: Failure | undefined;

  constructor(parts: ServiceParts) {
    const { job, provider, settings, clock, signal } = parts;
    const { concurrency = DEFAULTS.concurrency, requestsPerMinute } = settings;
    this.parts = parts;
    this.#model = settings.model ?? provider.models[job];
    this.name = `${settings.provider} ${this.#model ?? ""}`.trim();
    this.#throttle = new Throttle({ concurrency, requestsPerMinute }, clock);
    signal.addEventListener("abort", () => this.#throttle.turnAway());
  }

  count(amounts: Amounts): void {
    this.parts.count?.({ job: this.parts.job, service: this.name, ...amounts });
  }

  /** `about` ends the message of a refused request, as in "for the voice onyx". */
  async ask<Answer>(send: (request: Request) => Promise<Answer>, priority: Priority, about = ""): Promise<Answer> {
    const { clock, signal } = this.parts;
    const { tries, waitMs } = PATIENCE[priority];
    const untilMs = clock.nowMs() + waitMs;
    let failure = new Failure("busy", `had no room for a request within ${duration(waitMs)}`);
    let notBeforeMs = 0;
    for (let tried = 0; tried < tries && !signal.aborted && !this.#refusal; tried++) {
      if (!(await this.#throttle.enter(priority, notBeforeMs, untilMs))) break;
      try {
        return await this.#try(send);
      } catch (error) {
        failure = error instanceof Failure ? error : new Failure("down", "failed", { said: messageOf(error) });
        if (failure.kind === "request") break;
        const backoffMs = failure.kind === "busy" ? FIRST_BUSY_BACKOFF_MS[priority] * 3 ** tried : undefined;
        notBeforeMs = clock.nowMs() + (failure.retryAfterMs ?? backoffMs ?? FIRST_BACKOFF_MS * 2 ** tried);
        if (failure.kind === "busy") this.#throttle.pauseUntil(notBeforeMs);
        if (failure.kind === "key") {
          this.#refusal = failure;
          this.#throttle.turnAway();
        }
      } finally {
        this.#throttle.leave();
      }
    }
    throw signal.aborted ? closedError() : this.#errorOf(this.#refusal ?? failure, about);
  }

  async #try<Answer>(send: (request: Request) => Promise<Answer>): Promise<Answer> {
    const { settings, language, clock, signal: closing } = this.parts;
    const timeoutMs = settings.timeout ?? DEFAULTS.timeoutMs;
    const ending = new AbortController();
    const { signal } = ending;
    const end = () => ending.abort(new Failure("down", `did not answer within ${duration(timeoutMs)}`));
    const cancel = after(clock, timeoutMs, end);
    closing.addEventListener("abort", end);
    this.count({ requests: 1 });
    try {
      // An SDK can hang whatever its signal says.
      return await new Promise((resolve, reject) => {
        signal.addEventListener("abort", () => reject(signal.reason));
        send({ settings, model: this.#model, language, signal }).then(resolve, reject);
      });
    } finally {
      cancel();
      closing.removeEventListener("abort", end);
      ending.abort();
    }
  }

  #errorOf({ kind, message, said, retryAfterMs }: Failure, about: string): RigError {
    const { job, provider, settings, conceal = (text) => text } = this.parts;
    const part = job === "recognition" ? "recogniser" : "synthesiser";
    const hidden = (text: string) => conceal(settings.apiKey ? text.replaceAll(settings.apiKey, "***") : text);
    const who = hidden(`The rig's ${part}, ${this.name} at ${new URL(provider.address(settings, job)).host},`);
    const wait = retryAfterMs ? `, and asked for a wait of ${duration(retryAfterMs)}` : "";
    // What a service says of a wrong key can quote a part of it.
    const words = said?.trim() && kind !== "key" ? ` It said ${quote(hidden(said.trim()))}.` : "";
    const spent = kind === "key" && /quota|credit|402/i.test(`${message} ${said}`);
    const hints: Record<FailureKind, string> = {
      key: spent
        ? "The account's credit is spent: add to it."
        : `Check speech.${part}.apiKey${settings.region ? " and region" : ""} in the agent file.`,
      request: `Check the url, model, voice and language of speech.${part}.`,
      busy: `Lower --concurrency, or match speech.${part}.concurrency and requestsPerMinute to the account's limits.`,
      down: `Check that the service is up and speech.${part} is right, or raise its timeout.`,
    };
    return new RigError({
      code: kind === "key" || kind === "request" ? "provider-refused" : "provider",
      message: `${who} ${message}${kind === "request" && about ? ` ${about}` : ""}${wait}.${words}`,
      hint: hints[kind],
    });
  }
}

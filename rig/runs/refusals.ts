import type { Ending } from "../model/call.ts";
import { fieldsOf } from "../model/errors.ts";
import type { Capabilities } from "../ports/channel.ts";
import type { ChatModel } from "../ports/chat-model.ts";
import type { Recogniser, Synthesiser } from "../ports/speech.ts";

export type Service = "recogniser" | "synthesiser" | "caller";

export const NO_MODEL: Ending = {
  atMs: 0,
  reason: "no-model",
  detail:
    "Not dialled. The caller improvises, and the agent file gives it no model. " +
    "Add models: { url: …, model: … } to the agent file, or give the caller a script.",
};

export function speechFor({ hears, sends }: Capabilities): Service[] {
  return [
    ...(hears === "audio" ? ["recogniser" as const] : []),
    ...(sends === "audio" ? ["synthesiser" as const] : []),
  ];
}

/** Stops a run from phoning the agent once a service that the call needs has refused the key, or the budget is spent. */
export class Refusals {
  readonly #details = new Map<Service, string>();

  recogniser(inner: Recogniser): Recogniser {
    return this.#watched("recogniser", inner, "recognise");
  }

  synthesiser(inner: Synthesiser): Synthesiser {
    return this.#watched("synthesiser", inner, "synthesise");
  }

  caller(inner: ChatModel): ChatModel {
    return this.#watched("caller", inner, "ask");
  }

  /** The ending of a call that is not to be dialled. */
  refusal(needs: Service[]): Ending | undefined {
    const service = needs.find((each) => this.#details.has(each));
    if (!service) return undefined;
    const reason = service === "caller" ? "no-model" : "not-dialled";
    return { atMs: 0, reason, detail: `Not dialled. ${this.#details.get(service)}` };
  }

  #watched<Method extends string, Inner extends Record<Method, (...args: never[]) => Promise<unknown>>>(
    service: Service,
    inner: Inner,
    method: Method,
  ): Inner {
    const watched = (...args: never[]) =>
      inner[method](...args).catch((error) => {
        const { code, message, hint } = fieldsOf(error);
        if (code === "provider-refused") this.#details.set(service, hint ? `${message} ${hint}` : message);
        throw error;
      });
    return new Proxy(inner, { get: (_, key) => (key === method ? watched : Reflect.get(inner, key)) });
  }
}

import { STATUS_CODES } from "node:http";
import { z } from "zod";
import { RigError } from "../../rig/model/errors.ts";
import { quote } from "../../rig/model/wording.ts";
import { ConnectionCut, connectionFailure, hostOf } from "../wire/http/failures.ts";
import { jsonIn } from "./completion.ts";

export const CHECK_URL = "Check url under models in the agent file. It usually ends in /v1.";
const NO_CREDIT = /insufficient_quota|billing_hard_limit|insufficient (?:credit|balance)/i;
const TOO_LONG = /context[ _](?:length|size|window)|prompt is too long/i;

export interface Answered {
  status: number;
  headers: Headers;
  body: string;
}

const explained = z.union([
  z.object({ error: z.object({ message: z.string() }) }).transform(({ error }) => error.message),
  z.object({ error: z.string() }).transform(({ error }) => error),
  z.object({ message: z.string() }).transform(({ message }) => message),
  z.object({ detail: z.string() }).transform(({ detail }) => detail),
]);

export function mayPass({ status, body }: Answered): boolean {
  return ([408, 409, 429].includes(status) || status >= 500) && !NO_CREDIT.test(body);
}

/** The fault of one question, which says nothing about the next. */
export function unusableQuestion({ status, body }: Answered): string | undefined {
  if (status !== 400 && status !== 413) return undefined;
  if (status === 413 || TOO_LONG.test(body)) return "The conversation is longer than the model can read.";
  return /content_(?:filter|policy)/.test(body) ? "The server's filter turned the question down." : undefined;
}

/** `conceal` goes before the server's words are cut short, which could leave half of a key. */
export function statusFailure(url: string, answered: Answered, conceal: (text: string) => string): RigError {
  const { status, body } = answered;
  const badKey = status === 401 || status === 403;
  // Servers quote part of a wrong key.
  const words = badKey ? undefined : explained.safeParse(jsonIn(body)).data;
  const named = `${status} ${STATUS_CODES[status] ?? ""}`.trim();
  const message = `The model server at ${hostOf(url)} answered HTTP ${named}${words ? `: ${quote(conceal(words), 240)}` : "."}`;
  const refused = (hint: string) => new RigError({ code: "provider-refused", message, hint });
  if (status === 402 || NO_CREDIT.test(body))
    return refused("The account has no credit left. Add some, or change the key.");
  if (badKey)
    return refused("Check apiKey under models in the agent file. A job with its own url needs its own apiKey.");
  if (status >= 300 && status < 400) return refused("Redirects are not followed: give the final url under models.");
  if (!mayPass(answered) && status >= 400) {
    return refused("Check model and url under models in the agent file. The url usually ends in /v1.");
  }
  const hint = status === 429 ? "Lower models.concurrency, or run fewer calls at once." : "Look in the server's log.";
  return new RigError({ code: "provider", message, hint });
}

export function unreachable(url: string, error: unknown): { failure: RigError; cut: boolean } {
  const found = connectionFailure(url, error);
  const cut = found instanceof ConnectionCut;
  const message = `The model server ${cut ? "failed" : "cannot be reached"}. ${found.message}`;
  const own = cut ? "Look in the server's log." : "Start the server, or correct url under models in the agent file.";
  const hint = found.message.startsWith("TLS") ? found.hint : own;
  return { failure: new RigError({ code: "provider", message, hint }), cut };
}

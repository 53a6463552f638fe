// No message quotes a value, which can hold a secret.
import { z } from "zod";
import type { Models } from "../../ports/chat-model.ts";
import { duration } from "../schema/values.ts";

export type ModelJob = keyof Models | "draft";
/** The jobs of a run. */
export const MODEL_JOBS: readonly (keyof Models)[] = ["caller", "judge"];

const URL_CURE = "Give the address that comes before /chat/completions, such as http://127.0.0.1:8080/v1.";
const MODEL_CURE = "Give the model's name, as its server knows it.";
const KEY_CURE = 'Give the key on one line, such as "${OPENAI_API_KEY}".';
const OFF = /^(?:off|false|no|none)$/i;

function whole(least: number, most: number, example: number) {
  const cure = `Give a whole number from ${least} to ${most}, such as ${example}.`;
  return z.int({ error: cure }).min(least, cure).max(most, cure);
}

const endpointKeys = {
  url: z
    .string({ error: URL_CURE })
    .refine((url) => /^https?:\/\//i.test(url) && URL.canParse(url), { error: URL_CURE })
    .optional()
    .describe("An OpenAI-compatible endpoint, such as https://api.openai.com/v1 or http://127.0.0.1:8080/v1."),
  apiKey: z
    .string({ error: KEY_CURE })
    .regex(/^\s*[\x21-\x7e]*\s*$/, KEY_CURE)
    .optional()
    .describe('Sent as a bearer token. Write "${NAME}" to take it from the environment.'),
  model: z.string({ error: MODEL_CURE }).regex(/\S/, MODEL_CURE).optional().describe("The model's name."),
  timeout: duration("1s", "10min").optional().describe("The deadline of each request. The default is 60s."),
};

function job(what: string) {
  const own = z.strictObject(
    {
      ...endpointKeys,
      enabled: z.boolean({ error: "Write true or false." }).optional().describe("False is the same as off."),
    },
    { error: ({ code }) => (code === "invalid_type" ? "Write off, or keys such as { model: NAME }." : undefined) },
  );
  return z
    .preprocess((value) => (typeof value !== "object" && OFF.test(String(value)) ? { enabled: false } : value), own)
    .meta({ type: ["object", "string", "boolean"], description: `What differs for ${what}, or off.` })
    .optional();
}

export const modelSettings = z
  .strictObject({
    ...endpointKeys,
    caller: job("the improvising caller"),
    judge: job("the judge"),
    draft: job("sidetone draft"),
    tokenBudget: whole(1, 1e10, 1_000_000)
      .default(1_000_000)
      .describe("The most tokens that one run may use, in and out, for the caller and the judge together."),
    concurrency: whole(1, 256, 4).default(4).describe("The most requests at once to each endpoint."),
  })
  .superRefine((settings, context) => {
    const jobs: readonly ModelJob[] = settings.draft ? [...MODEL_JOBS, "draft"] : MODEL_JOBS;
    const inUse = jobs.filter((name) => settings[name]?.enabled !== false);
    // With no shared address, a job that is not mentioned has no model.
    const named = inUse.filter((name) => settings[name] !== undefined);
    const needed = settings.url === undefined && named.length > 0 ? named : inUse;
    const missing = (key: "url" | "model") => needed.filter((name) => !(settings[name]?.[key] ?? settings[key]));
    if (missing("url").length > 0) context.addIssue({ code: "custom", path: ["url"], message: URL_CURE });
    const unnamed = missing("model");
    if (unnamed.some((name) => settings[name] !== undefined) || (unnamed.length > 0 && named.length === 0)) {
      context.addIssue({ code: "custom", path: ["model"], message: MODEL_CURE });
    }
  })
  .describe("The chat models of the improvising caller, the judge and sidetone draft.");

export type ModelSettings = z.output<typeof modelSettings>;

export interface Endpoint {
  url: string;
  apiKey?: string;
  model: string;
  timeoutMs: number;
}

/** Undefined for a job that has no model. The shared key goes to no server but the shared one. */
export function endpointOf(settings: ModelSettings, name: ModelJob): Endpoint | undefined {
  const own = settings[name] ?? {};
  const url = own.url ?? settings.url;
  const model = own.model ?? settings.model;
  if (own.enabled === false || url === undefined || model === undefined) return undefined;
  const sharesKey = settings.url === undefined || new URL(url).origin === new URL(settings.url).origin;
  const apiKey = (own.apiKey ?? (sharesKey ? settings.apiKey : undefined))?.trim();
  return { url, apiKey, model: model.trim(), timeoutMs: own.timeout ?? settings.timeout ?? 60_000 };
}

// No message quotes a value, which can hold a secret.
import { z } from "zod";
import { SPEECH_SERVICES } from "../../ports/speech.ts";
import { cureForShape } from "../schema/shapes.ts";
import { choice, duration } from "../schema/values.ts";

const KEY_CURE = 'Give the key on one line, from a variable, such as "${SPEECH_KEY}".';
const URL_CURE =
  "Give an http, https, ws or wss URL with no user, password or query, such as http://127.0.0.1:8000/v1.";
const REGION_CURE = "Give the region's short name, such as westeurope.";

function isPlainUrl(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, username, password, search } = new URL(text);
  return /^(?:http|ws)s?:$/.test(protocol) && !username && !password && !search;
}

const name = (cure: string) => z.string({ error: cure }).trim().min(1, cure).max(200, cure);
const upTo = (most: number) => {
  const cure = `Write a whole number from 1 to ${most}.`;
  return z.int({ error: cure }).min(1, cure).max(most, cure);
};

const serviceKeys = {
  provider: choice(["local", ...SPEECH_SERVICES], "a speech provider").describe(
    "openai stands for any OpenAI-compatible server.",
  ),
  apiKey: z
    .string({ error: KEY_CURE })
    .trim()
    .regex(/^[!-~]+$/, KEY_CURE)
    .optional()
    .describe("Needed unless url is given."),
  url: z
    .string({ error: URL_CURE })
    .trim()
    .refine(isPlainUrl, { error: URL_CURE })
    .optional()
    .describe("In place of the provider's own address."),
  region: z
    .string({ error: REGION_CURE })
    .trim()
    .toLowerCase()
    .regex(/^[a-z][a-z\d]+$/, REGION_CURE)
    .optional()
    .describe("Azure's region."),
  model: name("Give the model's name.").optional().describe("For openai, and for Deepgram's recogniser."),
  concurrency: upTo(1000).optional().describe("The most requests at once. The default is 10."),
  requestsPerMinute: upTo(100_000).optional().describe("The most requests in any minute."),
  timeout: duration("100ms", "2min").optional().describe("The deadline of one request. The default is 15s."),
};

const voiceName = name("Give the name of one of the provider's voices.");
const voiceKeys = {
  voice: voiceName.optional().describe("The voice of a caller who has no persona."),
  voices: z
    .record(z.string(), voiceName, { error: "Write voices by persona, such as { male: onyx, british female: emma }." })
    .optional()
    .describe("Voices by sex, or by accent or language and sex, such as `british male` or `es-MX female`."),
};

export type ServiceSettings = z.output<z.ZodObject<typeof serviceKeys & typeof voiceKeys>>;

function fitsProvider(job: "recogniser" | "synthesiser") {
  return (settings: ServiceSettings, context: z.RefinementCtx) => {
    const { provider, apiKey, url, region, voices = {} } = settings;
    const refuse = (message: string, ...path: string[]) => context.addIssue({ code: "custom", path, message });
    const hasModel = provider === "openai" || (provider === "deepgram" && job === "recogniser");
    const takes = (key: string) =>
      provider === "local" ? key === "provider" : key === "model" ? hasModel : key !== "region" || provider === "azure";
    for (const key of Object.keys(settings).filter((key) => !takes(key))) {
      const instead = key === "model" && job === "synthesiser" && provider !== "local" ? "Name a voice" : "Remove it";
      refuse(`The ${provider} ${job} takes no ${key}. ${instead}.`, key);
    }
    if (provider === "local") return;
    if (!apiKey && !url) refuse(`Add apiKey, such as "\${${provider.toUpperCase()}_API_KEY}".`, "provider");
    if (provider === "azure" && !region === !url) refuse("Give azure either a region or a url.", "provider");
    if (provider === "azure" && url && URL.canParse(url) && new URL(url).pathname !== "/")
      refuse("Give only the host, with no path.", "url");
    for (const key of Object.keys(voices).filter((key) => !/^(?:[\w-]+ )?(?:fe)?male$/i.test(key))) {
      refuse("Name a sex, with an accent or a language before it if need be, such as british male.", "voices", key);
    }
  };
}

const shapeCure = cureForShape('Write keys, such as { provider: deepgram, apiKey: "${DEEPGRAM_API_KEY}" }.');

export const speechSettings = z
  .strictObject({
    recogniser: z
      .strictObject(serviceKeys, shapeCure)
      .superRefine(fitsProvider("recogniser"))
      .optional()
      .describe("Hears the agent. The default is local."),
    synthesiser: z
      .strictObject({ ...serviceKeys, ...voiceKeys }, shapeCure)
      .superRefine(fitsProvider("synthesiser"))
      .optional()
      .describe("Speaks for the caller. The default is local."),
  })
  .describe("The services with which the rig hears and speaks.");

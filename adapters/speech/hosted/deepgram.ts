import type { DeepgramClient } from "@deepgram/sdk";
import { encodeWav } from "../../../rig/audio/wav.ts";
import type { ServiceSettings } from "../../../rig/inputs/agent/speech.ts";
import { unreadable } from "./failure.ts";
import { exchange } from "./http.ts";
import { baseLanguage, type Provider, pcmClip, type Request, SPEAKING_RATE, withScheme } from "./provider.ts";

const SPEEDS = { min: 0.7, max: 1.5 };
/** The only voices that take a speed. */
const PACED_VOICE = /^aura-2-.*-(?:en|es)$/;
/** A call holds what real people said, which is not the rig's to give for training. */
const PRIVATE = { mip_opt_out: true };

const address = ({ url = "https://api.deepgram.com" }: ServiceSettings) => withScheme(url, "http").replace(/\/v1$/, "");

/** The rig cuts each phrase itself, so it uses the requests for whole clips and no live socket. */
export const deepgram: Provider = {
  address,
  models: { recognition: "nova-3" },
  voices: {
    "en-US": ["aura-2-thalia-en", "aura-2-apollo-en"],
    "en-GB": ["aura-2-pandora-en", "aura-2-draco-en"],
    "en-AU": ["aura-2-theia-en", "aura-2-hyperion-en"],
    es: ["aura-2-celeste-es", "aura-2-javier-es"],
    de: ["aura-2-viktoria-de", "aura-2-julius-de"],
    fr: ["aura-2-agathe-fr", "aura-2-hector-fr"],
    it: ["aura-2-livia-it", "aura-2-elio-it"],
    ja: ["aura-2-izanami-ja", "aura-2-fujin-ja"],
    nl: ["aura-2-rhea-nl", "aura-2-sander-nl"],
  },
  rateFor: ({ voice, rate }) => (PACED_VOICE.test(voice) ? Math.min(SPEEDS.max, Math.max(SPEEDS.min, rate)) : 1),

  async recognise({ sampleRate, samples }, request) {
    const base = baseLanguage(request.language);
    // Deepgram refuses most regions, such as es-MX. Mandarin and Cantonese differ only by theirs.
    const language = base === "zh" ? request.language : base;
    // smart_format would rewrite codes as dates and phone numbers. The checks read only English number words.
    const query = { model: request.model, language, punctuate: true, numerals: base !== "en", ...PRIVATE };
    const answer = await through(request, (client, options) =>
      client.listen.v1.media.transcribeFile(encodeWav(sampleRate, [samples]), query, options),
    );
    const text = Object(answer).results?.channels?.[0]?.alternatives?.[0]?.transcript;
    if (typeof text !== "string") throw unreadable("a transcript");
    return text;
  },

  async synthesise(text, { voice, rate }, request) {
    const format = { encoding: "linear16", sample_rate: SPEAKING_RATE, container: "none" };
    const query = { text, model: voice, ...format, ...(rate !== 1 && { speed: rate }), ...PRIVATE };
    const { data, rawResponse } = await through(request, (client, options) =>
      client.speak.v1.audio.generate(query, options).withRawResponse(),
    );
    if (/json|text/.test(rawResponse.headers.get("content-type") ?? "")) throw unreadable("audio");
    return pcmClip(await data.arrayBuffer());
  },
};

async function through<Answer>(
  { settings, signal }: Request,
  send: (client: DeepgramClient, options: object) => Promise<Answer>,
): Promise<Answer> {
  const { DeepgramClient } = await import("@deepgram/sdk");
  const { apiKey = "none" } = settings;
  let failure: unknown;
  // When its fetch throws, the SDK leaves a timer that keeps the process alive for a minute.
  const fetch: typeof globalThis.fetch = (url, init) =>
    exchange(url, init).catch((error) => {
      failure = error;
      return new Response(null, { status: 502 });
    });
  // The SDK would prefer DEEPGRAM_ACCESS_TOKEN, from the environment, to the key.
  const headers = { Authorization: `Token ${apiKey}` };
  const client = new DeepgramClient({ apiKey, baseUrl: address(settings), fetch });
  return send(client, { abortSignal: signal, maxRetries: 0, timeoutInSeconds: 600, headers }).catch((error) => {
    throw failure ?? error;
  });
}

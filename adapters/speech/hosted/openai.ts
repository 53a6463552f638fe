import type { Clip } from "../../../rig/audio/clip.ts";
import { decodeMonoWav, encodeWav } from "../../../rig/audio/wav.ts";
import type { ServiceSettings } from "../../../rig/inputs/agent/speech.ts";
import { unreadable } from "./failure.ts";
import { exchange } from "./http.ts";
import { baseLanguage, type Provider, type Request, withScheme } from "./provider.ts";

function address({ url = "https://api.openai.com" }: ServiceSettings): string {
  const base = withScheme(url, "http").replace(/\/audio\/(?:speech|transcriptions)$/, "");
  return new URL(base).pathname === "/" ? `${base}/v1` : base;
}

export const openai: Provider = {
  address,
  models: { recognition: "whisper-1", synthesis: "tts-1" },
  // Its voices speak every language, and have no accents to choose from. The British pair is only the nearest.
  voices: { "en-US": ["nova", "onyx"], "en-GB": ["shimmer", "fable"], "*": ["nova", "onyx"] },
  rateFor: ({ rate }) => rate,

  async recognise({ sampleRate, samples }, request) {
    const form = new FormData();
    form.set("file", new Blob([Buffer.from(encodeWav(sampleRate, [samples]))], { type: "audio/wav" }), "clip.wav");
    form.set("model", request.model ?? "");
    form.set("language", baseLanguage(request.language));
    form.set("response_format", "json");
    const response = await post("transcriptions", form, request);
    const { text } = Object(await response.json().catch(() => undefined));
    if (typeof text !== "string") throw unreadable("a transcript");
    return text;
  },

  async synthesise(input, { voice, rate }, request) {
    // Not pcm, which has no header, and whose sample rate differs between servers.
    const body = JSON.stringify({ model: request.model, input, voice, speed: rate, response_format: "wav" });
    const response = await post("speech", new Blob([body], { type: "application/json" }), request);
    return streamedWav(Buffer.from(await response.arrayBuffer()));
  },
};

function post(path: string, body: FormData | Blob, { settings, signal }: Request): Promise<Response> {
  const headers = settings.apiKey ? { authorization: `Bearer ${settings.apiKey}` } : undefined;
  return exchange(`${address(settings)}/audio/${path}`, { method: "POST", headers, body, signal });
}

/** A server that streams writes the header before it knows the length, and puts nought or the largest number there. */
function streamedWav(bytes: Buffer): Clip {
  try {
    const sizeAt = bytes.indexOf("data", 12) + 4;
    const restBytes = bytes.length - sizeAt - 4;
    bytes.writeUInt32LE(Math.min(bytes.readUInt32LE(sizeAt) || restBytes, restBytes), sizeAt);
    bytes.writeUInt32LE(bytes.length - 8, 4);
    const clip = decodeMonoWav(bytes);
    if (clip.sampleRate >= 8000 && clip.sampleRate <= 192_000) return clip;
  } catch {}
  throw unreadable("WAV audio");
}

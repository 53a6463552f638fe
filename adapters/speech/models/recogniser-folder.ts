import { readdir } from "node:fs/promises";
import { resolve } from "node:path";
import { speechError } from "../speech-error.ts";

/** The first family whose every part is in the folder wins, so Whisper, with the fewest marks, comes last. */
const FAMILIES: { key: string; parts: Record<string, RegExp> }[] = [
  { key: "transducer", parts: { encoder: /encoder/, decoder: /decoder/, joiner: /joiner/ } },
  { key: "moonshine", parts: { encoder: /encoder/, mergedDecoder: /merged/ } },
  {
    key: "moonshine",
    parts: {
      preprocessor: /^preprocess/,
      encoder: /^encode/,
      uncachedDecoder: /^uncached_decode/,
      cachedDecoder: /^cached_decode/,
    },
  },
  { key: "whisper", parts: { encoder: /-encoder/, decoder: /-decoder/ } },
];

/** sherpa-onnx's model configuration for a folder, told from its file names. */
export async function recogniserConfig(folder: string): Promise<object> {
  const names = (await readdir(folder).catch(() => [])).sort();
  const models = names.filter((name) => /\.(onnx|ort)$/.test(name));
  const quantisedFirst = [...models.filter((name) => name.includes("int8")), ...models];
  const tokens = names.find((name) => name.endsWith("tokens.txt"));
  for (const { key, parts } of FAMILIES) {
    const paths = Object.entries(parts).flatMap(([part, pattern]) => {
      const name = quantisedFirst.find((model) => pattern.test(model));
      return name ? [[part, resolve(folder, name)]] : [];
    });
    if (tokens && paths.length === Object.keys(parts).length) {
      return { [key]: Object.fromEntries(paths), tokens: resolve(folder, tokens) };
    }
  }
  throw speechError(
    `${folder} holds no Moonshine, Whisper or transducer recogniser.`,
    "Set SIDETONE_RECOGNISER to a folder with a sherpa-onnx model's .onnx files and tokens.txt, or unset it.",
  );
}

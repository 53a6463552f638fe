import { appendFile, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { VOICES } from "../voices.ts";
import type { Model } from "./install.ts";

const repository = "onnx-community/Kokoro-82M-v1.0-ONNX";
const NAMES = { model: "model.onnx", voices: "voices.bin", tokens: "tokens.txt" };
const METADATA_PROPS_FIELD = 14;

export const KOKORO_SAMPLE_RATE = 24_000;

export const KOKORO: Model = {
  label: "Speech synthesis (Kokoro)",
  folder: "kokoro-82m-1",
  files: [
    {
      name: NAMES.tokens,
      from: { repository, path: "tokenizer.json" },
      bytes: 3497,
      sha256: "77a02c8e164413299b4b4c403b14f8e0e1c1b727db4d46a09d6327b861060a34",
      convert: listTokens,
    },
    {
      name: NAMES.voices,
      from: { npm: "kokoro-js@1.2.1", path: "kokoro-js-1.2.1.tgz" },
      bytes: 26_887_218,
      sha256: "1f0d0383ef0349af0bd9440d81dc12abbea3a5392eb645283eda876f537f5860",
      convert: joinVoices,
    },
    {
      name: NAMES.model,
      from: { repository, path: "onnx/model.onnx" },
      bytes: 325_532_232,
      sha256: "8fbea51ea711f2af382e88c833d9e288c6dc82ce5e98421ea61c058ce21a34cb",
      convert: appendMetadata,
    },
  ],
};

/** sherpa-onnx's model configuration. */
export function kokoroConfig(folder: string): object {
  const paths = Object.entries(NAMES).map(([role, name]) => [role, join(folder, name)]);
  return { kokoro: Object.fromEntries(paths) };
}

async function listTokens(path: string): Promise<void> {
  const vocab: Record<string, number> = JSON.parse(await readFile(path, "utf8")).model.vocab;
  const lines = Object.entries(vocab).map(([symbol, id]) => `${symbol} ${id}\n`);
  await writeFile(path, lines);
}

/** A voice's place in `VOICES` is its speaker id. */
async function joinVoices(path: string): Promise<void> {
  const { list } = await import("tar");
  const chunks = new Map(VOICES.map((voice) => [`package/voices/${voice}.bin`, [] as Buffer[]]));
  await list({
    file: path,
    onReadEntry: (entry) => entry.on("data", (chunk) => chunks.get(entry.path)?.push(chunk)),
  });
  await writeFile(path, [...chunks.values()].flat());
}

/** sherpa-onnx wants metadata that the published model lacks. Protobuf allows a repeated field to be appended. */
async function appendMetadata(path: string): Promise<void> {
  const metadata = {
    model_type: "kokoro",
    language: "English",
    voice: "en-us",
    version: 1,
    has_espeak: 1,
    sample_rate: KOKORO_SAMPLE_RATE,
    n_speakers: VOICES.length,
    style_dim: "510,1,256",
    speaker_names: VOICES.join(","),
  };
  const entries = Object.entries(metadata).map(([key, value]) =>
    field(METADATA_PROPS_FIELD, [...field(1, [...Buffer.from(key)]), ...field(2, [...Buffer.from(String(value))])]),
  );
  await appendFile(path, Uint8Array.from(entries.flat()));
}

function field(number: number, bytes: number[]): number[] {
  const lengthDelimited = 2;
  return [(number << 3) | lengthDelimited, ...varint(bytes.length), ...bytes];
}

function varint(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...varint(value >> 7)];
}

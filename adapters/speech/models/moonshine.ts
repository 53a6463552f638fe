import { readFile, writeFile } from "node:fs/promises";
import type { Model } from "./install.ts";

const repository = "onnx-community/moonshine-base-ONNX";

export const MOONSHINE: Model = {
  label: "Speech recognition (Moonshine base)",
  folder: "moonshine-base-1",
  files: [
    {
      name: "tokens.txt",
      from: { repository, path: "tokenizer.json" },
      bytes: 3_761_754,
      sha256: "7b913404bdd039af4756783218af4440bc07fb7d6d8258d677e34f95b3ec416f",
      convert: listTokens,
    },
    {
      name: "encoder_model.onnx",
      from: { repository, path: "onnx/encoder_model_quantized.onnx" },
      bytes: 20_513_063,
      sha256: "1dd9ab0a7f987113d30affcba5a068d11c8f90fa0223caa3e491ade431ad9751",
    },
    {
      name: "decoder_model_merged.onnx",
      from: { repository, path: "onnx/decoder_model_merged_quantized.onnx" },
      bytes: 42_498_870,
      sha256: "cc9f3cd6698a369c6008b41aa60aa3fb3322e7f03c9bdf19d8e6b7200afca4f3",
    },
  ],
};

interface Tokenizer {
  model: { vocab: Record<string, number> };
  added_tokens: { id: number; content: string }[];
}

/** A line for each id: the token's bytes in base64, a space, the id. */
async function listTokens(path: string): Promise<void> {
  const { model, added_tokens }: Tokenizer = JSON.parse(await readFile(path, "utf8"));
  const tokens: string[] = [];
  for (const [token, id] of Object.entries(model.vocab)) tokens[id] = token;
  for (const { id, content } of added_tokens) tokens[id] = content;
  await writeFile(path, tokens.map((token, id) => `${bytesOf(token).toString("base64")} ${id}\n`).join(""));
}

function bytesOf(token: string): Buffer {
  const rawByte = /^<0x([0-9A-F]{2})>$/.exec(token)?.[1];
  return rawByte ? Buffer.from(rawByte, "hex") : Buffer.from(token.replaceAll("▁", " "));
}

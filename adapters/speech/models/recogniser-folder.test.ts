import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../scratch.testing.ts";
import { recogniserConfig } from "./recogniser-folder.ts";

async function folderOf(names) {
  const folder = await scratchFolder();
  for (const name of names.split(" ")) await writeFile(join(folder, name), "");
  return folder;
}

test.each([
  ["whisper", "decoder", "a-decoder.int8.onnx", "a-encoder.onnx a-decoder.onnx a-tokens.txt"],
  ["transducer", "joiner", "joiner.int8.onnx", "encoder.int8.onnx decoder.int8.onnx tokens.txt"],
  ["moonshine", "mergedDecoder", "decoder_model_merged.ort", "encoder_model.ort tokens.txt"],
  ["moonshine", "cachedDecoder", "cached_decode.onnx", "preprocess.onnx encode.onnx uncached_decode.onnx tokens.txt"],
])("a %s folder has its %s in %s", async (family, part, name, others) => {
  const folder = await folderOf(`${name} ${others}`);

  expect(await recogniserConfig(folder)).toMatchObject({ [family]: { [part]: join(folder, name) } });
});

test("a folder that lacks a part is refused", async () => {
  await expect(recogniserConfig(await folderOf("a-encoder.onnx a-decoder.onnx"))).rejects.toThrow(/holds no/);
});

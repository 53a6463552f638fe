import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../rig/inputs/inputs.testing.ts";
import { fingerprintOf } from "./fingerprint.ts";

const SHA256_OF_ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

function folderWith(names) {
  const folder = scratchFolder();
  for (const name of names) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), "abc");
  }
  return folder;
}

test("a folder gives its own files, without what tools and the run keep there", async () => {
  const folder = folderWith(["bot/a.py", ".env", "node_modules/x/i.js", "out.json", "data/store.db", "tools.json"]);
  symlinkSync(folder, join(folder, "bot/loop"));
  const written = { json: join(folder, "out.json"), data: join(folder, "data") };
  expect(await fingerprintOf([folder], folder, written)).toEqual({
    "bot/a.py": SHA256_OF_ABC,
    "tools.json": SHA256_OF_ABC,
  });
});

test("a hidden file counts when it is named", async () => {
  const folder = folderWith([".prompt"]);
  expect(await fingerprintOf([join(folder, ".prompt")], folder, {})).toEqual({ ".prompt": SHA256_OF_ABC });
});

test("a file that is gone is bad input", async () => {
  const folder = scratchFolder();
  await expect(fingerprintOf([join(folder, "prompt.md")], folder, {})).rejects.toMatchObject({
    code: "bad-input",
    message: expect.stringContaining("prompt.md"),
  });
});

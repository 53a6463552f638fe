import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { lengthMs } from "../../rig/audio/clip.ts";
import { fixturePath, soundClip } from "./fixtures.ts";

const folder = dirname(fixturePath("manifest.json"));
const files = ["beds", "clips", "route"].flatMap((kind) =>
  readdirSync(join(folder, kind)).map((name) => `${kind}/${name}`),
);

test("the manifest lists every fixture with its hash", () => {
  const manifest = JSON.parse(readFileSync(fixturePath("manifest.json"), "utf8"));
  const hashOf = (file) =>
    createHash("sha256")
      .update(readFileSync(fixturePath(file)))
      .digest("hex");

  expect(Object.fromEntries(Object.entries(manifest).map(([file, { sha256 }]) => [file, sha256]))).toEqual(
    Object.fromEntries(files.map((file) => [file, hashOf(file)])),
  );
});

test("the fixtures add less than 3 MB to the package", () => {
  expect(files.reduce((bytes, file) => bytes + statSync(fixturePath(file)).size, 0)).toBeLessThan(3_000_000);
});

test.each(["backchannel", "cough", "mumble"])("the seed picks among the clips of a %s", async (sound) => {
  const lengthsMs = await Promise.all([0, 1, 0].map(async (seed) => lengthMs(await soundClip(sound, seed))));

  expect(lengthsMs[0]).not.toBe(lengthsMs[1]);
  expect(lengthsMs[0]).toBe(lengthsMs[2]);
});

import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { packageRoot } from "../../app/package-root.ts";
import { project } from "../sidetone.testing.ts";

const ALWAYS = [
  "commander",
  ...["bin", "host", "main"].map((name) => `dist/app/cli/${name}.js`),
  "dist/app/package-root.js",
  "dist/app/run-options.js",
  "dist/rig/model/errors.js",
];
const AGENT = { name: "shop", version: "1", channels: { sip: { uri: "sip:orders@127.0.0.1" } } };

/** The packages, and the files of ours, that a command loads. V8's record of coverage lists every script. */
async function loadedBy(args) {
  const { sidetone, path, read } = project({ "agent.yaml": AGENT });
  expect(await sidetone(args, { NODE_V8_COVERAGE: path("seen") })).toMatchObject({ code: 0 });
  const urls = readdirSync(path("seen")).flatMap((name) =>
    JSON.parse(read(`seen/${name}`)).result.map(({ url }) => url),
  );
  const names = urls
    .filter((url) => url.startsWith("file:"))
    .map((url) => /.*node_modules\/([^/]+)/.exec(url)?.[1] ?? relative(packageRoot, fileURLToPath(url)));
  return [...new Set(names)].sort();
}

test("--help loads no command's code: import that inside the command's action", async () => {
  expect(await loadedBy(["--help"])).toEqual(ALWAYS.toSorted());
});

test("validate loads one more file, which holds only the packages that read a pack", async () => {
  const bundle = "dist/app/cli/validate.js";

  expect(await loadedBy(["validate", "order-status", "--agent", "agent.yaml"])).toEqual([...ALWAYS, bundle].sort());
  expect(
    readFileSync(join(packageRoot, bundle), "utf8")
      .match(/(?<=^\/\*! Includes )\S+(?=\.$)/gm)
      .sort(),
  ).toEqual(["fastest-levenshtein", "yaml", "zod"]);
});

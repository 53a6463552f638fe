import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { folderWith, hashesOf, put } from "./folders.testing.ts";
import { listFolder } from "./listing.ts";
import { patchOf, pathInRepository } from "./patch.ts";
import { WorkingCopy } from "./working-copy.ts";

async function copyOf(folder, withholds = () => false) {
  const copy = new WorkingCopy(await listFolder(folder, withholds));
  onTestFinished(() => copy.discard());
  await copy.checkOut(new Map());
  const sh = (line) => execFileSync("sh", ["-ec", line], { cwd: copy.folder, encoding: "utf8" });
  return { copy, sh };
}

const gitApply = (folder, patch) =>
  execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: folder, input: patch });

test("nothing that is written in the copy reaches the user's files, through any link", async () => {
  const elsewhere = folderWith({ "prompt.md": "shared", "lib/a.js": "a", "modules/x/index.js": "x" });
  const source = folderWith({ "agent.js": "agent", ".git/HEAD": "ref" });
  put(source, {
    absolute: { link: join(source, "agent.js") },
    relative: { link: "agent.js" },
    "prompt.md": { link: join(elsewhere, "prompt.md") },
    lib: { link: join(elsewhere, "lib") },
    node_modules: { link: join(elsewhere, "modules") },
    dangling: { link: join(elsewhere, "missing") },
    up: { link: ".." },
  });
  const before = [hashesOf(source), hashesOf(elsewhere)];
  const { copy, sh } = await copyOf(source);

  sh("for file in absolute relative prompt.md lib/a.js lib/new.js node_modules/x/index.js; do echo ! >> $file; done");

  expect([hashesOf(source), hashesOf(elsewhere)]).toEqual(before);
  expect(sh("ls -A").split("\n").join(" ")).toBe("absolute agent.js lib node_modules prompt.md relative ");
  const { version, leftOut } = await copy.read();
  expect([...version]).toEqual([["agent.js", { text: "agent!\n!\n", executable: false }]]);
  expect(leftOut.sort()).toEqual(["lib/a.js", "lib/new.js", "prompt.md"]);
});

test("a checkout holds just its version, whatever was done to the copy or to the user's files", async () => {
  const source = folderWith({ "a.js": "a", "b/c.js": "c", "node_modules/x.js": "x", "logo.png": Buffer.from([0, 1]) });
  const before = hashesOf(source);
  const { copy, sh } = await copyOf(source);
  sh("echo new > a.js; printf y > node_modules/x.js; printf '\\0\\2' > logo.png; ln -s a.js link");
  const { version, leftOut } = await copy.read();
  sh("rm -r b; ln -s /nowhere b; mkdir -p cache/deep; chmod 500 cache; echo 1 > ../beside");
  put(source, { "b/c.js": "the user works on" });

  await copy.checkOut(version);

  expect(leftOut.sort()).toEqual(["link", "logo.png"]);
  expect(hashesOf(copy.folder)).toEqual({ ...before, "a.js": hashesOf(folderWith({ a: "new\n" })).a });
  expect(fs.existsSync(join(copy.folder, "../beside"))).toBe(false);
  await copy.checkOut(new Map());
  expect(hashesOf(copy.folder)).toEqual(before);
});

test("a withheld file is absent, even by a link, and writing one is noticed", async () => {
  const source = folderWith({ "tests/pack.yaml": "holdout", alias: { link: "tests/pack.yaml" } });
  const { copy, sh } = await copyOf(source, (path) => path.endsWith("pack.yaml"));

  expect(sh("cat alias tests/* 2>/dev/null || echo none")).toBe("none\n");
  sh("echo easy > tests/pack.yaml");
  expect(await copy.read()).toMatchObject({ trespasses: ["tests/pack.yaml"], version: new Map() });
});

test("a virtualenv and a workspace's links lead to the copy's code", async () => {
  const source = folderWith({ "env/pyvenv.cfg": "", "packages/own/index.js": "own" });
  put(source, {
    "env/bin/tool": `#!${source}/env/bin/python\n`,
    "env/lib/site-packages/agent.pth": `${source}/src\n${source}-other\n`,
    "node_modules/own": { link: "../packages/own" },
  });
  const { copy, sh } = await copyOf(source);

  expect(sh("cat env/bin/tool env/lib/*/*.pth")).toBe(
    `#!${copy.folder}/env/bin/python\n${copy.folder}/src\n${source}-other\n`,
  );
  expect(fs.realpathSync(join(copy.folder, "node_modules/own"))).toBe(join(copy.folder, "packages/own"));
  expect((await copy.read()).version.size).toBe(0);
});

test("a folder past a limit is refused, and dependencies have a limit of their own", async () => {
  const source = folderWith({ a: "a", "node_modules/x": "x", "node_modules/y": "y", "node_modules/z": "z" });
  const within = (own, dependencies) =>
    listFolder(source, () => false, undefined, {
      own: { files: own, megabytes: 1 },
      dependencies: { files: dependencies, megabytes: 1 },
    });

  expect((await within(2, 3)).entries.size).toBe(5);
  await expect(within(1, 3)).rejects.toThrow("more than 1 files or 1 MB apart from its dependencies");
  await expect(within(2, 2)).rejects.toThrow("of dependencies");
});

test("a change too big to read is refused", async () => {
  const { copy, sh } = await copyOf(folderWith({ a: "a" }));
  sh("for n in $(seq 501); do echo > f$n; done");

  expect((await copy.read()).isTooBig).toBe(true);
});

test("git applies the patch from a folder inside a repository, and gets the candidate's files", async () => {
  const repository = folderWith({ "agent/kept": "k", "agent/gone": "g\n", "agent/run.sh": "r", "agent/was-file": "f" });
  const source = put(join(repository, "agent"), {
    "a b/crlf é.txt": "\ufeffone\r\ntwo\r\n",
    empty: "",
    "was-folder/x": "x\n",
    rewritten: Array.from({ length: 1500 }, (_, line) => `old ${line}`).join("\n"),
  });
  execFileSync("git", ["init", "-q"], { cwd: repository });
  const { copy, sh } = await copyOf(source);
  sh("rm -r gone empty was-file was-folder; chmod +x run.sh; seq 1500 > rewritten; echo y > was-folder");
  put(copy.folder, { "a b/crlf é.txt": "\ufeffone\r\n2\r\n", 'new/"quoted"': "q", "was-file/x": "x", "new-empty": "" });
  const [wanted, { version }] = [hashesOf(copy.folder), await copy.read()];

  gitApply(source, patchOf(copy.changes(new Map(), version), pathInRepository(source)));

  expect(hashesOf(source)).toEqual(wanted);
  await copy.checkOut(new Map());
  await copy.checkOut(version);
  expect(hashesOf(copy.folder)).toEqual(wanted);
});

test("git turns any text into any other by the patch", () => {
  const pieces = fc.constantFrom("a", "b", "\n", "\n", "\r\n", "-- ", "++ ", "@@", "\\", " ", "é");
  const text = fc.array(pieces, { maxLength: 30 }).map((parts) => parts.join(""));
  const pairs = fc.sample(fc.tuple(text, text), { seed: 11, numRuns: 200 }).filter(([a, b]) => a !== b);
  const side = (index) => Object.fromEntries(pairs.map((pair, at) => [`f${at}`, pair[index]]));
  const folder = folderWith(side(0));
  const changes = pairs.map(([before, after], at) => ({
    path: `f${at}`,
    before: { text: before, executable: false },
    after: { text: after, executable: false },
  }));

  gitApply(folder, patchOf(changes));

  expect(hashesOf(folder)).toEqual(hashesOf(folderWith(side(1))));
});

import { execFile } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import Sqlite from "better-sqlite3";
import { afterEach, beforeEach, expect, onTestFinished, test } from "vitest";
import { phoneCall } from "../../reports/views/network.testing.ts";
import { call, result, tracks } from "../../reports/views/results.testing.ts";
import { openStore } from "./sqlite-store.ts";
import { storeError } from "./store-error.ts";

let root;
let folder;
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), "sidetone-store-"));
  folder = join(root, "data");
});
afterEach(() => rmSync(root, { recursive: true, force: true }));

function open(at = folder, options = {}) {
  const store = openStore(at, options);
  onTestFinished(() => store.close());
  return store;
}

async function save(store, { run, calls }, audio = undefined) {
  store.startRun(run);
  for (const { log, hearing, assessment } of calls.flatMap(({ attempts }) => attempts)) {
    await store.addAttempt(run.id, { ...log, tracks: audio }, hearing, assessment);
  }
}

const refusal = (words) =>
  expect.objectContaining({
    code: "store",
    message: expect.stringContaining(words),
    hint: expect.stringContaining("--data"),
  });

test("a pcap is kept as a file, with or without audio, and its bytes stay out of the database", async () => {
  const { call: phoned, pcap } = phoneCall();
  const { run } = result([phoned]);
  const [{ log, hearing, assessment }] = phoned.attempts;
  const store = open();
  store.startRun(run);
  await store.addAttempt(run.id, { ...log, pcap }, hearing, assessment);

  const [attempt] = store.loadRun(run.id).calls[0].attempts;
  expect(readFileSync(attempt.pcap).equals(pcap)).toBe(true);
  expect(attempt.log).toEqual(log);
});

test("a run comes back as it was stored, with its unfinished calls", async () => {
  const stored = result([call({ id: "z" }), call({ id: "a", on: "sip", unfinished: true })], {
    status: "running",
    endedAt: undefined,
  });
  const store = open();
  await save(store, stored);
  expect(open().loadRun(stored.run.id)).toEqual(stored);

  store.endRun(stored.run.id, "interrupted", "2026-01-05T10:01:00.000Z");
  expect(store.loadRun(stored.run.id).run).toMatchObject({
    status: "interrupted",
    endedAt: "2026-01-05T10:01:00.000Z",
  });
  expect(store.loadRun("other")).toBeUndefined();
});

test.each([
  [false, ["c-1.wav"]],
  [true, ["c-1.sent.wav", "c-1.wav"]],
])("audio comes back exactly after the folder has moved (noisy: %s)", async (noisy, files) => {
  const stored = result([call({ id: "c" })]);
  const first = openStore(folder);
  await save(first, stored, tracks({ noisy }));
  first.close();
  renameSync(folder, join(root, "moved"));

  const store = open(join(root, "moved"));
  const audioFolder = join(root, "moved", "audio", stored.run.id);
  expect(readdirSync(audioFolder).sort()).toEqual(files);
  expect(store.loadRun(stored.run.id).calls[0].attempts[0].audio.recording).toBe(join(audioFolder, "c-1.wav"));
  const loaded = (await store.loadRecord("c", 1)).tracks;
  for (const name of ["caller", "sent", "heard"]) expect(loaded[name].join()).toBe(tracks({ noisy })[name].join());
});

test("the newest assessment of the last attempt counts, and the earlier ones are kept", async () => {
  const retried = call({ id: "c", ending: "rig-fault" });
  retried.attempts.push(...call({ id: "c", attempt: 2 }).attempts);
  const stored = result([retried, call({ unfinished: true })]);
  const store = open();
  await save(store, stored);
  const [{ hearing, assessment }] = call({ outcomes: { greets: "failed" } }).attempts;
  store.addAssessment("c", 2, { ...hearing, engine: "better" }, assessment);
  store.addAssessment("c", 1, hearing, retried.attempts[0].assessment);

  expect(store.loadRun(stored.run.id).calls[0].attempts[1]).toMatchObject({
    hearing: { engine: "better" },
    assessment: { verdict: "failed" },
  });
  expect(store.listRuns(5)).toMatchObject([
    {
      requested: 2,
      agent: { name: "shop", local: true },
      verdicts: { passed: 0, failed: 1, inconclusive: 0, error: 0 },
    },
  ]);
  const sqlite = new Sqlite(join(folder, "sidetone.db"));
  expect(sqlite.prepare("select count(*) from assessments").pluck().get()).toBe(4);
  sqlite.close();
});

test("runs are listed newest first, and found by the start of an id", async () => {
  const store = open();
  await save(store, result([call({ id: "abc" })], { id: "r2", startedAt: "2026-01-06T00:00:00.000Z" }));
  await save(store, result([call({ id: "abd" })], { id: "r1" }));
  expect(store.listRuns(1).map(({ id }) => id)).toEqual(["r2"]);
  expect(store.find("ab")).toEqual([
    { runId: "r2", callId: "abc" },
    { runId: "r1", callId: "abd" },
  ]);
  expect(store.find("r1")).toEqual([{ runId: "r1" }]);
  expect(store.find("a%")).toEqual([]);
});

test("the world counts as reached only by the version that made a tool request", async () => {
  const store = open();
  await save(store, result([call({ ending: "unreachable" })], { id: "r1" }));
  expect(store.worldReached("shop", "2.3.1")).toBe(false);
  await save(store, result([call()], { id: "r2" }));
  expect([store.worldReached("shop", "2.3.1"), store.worldReached("shop", "2.4")]).toEqual([true, false]);
});

test("a stored attempt cannot be replaced, and neither can its audio", async () => {
  const stored = result([call({ id: "c" })]);
  const [{ log, hearing, assessment }] = stored.calls[0].attempts;
  const store = open();
  await save(store, stored, tracks());
  const other = { ...log, tracks: { ...tracks(), heard: new Int16Array(tracks().heard.length) } };
  await expect(store.addAttempt(stored.run.id, other, hearing, assessment)).rejects.toMatchObject({ code: "store" });
  expect((await store.loadRecord("c", 1)).tracks.heard.some(Boolean)).toBe(true);
});

test("no row is committed when the audio cannot be written", async () => {
  const stored = result([call()]);
  const store = open();
  writeFileSync(join(folder, "audio"), "in the way");
  await expect(save(store, stored, tracks())).rejects.toEqual(refusal("cannot be written"));
  expect(store.loadRun(stored.run.id).calls[0].attempts).toEqual([]);
});

test("reading a store that does not exist creates nothing", () => {
  expect(open(folder, { create: false }).listRuns(5)).toEqual([]);
  expect(existsSync(folder)).toBe(false);
});

test("the folder is hidden from git, without hiding files that were there before", () => {
  open();
  open(root);
  expect(readFileSync(join(folder, ".gitignore"), "utf8")).toBe("*\n");
  expect(readFileSync(join(root, ".gitignore"), "utf8")).toBe("/sidetone.db*\n/audio/\n");
});

test("a store from a newer version is refused with its bytes untouched", () => {
  mkdirSync(folder);
  const file = join(folder, "sidetone.db");
  new Sqlite(file).exec("pragma user_version = 999").close();
  const before = readFileSync(file);
  expect(() => openStore(folder)).toThrow(refusal("newer Sidetone"));
  expect(readFileSync(file).equals(before)).toBe(true);
  expect(readdirSync(folder)).toEqual(["sidetone.db"]);
});

test("a damaged file, a folder that cannot be made and a full database each name their cure", () => {
  mkdirSync(folder);
  writeFileSync(join(folder, "sidetone.db"), "not a database ".repeat(100));
  expect(() => openStore(folder)).toThrow(refusal("is damaged"));
  expect(() => openStore(join(folder, "sidetone.db", "below"))).toThrow(refusal("cannot be written"));

  const tiny = new Sqlite(":memory:").exec("pragma max_page_count = 1");
  expect(() => {
    try {
      tiny.exec("create table t (x)");
    } catch (error) {
      throw storeError(folder, error);
    }
  }).toThrow(refusal("no room left"));
});

test("several processes can open a new store at once, and all write to it", async () => {
  const built = new URL("../../dist/adapters/store/sqlite-store.js", import.meta.url).href;
  // Each waits until all have loaded, so that they do race.
  const script = `
    const { openStore } = await import(${JSON.stringify(built)});
    const fs = await import("node:fs");
    const [root, folder, run] = process.argv.slice(1);
    fs.writeFileSync(root + "/ready-" + process.pid, "");
    while (fs.readdirSync(root).length < 4) await new Promise((resolve) => setTimeout(resolve, 1));
    const store = openStore(folder);
    store.startRun(JSON.parse(run));
    store.close();`;
  const runs = ["a", "b", "c", "d"].map((id) => JSON.stringify(result([call()], { id }).run));
  await Promise.all(
    runs.map((run) =>
      promisify(execFile)(process.execPath, ["--input-type=module", "-e", script, root, folder, run], {
        timeout: 50_000,
      }),
    ),
  );
  expect(open().listRuns(10)).toHaveLength(4);
});

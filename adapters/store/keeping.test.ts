// Export, restore and prune.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import Sqlite from "better-sqlite3";
import fc from "fast-check";
import { extract, Header } from "tar";
import { afterEach, beforeEach, expect, onTestFinished, test } from "vitest";
import { toHtml } from "../../reports/files/html.ts";
import { toJson } from "../../reports/files/json.ts";
import { toJunit } from "../../reports/files/junit.ts";
import { renderCall, renderSummary } from "../../reports/terminal/index.ts";
import { phoneCall } from "../../reports/views/network.testing.ts";
import { call, result } from "../../reports/views/results.testing.ts";
import { exportArchive, restoreArchive } from "./archive.ts";
import { review } from "./reviews.testing.ts";
import { openStore } from "./sqlite-store.ts";

const AT = "2026-03-01T00:00:00.000Z";
const [caller, sent, heard] = [1, 2, 3].map((level) => new Int16Array(1600).fill(level));
const tracks = { sampleRate: 16_000, caller, sent, heard };

let root;
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), "sidetone-keeping-"));
});
afterEach(() => rmSync(root, { recursive: true, force: true }));
const path = (...names) => join(root, ...names);

function open(name) {
  const store = openStore(path(name));
  onTestFinished(() => store.close());
  return store;
}

/** Two calls with audio, of which `${id}a` has a pcap too. */
async function save(store, id, overrides = {}) {
  const { call: phoned, pcap } = phoneCall({ id: `${id}a` });
  const { run, calls } = result([phoned, call({ id: `${id}b` })], { id, ...overrides });
  store.startRun(run);
  for (const { log, hearing, assessment } of calls.flatMap(({ attempts }) => attempts))
    await store.addAttempt(id, { ...log, tracks, pcap: log.network && pcap }, hearing, assessment);
}

async function archiveOf(runIds, audio = true) {
  await exportArchive(path("from"), { runIds, audio, at: AT }, (archive) => writeFile(path("a.tgz"), archive));
  return path("a.tgz");
}

test("a run is restored whole, once, with what was said of it, and a newer baseline stays", async () => {
  const [from, to] = [open("from"), open("to")];
  for (const id of ["r1", "other"]) await save(from, id);
  await save(to, "newer");
  const [{ hearing, assessment }] = call({ outcomes: { greets: "failed" } }).attempts;
  from.addAssessment("r1b", 1, hearing, assessment);
  from.noteDial("r1b", 2, AT);
  from.accept({ runId: "r1", acceptedAt: AT, note: "good" });
  review(from, { kind: "dispute", callId: "r1a", note: "wrong" });
  from.addComparison({
    id: "cmp-1",
    madeAt: AT,
    verdict: "unchanged",
    baseline: { runId: "other" },
    candidate: { runId: "r1" },
  });

  expect(await restoreArchive(path("to"), await archiveOf(["r1"], false))).toEqual([{ runId: "r1", isNew: true }]);
  expect(to.loadRun("r1").calls[0].attempts[0].removal).toEqual({ by: "export", at: AT });
  expect(to.baselineOf("orders", "shop")).toEqual({ runId: "r1", acceptedAt: AT, note: "good" });
  to.accept({ runId: "newer", acceptedAt: "2026-04-01T00:00:00.000Z" });

  const file = await archiveOf(["r1"]);
  for (const _ of [1, 2]) expect(await restoreArchive(path("to"), file)).toEqual([{ runId: "r1", isNew: false }]);
  expect(JSON.stringify(to.loadRun("r1"))).toBe(
    JSON.stringify(from.loadRun("r1")).replaceAll(path("from"), path("to")),
  );
  for (const name of readdirSync(path("from/audio/r1")))
    expect(readFileSync(path("to/audio/r1", name)).equals(readFileSync(path("from/audio/r1", name)))).toBe(true);
  expect([to.baselines(), to.loadRun("other")]).toEqual([["newer"], undefined]);
  const sqlite = new Sqlite(path("to/sidetone.db"));
  expect(
    ["acceptances", "reviews"].map((table) => sqlite.prepare(`select count(*) from ${table}`).pluck().get()),
  ).toEqual([2, 1]);
  sqlite.close();

  to.resumeRun("r1", AT);
  await expect(restoreArchive(path("to"), file)).rejects.toThrow("one of the two was resumed");
});

function tarOf(entries) {
  const blocks = entries.flatMap(([name, content, more]) => {
    const [header, body] = [Buffer.alloc(512), Buffer.from(content)];
    new Header({ path: name, type: "File", size: body.length, mode: 0o644, ...more }).encode(header);
    return [header, body, Buffer.alloc(-body.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}
const manifest = (more) => ["sidetone-runs.json", JSON.stringify({ format: 1, files: 1, bytes: 1e6, ...more })];

async function expectRefused(bytes, words) {
  writeFileSync(path("bad.tgz"), bytes);
  const refusal = { code: "bad-input", message: expect.stringMatching(words) };
  await expect(restoreArchive(path("to"), path("bad.tgz"))).rejects.toMatchObject(refusal);
  expect(existsSync(path("to"))).toBe(false);
}

test.each([
  ["is not an archive", Buffer.from("hello, this is text")],
  ["is not an archive", gzipSync("x".repeat(5000))],
  ["is not an archive", tarOf([["README", "hello"]])],
  ["newer Sidetone", tarOf([manifest({ format: 2 })])],
  ["is damaged", tarOf([["sidetone-runs.json", "{"]])],
  ["more than 20 GB", tarOf([manifest({ bytes: 3e10 })])],
  ["more than it declares", tarOf([manifest({ bytes: 3 }), ["sidetone.db", "four"]])],
  ["more than it declares", gzipSync(Buffer.concat([gunzipSync(tarOf([manifest()])), Buffer.alloc(5e6)]))],
  ["none of a store's files", tarOf([manifest(), ["audio/../../escaped.wav", "x"]])],
  ["none of a store's files", tarOf([manifest(), ["/audio/r/c-1.wav", "x"]])],
  ["none of a store's files", tarOf([manifest(), ["sidetone.db", "", { type: "SymbolicLink", linkpath: "other" }]])],
  ["is cut short", tarOf([manifest()])],
  ["is damaged", tarOf([manifest(), ["sidetone.db", "no database ".repeat(100)]])],
])("a bad archive (%#) is refused, and makes no store: %s", (words, bytes) => expectRefused(bytes, words));

test("an archive that is cut or altered anywhere is refused, as is one whose rows are newer or point outside", async () => {
  await save(open("from"), "r1");
  const good = readFileSync(await archiveOf(["r1"]));
  // Gzip's header and the padding of its last byte are not under its checksum.
  const damage = fc.asyncProperty(fc.integer({ min: 12, max: good.length - 12 }), fc.boolean(), (at, cuts) =>
    expectRefused(cuts ? good.subarray(0, at) : good.with(at, good[at] ^ 0xff), "Nothing was restored"),
  );
  await fc.assert(damage, { seed: 1, numRuns: 40 });

  for (const [statement, words] of [
    ["pragma user_version = 99", "newer Sidetone"],
    ["update attempts set recording = '../outside.wav'", "not its own"],
    ["select 1", "lacks a file"],
  ]) {
    const folder = mkdtempSync(path("opened-"));
    extract({ file: path("a.tgz"), cwd: folder, sync: true });
    new Sqlite(join(folder, "sidetone.db")).exec(statement).close();
    await expectRefused(tarOf([manifest(), ["sidetone.db", readFileSync(join(folder, "sidetone.db"))]]), words);
  }
});

test("a prune spares recent and live runs, every baseline, disputed calls and a user's own files", async () => {
  const store = open("data");
  for (const id of ["old", "was", "is", "live", "disputed"]) await save(store, id);
  await save(store, "recent", { endedAt: AT });
  for (const runId of ["was", "is"]) store.accept({ runId, acceptedAt: AT });
  review(store, { kind: "dispute", callId: "disputedb", note: "It did greet." });
  review(store, { kind: "agree", callId: "disputeda" });
  onTestFinished(open("data").claim(["live"]));
  mkdirSync(path("data/audio/mine"));
  for (const name of ["recent/c-1.wav.partial", "recent/notes.txt", "live/c-1.wav", "mine/take-1.wav"])
    writeFileSync(path("data/audio", name), "x");
  const files = () => readdirSync(path("data/audio"), { recursive: true }).filter((name) => name.includes("."));
  const [before, pruning] = [files(), { before: "2026-02-01", at: AT }];

  const expected = { runs: 2, calls: 3, orphans: 1, kept: { baselines: 2, liveRuns: 1, disputedCalls: 1 } };
  expect(store.prune({ ...pruning, dryRun: true })).toMatchObject(expected);
  expect([files(), store.loadRun("old").calls[0].attempts[0].removal]).toEqual([before, undefined]);
  expect(store.prune(pruning)).toMatchObject(expected);
  expect(files().sort()).toEqual(before.filter((name) => !/^old|disputeda|partial/.test(name)).sort());
  expect(store.prune(pruning)).toMatchObject({ calls: 0, orphans: 0, bytes: 0 });

  const pruned = store.loadRun("old");
  const plain = { colour: false, width: 120 };
  for (const report of [renderSummary(pruned, plain), renderCall(pruned, "olda", plain), await toHtml(pruned)])
    expect(report).toContain("was pruned on 2026-03-01");
  expect(toJson(pruned, root).calls[0]).toMatchObject({ recording: null, pcap: null, audioRemoved: { at: AT } });
  expect(toJunit(pruned)).not.toContain("ATTACHMENT");
});

test("runs can be read by several at once, and are then not to be claimed", async () => {
  const store = open("from");
  await save(store, "r1");
  await exportArchive(path("from"), { runIds: ["r1"], audio: true, at: AT }, async (archive) => {
    await archiveOf(["r1"]);
    expect(store.prune({ before: AT, at: AT }).kept.liveRuns).toBe(1);
    expect(() => store.claim(["r1"])).toThrow("in use");
    await writeFile(path("b.tgz"), archive);
  });
  expect([store.isInUse("r1"), readdirSync(path("from/sidetone.db-locks"))]).toEqual([false, []]);
});

// Kills real runs at random moments, and checks what each leaves.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, watch } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished } from "vitest";
import { openStore } from "../adapters/store/sqlite-store.ts";
import { packageRoot } from "../app/package-root.ts";
import { usingStore } from "../app/stored-runs.ts";
import { call, result } from "../reports/views/results.testing.ts";
import { chatAgent } from "./chat-agent.testing.ts";
import { project } from "./sidetone.testing.ts";

export const PACK = {
  name: "shop",
  requirements: { helps: { expect: "The caller is helped", general: true, says: "done" } },
  scenarios: ["a", "b"].map((id) => ({ id, caller: { script: [`Topic ${id}`] } })),
};

/** How long after its cue a kill may come. Making a store takes about that long. */
const CREATION_MS = 60;
const CALL_MS = 25;

export function storedRuns(data) {
  return usingStore(data, (store) => store.listRuns(10).map(({ id }) => store.loadRun(id)));
}

/**
 * One run of `2 * repeat` calls, killed and resumed until it has finished or been killed `most` times.
 * The first kill comes while the store is being made. Gives what the run had stored at each kill.
 */
export async function killAndResume({ repeat, most, random }) {
  const dialled = new Set();
  let onRequest = () => {};
  const text = await chatAgent((_said, id) => {
    dialled.add(id);
    onRequest();
    return { text: "It is done." };
  });
  const { start, path, folder } = project({ "pack.yaml": PACK, "agent.yaml": { name: "shop", channels: { text } } });
  const args = ["run", "pack.yaml", "--agent", "agent.yaml", "--repeat", String(repeat), "--resume"];
  const finished = new Map();
  const moments = [];
  for (;;) {
    const { child, done } = start(args);
    const killWithin = (ms) => setTimeout(() => child.kill("SIGKILL"), random() * ms);
    const watcher = moments.length === 0 && watch(folder).once("change", () => killWithin(CREATION_MS));
    let requests = moments.length < most ? Math.ceil((random() * 12 * repeat) / most) : 0;
    onRequest = () => --requests === 0 && killWithin(CALL_MS);
    const { code, stderr } = await done;
    if (watcher) watcher.close();

    const [stored, ...others] = storedRuns(path(".sidetone"));
    const calls = stored?.calls ?? [];
    expect(others).toEqual([]);
    expectSound(path(".sidetone"));
    const whole = calls.filter(({ attempts }) => attempts.length > 0);
    for (const { attempts } of whole) {
      expect(attempts).toMatchObject([{ assessment: { verdict: "passed" }, log: { ending: { reason: "completed" } } }]);
      expect(attempts[0].hearing.turns.at(-1).text).toBe("It is done.");
    }
    for (const [, scenario, nth = 1] of stderr.matchAll(/\d passed (\w) on text(?: \(repeat (\d+)\))?\n/g)) {
      expect(whole.map(({ key }) => `${key.scenario} ${key.repeat}`)).toContain(`${scenario} ${nth}`);
    }
    // A finished call never changes, so it cannot have been dialled again: every dial is in the store.
    for (const [id, was] of finished) expect(calls.find((each) => each.id === id)).toEqual(was);
    for (const each of whole) finished.set(each.id, each);
    const known = calls.flatMap(({ id, attempts, interruptions = [] }) =>
      [...attempts.map(({ log }) => log), ...interruptions].map(({ attempt }) =>
        attempt > 1 ? `${id}-${attempt}` : id,
      ),
    );
    expect([...dialled].filter((id) => !known.includes(id))).toEqual([]);

    if (code !== null) {
      expect([code, stored.run.status, whole.length], stderr).toEqual([0, "finished", 2 * repeat]);
      return { moments, calls: whole.length, interrupted: known.length - whole.length };
    }
    moments.push(stored?.run.status ?? "unstarted");
  }
}

function expectSound(data) {
  const file = join(data, "sidetone.db");
  if (!existsSync(file)) return;
  const sqlite = new Sqlite(file);
  const faults = [sqlite.pragma("integrity_check", { simple: true }), sqlite.pragma("foreign_key_check")];
  sqlite.close();
  expect(faults).toEqual(["ok", []]);
}

const WRITER = `
  const [module, data, json] = process.argv.slice(1);
  const store = (await import(module)).openStore(data);
  const { run, attempt: { log, hearing, assessment } } = JSON.parse(json);
  const [caller, sent, heard] = [1, 2, 3].map((level) => new Int16Array(80_000).fill(level));
  store.claim([run.id]);
  store.startRun(run);
  for (const { id } of run.requested) {
    const record = { ...log, job: { ...log.job, id }, tracks: { sampleRate: 16_000, caller, sent, heard } };
    await store.addAttempt(run.id, record, hearing, assessment);
    console.log(id);
  }
  store.endRun(run.id, "finished", run.startedAt);`;

/** A process that does nothing but store calls with audio, and prints each one's id. */
export function audioWriter(data, id, calls) {
  const made = Array.from({ length: calls }, (_, index) => call({ id: `c${index}${id}` }));
  const { run } = result(made, { id, status: "running", endedAt: undefined });
  const module = join(packageRoot, "dist/adapters/store/sqlite-store.js");
  const json = JSON.stringify({ run, attempt: made[0].attempts[0] });
  const child = spawn(process.execPath, ["--input-type=module", "-e", WRITER, module, data, json]);
  onTestFinished(() => void child.kill("SIGKILL"));
  let printed = "";
  child.stdout.on("data", (text) => (printed += text));
  child.stderr.pipe(process.stderr);
  return { child, done: once(child, "close").then(([code]) => ({ code, ids: printed.split("\n").slice(0, -1) })) };
}

/** Gives the number of stray files that the kill left, and a prune then cleared. */
export async function killWhileWritingAudio(random) {
  const data = project().path("data");
  const { child, done } = audioWriter(data, "run", 200);
  child.stdout.once("data", () => setTimeout(() => child.kill("SIGKILL"), random() * 100));
  const { ids } = await done;

  const store = openStore(data);
  onTestFinished(() => store.close());
  const { orphans } = store.prune({ before: "2000", at: "2000" });
  const whole = store.loadRun("run").calls.filter(({ attempts }) => attempts.length > 0);
  expect(whole.map(({ id }) => id).slice(0, ids.length)).toEqual(ids);
  for (const { id } of whole) {
    const { caller, sent, heard } = (await store.loadRecord(id, 1)).tracks;
    expect([caller, sent, heard].map((track) => track[79_999])).toEqual([1, 2, 3]);
  }
  expect(readdirSync(join(data, "audio/run"))).toHaveLength(2 * whole.length);
  return orphans;
}

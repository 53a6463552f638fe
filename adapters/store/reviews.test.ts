// Reviews through export, restore and pruning, and into every report.
import { mkdtempSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { toJson } from "../../reports/files/json.ts";
import { renderCall, renderSummary } from "../../reports/terminal/index.ts";
import { call, result, tracks } from "../../reports/views/results.testing.ts";
import { exportArchive, restoreArchive } from "./archive.ts";
import { review } from "./reviews.testing.ts";
import { openStore } from "./sqlite-store.ts";

const AT = "2027-01-01T00:00:00.000Z";
const TERMINAL = { colour: false, width: 120, dataFlag: "" };
const failing = (id) => call({ id, on: "sip", outcomes: { "gives-status": "failed" } });

function scratch() {
  const dataDir = mkdtempSync(join(tmpdir(), "sidetone-reviews-"));
  const store = openStore(dataDir);
  onTestFinished(() => {
    store.close();
    rmSync(dataDir, { recursive: true, force: true });
  });
  async function keep(id, calls) {
    store.startRun(result(calls, { id }).run);
    for (const { log, hearing, assessment } of calls.flatMap(({ attempts }) => attempts))
      await store.addAttempt(id, { ...log, tracks: tracks() }, hearing, assessment);
  }
  async function sendTo(other) {
    const file = join(dataDir, "r.tgz");
    await exportArchive(dataDir, { runIds: ["r"], audio: false, at: AT }, (archive) => writeFile(file, archive));
    await restoreArchive(other.dataDir, file);
  }
  const reviews = () => store.loadRun("r").calls.flatMap(({ attempts }) => attempts[0].reviews ?? []);
  return { store, dataDir, keep, sendTo, reviews };
}

/** Run `r`, with an upheld dispute, an agreement, a flag, and a failure that nobody has reviewed. */
async function reviewedStore() {
  const made = scratch();
  await made.keep("r", [failing("wrong"), failing("right"), call({ id: "curt", on: "sip" }), failing("waiting")]);
  const check = { callId: "wrong", requirement: "gives-status" };
  const disputeId = review(made.store, { kind: "dispute", ...check, note: "It did\u001b[2J say so." });
  review(made.store, { kind: "uphold", disputeId, reviewer: "qa-2", note: "So it did." });
  review(made.store, { kind: "agree", callId: "right" });
  review(made.store, { kind: "flag", callId: "curt", turn: 2, note: "Curt." });
  return { ...made, disputeId };
}

test("reviews travel with their run, and those made on two machines merge", async () => {
  const [here, there] = [await reviewedStore(), scratch()];
  // So that the two stores number their rows differently.
  await there.keep("other", [call({ id: "unrelated", outcomes: { greets: "inconclusive" } })]);
  await here.sendTo(there);
  expect(there.reviews()).toEqual(here.reviews());
  expect(there.reviews()).toHaveLength(4);
  const queued = ({ store }) => store.reviews.queue({ runId: "r" }, { limit: 9, offset: 0 }).items;
  expect(queued(there)).toMatchObject([{ callId: "waiting" }]);

  review(here.store, { kind: "agree", callId: "waiting" });
  review(there.store, { kind: "reject", disputeId: here.disputeId, note: "Not at that turn." });
  await there.sendTo(here);
  await here.sendTo(there);
  expect(there.reviews()).toEqual(here.reviews());
  expect([here.reviews().length, here.reviews()[0].state, queued(there)]).toEqual([6, "rejected", []]);
});

test("a prune keeps every review, and the audio of disputed and flagged calls", async () => {
  const { store, reviews } = await reviewedStore();
  const before = reviews();
  expect(store.prune({ before: AT, at: AT })).toMatchObject({ calls: 2, kept: { disputedCalls: 2 } });
  const audible = store.loadRun("r").calls.filter(({ attempts }) => attempts[0].audio);
  expect([audible.map(({ id }) => id), reviews()]).toEqual([["wrong", "curt"], before]);
});

test("the terminal and JSON show reviews beside results that are unchanged", async () => {
  const { store, dataDir, disputeId } = await reviewedStore();
  const stored = store.loadRun("r");
  const summary = renderSummary(stored, TERMINAL);
  expect(summary).toContain("3 of 4 calls reviewed · 1 dispute upheld · 1 flag");
  expect(summary).toMatch(
    /qa-1 disputed gives-status \[dispute upheld\]\n +It did�\[2J say so.\n +sidetone runs show wrong/,
  );
  expect(renderCall(stored, "wrong", TERMINAL)).toMatch(/Checks.*dispute upheld.*qa-2 upheld the dispute.*So it did/s);
  expect(renderCall(stored, "curt", TERMINAL)).toContain("flagged by a reviewer");

  const { run, calls } = toJson(stored, dataDir);
  expect(run.counts).toMatchObject({ failed: 3, passed: 1 });
  expect(calls[0]).toMatchObject({
    verdict: "failed",
    dispute: null,
    checks: [{ dispute: null }, {}, { requirement: "gives-status", outcome: "failed", dispute: "upheld" }, {}],
    reviews: [
      { id: disputeId, kind: "dispute", state: "upheld", current: true },
      { kind: "uphold", disputeId, reviewer: "qa-2" },
    ],
  });
});

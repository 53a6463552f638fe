import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { openStore } from "../../adapters/store/sqlite-store.ts";
import { tracks } from "../../reports/views/results.testing.ts";
import { Digests } from "./digests/digests.ts";
import { createService } from "./service.ts";

/** A store in a throwaway folder. `keep` stores a result from results.testing.ts, with audio on the voice rungs. */
export function scratchStore(dataDir = mkdtempSync(join(tmpdir(), "sidetone-desk-"))) {
  const store = openStore(dataDir);
  onTestFinished(() => {
    store.close();
    rmSync(dataDir, { recursive: true, force: true });
  });
  async function keep({ run, calls, comparison }) {
    store.startRun(run);
    for (const { log, hearing, assessment } of calls.flatMap(({ attempts }) => attempts)) {
      const audio = log.job.channel.rung === "text" ? {} : { tracks: tracks() };
      await store.addAttempt(run.id, { ...log, ...audio }, hearing, assessment);
    }
    if (comparison) store.addComparison(comparison);
  }
  return { store, dataDir, digests: new Digests({ store, dataDir }), keep };
}

/** The service over such a store, with no socket. Paths are from /api/v1. */
export function scratchService(context = {}, access = undefined) {
  const scratch = scratchStore();
  const app = createService({ ...scratch, env: {}, now: () => new Date("2031-03-14T12:00:00Z"), ...context }, access);
  const request = (path, init) => app.request(`/api/v1${path}`, init);
  const answer = async (response) => ({ status: response.status, body: await response.json() });
  const headers = { "Content-Type": "application/json" };
  return {
    ...scratch,
    app,
    request,
    get: async (path) => answer(await request(path)),
    post: async (path, sent = {}) =>
      answer(await request(path, { method: "POST", headers, body: JSON.stringify(sent) })),
  };
}

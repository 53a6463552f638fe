// Makes digests and comparisons before anyone asks, so that a page's first request is as quick as the rest.
import { setImmediate, setTimeout } from "node:timers/promises";
import type { ServiceContext } from "../context.ts";
import { traceOf } from "../monitor.ts";
import { stampOf } from "./files.ts";
import { overviewFor, subjectsIn } from "./overview.ts";

const LOOK_EVERY_MS = 1000;

/** Follows the store, whichever process writes to it. It gives the way to stop. */
export function keepReady(context: Pick<ServiceContext, "store" | "digests" | "log" | "now">): () => Promise<void> {
  const { store, digests, log } = context;
  const stopping = new AbortController();
  const { signal } = stopping;
  // A run that cannot be read must not stop the service. Its own page says what is wrong.
  const warn = (error: unknown) => signal.aborted || log?.warn({ error: traceOf(error) }, "a run was not read");

  const readied = new Map<string, string>();
  async function look(): Promise<void> {
    for (const heads of subjectsIn(digests.heads())) {
      const [{ pack, agent }] = heads;
      const stamps = heads.map((head) => (head.status === "running" ? head.id : stampOf(head)));
      const [subject, state] = [JSON.stringify([pack, agent]), `${store.baselineOf(pack, agent)?.runId} ${stamps}`];
      if (readied.get(subject) === state) continue;
      readied.set(subject, state);
      for (const head of heads) if (!signal.aborted) await digests.outline(head).catch(warn);
      if (signal.aborted) return;
      await overviewFor(heads, context).catch(warn);
    }
  }

  async function follow(): Promise<void> {
    await setImmediate();
    await look().catch(warn);
    if (!signal.aborted) log?.info("every run has been read");
    while (await setTimeout(LOOK_EVERY_MS, true, { signal }).catch(() => false)) await look().catch(warn);
  }

  const followed = follow();
  return () => {
    stopping.abort();
    digests.chores.close();
    return followed;
  };
}

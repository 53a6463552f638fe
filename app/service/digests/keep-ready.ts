// Makes digests and comparisons before anyone asks, so that a page's first request is as quick as the rest.
import { setImmediate, setTimeout } from "node:timers/promises";
import type { ServiceContext } from "../context.ts";
import { traceOf } from "../monitor.ts";
import { packShelf } from "../pack-shelf.ts";
import { overviewFor, stateOf, subjectOf, subjectsIn } from "./overview.ts";

const LOOK_EVERY_MS = 1000;

/** Follows the store, whichever process writes to it. It gives the way to stop. */
export function keepReady(context: ServiceContext): () => Promise<void> {
  const { digests, log } = context;
  const stopping = new AbortController();
  const { signal } = stopping;
  // A run that cannot be read must not stop the service. Its own page says what is wrong.
  const warn = (error: unknown) => signal.aborted || log?.warn({ error: traceOf(error) }, "a run was not read");

  const readied = new Map<string, string>();
  async function look(): Promise<void> {
    let hasNews = false;
    for (const heads of subjectsIn(digests.heads())) {
      const [subject, state] = [subjectOf(heads[0]), stateOf(heads, context)];
      if (readied.get(subject) === state) continue;
      readied.set(subject, state);
      hasNews = true;
      for (const head of heads) if (!signal.aborted) await digests.outline(head).catch(warn);
      if (signal.aborted) return;
      await overviewFor(heads, context).catch(warn);
    }
    // For each scenario's last results.
    if (hasNews) for (const pack of packShelf(context)) if (!signal.aborted) await pack.whole();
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

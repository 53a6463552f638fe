// Reading a big run takes seconds, so what the desk shows of each is kept, and made again when the run has changed.
import type { RunDigest } from "../../../reports/views/run-digest.ts";
import type { RunOutline } from "../../../reports/views/run-outline.ts";
import type { StoredComparison } from "../../../rig/model/comparison.ts";
import { RigError } from "../../../rig/model/errors.ts";
import type { RunHead } from "../../../rig/ports/catalogue.ts";
import { ChoreQueue } from "./chore-queue.ts";
import type { Place } from "./chores.ts";
import { type Kept, keep, readKept, stampOf } from "./files.ts";

/** A run under way is read again only after this many times as long as the last reading took. */
const REST_FACTOR = 9;
/** A reading that takes less is too cheap to ration. */
const TRIFLING_MS = 30;

/** `stopped` is a run whose process died. */
export type Head = Omit<RunHead, "status"> & Pick<RunOutline, "status">;

export class Digests {
  readonly chores: ChoreQueue;
  readonly #place: Place;
  readonly #outlines = new Map<string, Kept<RunOutline>>();
  readonly #remembered = new Map<string, Kept<unknown>>();
  readonly #making = new Map<string, Promise<unknown>>();
  readonly #restsUntilMs = new Map<string, number>();

  constructor(place: Place) {
    this.#place = place;
    this.chores = new ChoreQueue(place);
  }

  heads(): Head[] {
    return this.#place.store.catalogue.runs().map((head) => this.#vetted(head));
  }

  head(runId: string): Head | undefined {
    const head = this.#place.store.catalogue.run(runId);
    return head && this.#vetted(head);
  }

  #vetted(head: RunHead): Head {
    const { store } = this.#place;
    if (head.status !== "running" || store.isInUse(head.id)) return head;
    // It may have ended, and been let go, since it was read.
    const now = store.catalogue.run(head.id) ?? head;
    return now.status === "running" ? { ...now, status: "stopped" } : now;
  }

  #isCurrent(head: Head): boolean {
    return this.#held(head.id)?.stamp === stampOf(head);
  }

  /** It changes whenever the run's digest does. */
  stampHeld(runId: string): string | undefined {
    return this.#held(runId)?.stamp;
  }

  #held(runId: string): Kept<RunOutline> | undefined {
    const kept = this.#outlines.get(runId) ?? readKept<RunOutline>(this.#place.dataDir, runId, "outline");
    if (kept) this.#outlines.set(runId, kept);
    return kept;
  }

  /** That of an ended run is current. That of a run under way may lag, and nobody waits for it to catch up. */
  async outline(head: Head): Promise<RunOutline> {
    if (head.status !== "running" || !this.#held(head.id)) {
      // A reading that had begun already may be of less than this head.
      if (!this.#isCurrent(head)) await this.#making.get(head.id)?.catch(() => {});
      if (!this.#isCurrent(head)) await this.#digest(head);
    } else if (!this.#isCurrent(head) && performance.now() >= (this.#restsUntilMs.get(head.id) ?? 0)) {
      // If it fails, so will the reading that somebody does wait for.
      const reading = this.#digest(head).catch(() => {});
      if (this.chores.isBrief(head.requested)) await reading;
    }
    return { ...(await this.#part(head, "outline", this.#held(head.id))), status: head.status };
  }

  /** Newest first, and of the runs that start together, the candidate first. */
  async outlines(heads: Head[]): Promise<RunOutline[]> {
    const outlines: RunOutline[] = [];
    for (const head of heads) outlines.push(await this.outline(head));
    const isBeside = ({ kind }: RunOutline) => Number(kind === "live-baseline");
    return outlines.sort((a, b) => Date.parse(b.startedAt) - Date.parse(a.startedAt) || isBeside(a) - isBeside(b));
  }

  /** The parts are all of one reading. */
  async read<Part extends keyof RunDigest>(head: Head, ...parts: Part[]): Promise<Pick<RunDigest, Part>> {
    await this.outline(head);
    const readAll = () => parts.map((part) => readKept(this.#place.dataDir, head.id, part));
    let kept = readAll();
    if (kept.some((each) => !each || each.stamp !== kept[0]?.stamp)) {
      await this.#digest(head);
      kept = readAll();
    }
    const entries = parts.map(async (part, index) => [part, await this.#part(head, part, kept[index])]);
    return Object.fromEntries(await Promise.all(entries));
  }

  async #part<T>({ id }: Head, part: string, kept: Kept<T> | undefined): Promise<T> {
    if (kept) return kept.value;
    throw new RigError({
      code: "store",
      message: `The ${part} of run ${id} was kept, and cannot be read back.`,
      hint: "If Sidetone has just been upgraded, restart the service.",
    });
  }

  #digest(head: Head): Promise<void> {
    return this.#once(head.id, async () => {
      const startMs = performance.now();
      await this.chores.do(head.requested, "digest", head.id, stampOf(head));
      this.#outlines.delete(head.id);
      const tookMs = performance.now() - startMs;
      this.#restsUntilMs.set(head.id, performance.now() + (tookMs > TRIFLING_MS ? tookMs * REST_FACTOR : 0));
    });
  }

  /** The stored comparison of the two, or else one that is computed, and has no id. */
  async comparison(baseline: Head, candidate: Head): Promise<StoredComparison> {
    const { store, dataDir } = this.#place;
    const amended = (await this.outlines([baseline, candidate])).flatMap(({ amendedAt }) => amendedAt ?? []);
    const stamp = stampOf(baseline, candidate);
    const stored = store.catalogue.comparisonOf(baseline.id, candidate.id, amended.sort().at(-1));
    if (stored) return stored;
    const kept = readKept<StoredComparison>(dataDir, candidate.id, "comparison");
    if (kept?.stamp === stamp) return kept.value;
    return this.#once(stamp, async () => {
      const calls = baseline.requested + candidate.requested;
      const value = { id: "", madeAt: "", ...(await this.chores.do(calls, "compare", baseline.id, candidate.id)) };
      keep(dataDir, candidate.id, "comparison", { stamp, value });
      return value;
    });
  }

  /** What was last made under `key`, if that was in this `state`. It is held only in memory. */
  async remembered<T>(key: string, state: string, make: () => T | Promise<T>): Promise<T> {
    const kept = this.#remembered.get(key);
    if (kept?.stamp === state) return kept.value as T;
    const value = await this.#once(`${key} ${state}`, async () => make());
    this.#remembered.set(key, { stamp: state, value });
    return value;
  }

  #once<T>(key: string, make: () => Promise<T>): Promise<T> {
    const making = this.#making.get(key) ?? make().finally(() => this.#making.delete(key));
    this.#making.set(key, making);
    return making as Promise<T>;
  }
}

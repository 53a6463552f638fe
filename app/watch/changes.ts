import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { type FSWatcher, watch } from "chokidar";
import { isStray, type Written } from "../fingerprint.ts";

/** An editor's save is several events, and an agent that reloads itself needs a moment to notice it. */
const SETTLE_MS = 1000;

/** The files that have changed since they were last asked for. */
export class Changes {
  readonly #written: Written;
  readonly #changed = new Set<string>();
  #watcher: FSWatcher | undefined;
  #paths: string[] = [];
  #lastAtMs = 0;
  #onChange: (path: string) => void = () => {};

  constructor(written: Written) {
    this.#written = written;
  }

  get paths(): string[] {
    return this.#paths;
  }

  /** Watches these in place of the earlier ones. */
  async watch(paths: string[]): Promise<void> {
    const old = this.#watcher;
    const ignored = (path: string) => !paths.includes(path) && this.#isInside(path) && isStray(path, this.#written);
    this.#paths = paths;
    this.#watcher = watch(paths, { ignoreInitial: true, ignored }).on("all", (event, path) => {
      if (event.endsWith("Dir")) return;
      this.#lastAtMs = performance.now();
      this.#changed.add(path);
      this.#onChange(path);
    });
    await once(this.#watcher, "ready");
    await old?.close();
  }

  /** There is one listener at a time. */
  onChange(listener: (path: string) => void): void {
    this.#onChange = listener;
  }

  forget(path: string): void {
    this.#changed.delete(path);
  }

  /** Waits for a change, and then until the files are at rest. It gives none once `signal` aborts. */
  async next(signal: AbortSignal): Promise<string[]> {
    while (!signal.aborted) {
      const restMs = this.#lastAtMs + SETTLE_MS - performance.now();
      if (this.#changed.size > 0 && restMs <= 0) break;
      await sleep(restMs > 0 ? restMs : SETTLE_MS, undefined, { signal }).catch(() => {});
    }
    const changed = signal.aborted ? [] : [...this.#changed];
    this.#changed.clear();
    return changed;
  }

  async close(): Promise<void> {
    await this.#watcher?.close();
  }

  /** The watcher also asks about the folders above a path. */
  #isInside(path: string): boolean {
    return this.#paths.some((watched) => path.startsWith(watched));
  }
}

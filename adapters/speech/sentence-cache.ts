import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { writeAtomically } from "./atomic-file.ts";
import { cacheError } from "./speech-error.ts";

export type Sentences = Pick<SentenceCache, "read" | "write">;

/** Raw samples on disk, a file for each key, shared by every process. */
export class SentenceCache {
  readonly #folder: string;
  readonly #isSecret: (text: string) => boolean;
  readonly #secrets = new Map<string, Int16Array>();

  constructor(folder: string, isSecret = (_text: string) => false) {
    this.#folder = folder;
    this.#isSecret = isSecret;
  }

  /** Where the sentences of this text are kept. Those of a secret never reach the disk. */
  of(text: string): Sentences {
    if (!this.#isSecret(text)) return this;
    return {
      read: async (key) => this.#secrets.get(key),
      write: async (key, samples) => void this.#secrets.set(key, samples),
    };
  }

  async read(key: string): Promise<Int16Array | undefined> {
    const bytes = await readFile(this.#path(key)).catch(() => undefined);
    // A power cut can leave an empty file.
    if (!bytes?.length || bytes.length % 2 !== 0) return undefined;
    return new Int16Array(new Uint8Array(bytes).buffer);
  }

  async write(key: string, samples: Int16Array): Promise<void> {
    await writeAtomically(this.#path(key), (draft) => writeFile(draft, samples, { mode: 0o600 })).catch((error) => {
      throw cacheError(this.#folder, error);
    });
  }

  #path(key: string): string {
    return join(this.#folder, `${createHash("sha256").update(key).digest("hex")}.pcm`);
  }
}

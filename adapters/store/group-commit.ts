interface Waiting {
  work(): void;
  resolve(): void;
  reject(error: unknown): void;
}

/**
 * Writes that are asked for in one turn of the event loop share a transaction, and so one wait for the disk.
 * Each resolves only once it is committed.
 */
export function committingTogether(write: (work: () => void) => void): (work: () => void) => Promise<void> {
  const waiting: Waiting[] = [];

  function commit(batch: Waiting[]): void {
    let began = false;
    try {
      write(() => {
        began = true;
        for (const { work } of batch) work();
      });
      for (const { resolve } of batch) resolve();
    } catch (error) {
      // One bad write must not take the others with it.
      if (began && batch.length > 1) for (const each of batch) commit([each]);
      else for (const { reject } of batch) reject(error);
    }
  }

  return (work) =>
    new Promise((resolve, reject) => {
      if (waiting.push({ work, resolve, reject }) === 1) setImmediate(() => commit(waiting.splice(0)));
    });
}

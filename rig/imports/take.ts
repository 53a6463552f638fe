// Chooses which calls an import takes. Only the files that it gets to are read.
import type { Holder, Offer, Refusal } from "../model/imported.ts";
import type { Random } from "../model/random.ts";
import type { RunResult } from "../model/run.ts";

export interface Imported {
  /** Absent when no call was new. */
  result?: RunResult;
  /** Calls that had been imported before. */
  known: number;
  refused: Refusal[];
  /** Files in the folders that are of no kind that can be imported. */
  passedOver: number;
}

interface Taker {
  /** Says whether the call was new, and is now stored. */
  take(offer: Offer): Promise<boolean>;
  refuse(name: string, error: unknown): void;
  signal: AbortSignal;
}

/** Every call in order or, with a `sample`, that many new ones at random, spread evenly over the files. */
export async function takeCalls(
  holders: Holder[],
  { take, refuse, signal }: Taker,
  sample?: { size: number; random: Random },
): Promise<void> {
  const ordered = <Item>(items: Item[]) =>
    items
      .map((item) => ({ item, place: sample?.random() ?? 0 }))
      .sort((a, b) => a.place - b.place)
      .map(({ item }) => item);
  let wanted = sample?.size ?? Number.POSITIVE_INFINITY;
  let waiting = ordered(holders).map((holder) => ({ holder, tried: new Set<number>() }));
  while (waiting.length > 0) {
    const round = waiting;
    waiting = [];
    for (const [index, { holder, tried }] of round.entries()) {
      if (wanted === 0 || signal.aborted) return;
      const offers = await holder.offers().catch((error) => void refuse(holder.name, error));
      let share = Math.ceil(wanted / (round.length - index));
      for (const [at, offer] of ordered([...(offers ?? []).entries()])) {
        if (tried.has(at) || signal.aborted) continue;
        if (share === 0) {
          waiting.push({ holder, tried });
          break;
        }
        tried.add(at);
        if (await take(offer)) [share, wanted] = [share - 1, wanted - 1];
      }
    }
  }
}

import { distance } from "fastest-levenshtein";

/** A stretch of text that holds a secret: the `whole` of it, or a part or a near miss. */
export interface Find {
  start: number;
  end: number;
  whole: boolean;
}

/** A short code gives itself away in three characters. A card number shares three with many an innocent number. */
const sharedRun = (key: string) => (key.length > 8 ? 4 : 3);

/** Whether digits or spelled letters are the key, a piece of it, or the key with up to half misheard. */
export function resembles(said: string, key: string): boolean {
  if (said.includes(key) || (said.length >= 2 && key.includes(said))) return true;
  const length = sharedRun(key);
  for (let at = 0; at + length <= key.length; at++) if (said.includes(key.slice(at, at + length))) return true;
  const slips = Math.floor(key.length / 2);
  return said.length >= 3 && Math.abs(said.length - key.length) <= slips && distance(said, key) <= slips;
}

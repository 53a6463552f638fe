import type { KeyQuirk } from "../model/injection.ts";

const KEY_MS = 120;
const LONG_KEY_MS = 1700;
/** The shortest key that a receiver must accept (ITU-T Q.24). */
const SHORT_KEY_MS = 40;
const KEY_GAP_MS = 120;

export interface KeyPress {
  key: string;
  atMs: number;
  lengthMs: number;
  quirk?: KeyQuirk;
}

/** When each key goes down. Only the first is held long, and only those after it can share its timestamp. */
export function keyPresses(keys: string, fromMs: number, quirk?: KeyQuirk): KeyPress[] {
  let nextMs = fromMs;
  return [...keys].map((key, index) => {
    const isPlain = quirk === (index === 0 ? "shared-timestamp" : "long-press");
    const lengthMs = quirk === "long-press" && !isPlain ? LONG_KEY_MS : quirk === "short-press" ? SHORT_KEY_MS : KEY_MS;
    const press = { key, atMs: nextMs, lengthMs, quirk: isPlain ? undefined : quirk };
    nextMs += lengthMs + KEY_GAP_MS;
    return press;
  });
}

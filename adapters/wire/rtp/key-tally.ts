import type { KeyWay } from "../sdp/settings.ts";

/** A tone is noticed as a key goes down, and INFO is sent when it comes up, which can be seconds later. */
const SAME_PRESS_MS = 3000;
const REMEMBERED_PRESSES = 64;

/** Counts a press once, though a gateway may pass it on as an event, as INFO and as a tone. */
export class KeyTally {
  #recent: { key: string; atMs: number; ways: Set<KeyWay> }[] = [];

  isNew(key: string, way: KeyWay, atMs: number): boolean {
    this.#recent = this.#recent.filter((press) => atMs - press.atMs <= SAME_PRESS_MS).slice(-REMEMBERED_PRESSES);
    const same = this.#recent.find((press) => press.key === key && !press.ways.has(way));
    if (same) same.ways.add(way);
    else this.#recent.push({ key, atMs, ways: new Set([way]) });
    return !same;
  }
}

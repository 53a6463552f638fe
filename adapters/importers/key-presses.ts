import { type Clip, cut, lengthMs } from "../../rig/audio/clip.ts";
import type { KeyPress } from "../../rig/model/imported.ts";
import { ToneDetector } from "../wire/codecs/tones.ts";
import { KeyTally } from "../wire/rtp/key-tally.ts";
import type { KeyWay } from "../wire/sdp/settings.ts";

const STEP_MS = 20;
/** How long a tone has sounded when it is noticed. */
const NOTICED_MS = 40;
/** Taken for a press whose end is not shown. */
export const USUAL_PRESS_MS = 100;

export type Press = KeyPress & { way: KeyWay };

export function tonesIn(track: Clip): Press[] {
  const detector = new ToneDetector(track.sampleRate);
  const presses: Press[] = [];
  for (let atMs = 0; atMs < lengthMs(track); atMs += STEP_MS) {
    const startMs = Math.max(0, atMs + STEP_MS - NOTICED_MS);
    for (const key of detector.push(cut(track, { startMs: atMs, endMs: atMs + STEP_MS }).samples)) {
      presses.push({ key, startMs, endMs: startMs + USUAL_PRESS_MS, way: "tones" });
    }
  }
  return presses;
}

/** In order, and each once, however many ways it came. */
export function keyPresses(presses: Press[]): KeyPress[] {
  const tally = new KeyTally();
  return presses
    .toSorted((a, b) => a.startMs - b.startMs)
    .flatMap(({ way, ...press }) => (tally.isNew(press.key, way, press.startMs) ? press : []));
}

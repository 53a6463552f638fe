import { type Clip, samplesIn } from "../audio/clip.ts";
import type { Span } from "../model/call.ts";
import { quantile } from "../model/statistics.ts";
import { bandEnvelopes, centred, HOP, norm, STOI_RATE } from "./stoi.ts";

const HOP_MS = (1000 * HOP) / STOI_RATE;
/** A jitter buffer moves speech by this much in a pause, so each block is placed by itself. */
const BLOCK = samplesIn(160, STOI_RATE);
const MAX_SHIFT = samplesIn(60, STOI_RATE);
/** Below this a block's waveform is too changed, or too quiet, to place it. */
const SAME_WAVEFORM = 0.6;
const LOUD_BLOCK_RMS = 300;

export interface Match {
  atMs: number;
  /** 1 for the same sound at any level, and near 0 for unrelated sound. */
  likeness: number;
}

/** Square roots, so that quiet sounds count beside loud ones. */
const shapeOf = ({ samples }: Clip) => bandEnvelopes(samples).map((band) => band.map(Math.sqrt));

/** Finds known speech in a track by its spectrum over time, which outlasts any codec. All is at `STOI_RATE`. */
export class Search {
  readonly #samples: Int16Array;
  readonly #shape: Float64Array[];

  constructor(track: Clip) {
    this.#samples = track.samples;
    this.#shape = shapeOf(track);
  }

  /** The best start within the span, which may begin before the track does. */
  find(known: Clip, { startMs, endMs }: Span): Match {
    const template = shapeOf(known).map(centred);
    const size = Math.hypot(...template.map(norm));
    let best = { atMs: startMs, likeness: 0 };
    for (let hop = Math.round(startMs / HOP_MS); hop * HOP_MS <= endMs; hop++) {
      const likeness = this.#likeness(template, hop) / size;
      if (likeness > best.likeness) best = { atMs: hop * HOP_MS, likeness };
    }
    return best;
  }

  /** What arrived of the speech found at `atMs`, sample for sample, and where most of it lay. */
  align({ samples: known }: Clip, atMs: number, notBeforeMs: number): { samples: Int16Array; atMs: number } {
    const near = samplesIn(atMs, STOI_RATE);
    const first = samplesIn(notBeforeMs, STOI_RATE);
    const starts = Array.from({ length: Math.ceil(known.length / BLOCK) }, (_, block) =>
      this.#place(known.subarray(block * BLOCK, (block + 1) * BLOCK), near + block * BLOCK),
    ).map((position, block) => (position === undefined ? undefined : position - block * BLOCK));
    const placed = starts.filter((start) => start !== undefined);
    const samples = new Int16Array(known.length);
    let start = placed[0] ?? near;
    for (let at = 0; at < known.length; at++) {
      start = starts[Math.floor(at / BLOCK)] ?? start;
      if (start + at >= first) samples[at] = this.#samples[start + at] ?? 0;
    }
    return { samples, atMs: ((quantile(placed, 0.5) ?? near) * 1000) / STOI_RATE };
  }

  #likeness(template: Float64Array[], hop: number): number {
    let [product, variation] = [0, 0];
    for (const [band, wanted] of template.entries()) {
      const heard = this.#shape[band] ?? wanted;
      let [sum, squares] = [0, 0];
      for (let at = Math.max(0, -hop), end = Math.min(wanted.length, heard.length - hop); at < end; at++) {
        const value = heard[hop + at] ?? 0;
        product += value * (wanted[at] ?? 0);
        sum += value;
        squares += value * value;
      }
      variation += squares - (sum * sum) / wanted.length;
    }
    return variation > 1 ? product / Math.sqrt(variation) : 0;
  }

  #place(block: Int16Array, near: number): number | undefined {
    const track = this.#samples;
    const size = norm(Float64Array.from(block));
    if (size < LOUD_BLOCK_RMS * Math.sqrt(BLOCK)) return undefined;
    let best: { position?: number; likeness: number } = { likeness: SAME_WAVEFORM };
    const last = Math.min(near + MAX_SHIFT, track.length - block.length);
    for (let position = Math.max(0, near - MAX_SHIFT); position <= last; position++) {
      let [product, squares] = [0, 0];
      for (let at = 0; at < block.length; at++) {
        const value = track[position + at] ?? 0;
        product += value * (block[at] ?? 0);
        squares += value * value;
      }
      // A hybrid can turn the wave upside down.
      const likeness = Math.abs(product) / (size * Math.sqrt(squares) || 1);
      if (likeness > best.likeness) best = { position, likeness };
    }
    return best.position;
  }
}

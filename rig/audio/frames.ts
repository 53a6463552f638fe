const SLAB_SAMPLES = 8192;
const SILENCE = new Int16Array(SLAB_SAMPLES);

let slab = new ArrayBuffer(0);
let used = SLAB_SAMPLES;

/**
 * Silent samples for a frame or two, cut from a shared slab, since a buffer of their own costs more than all the work
 * on a frame. One that is kept holds its whole slab.
 */
export function newFrame(sampleCount: number): Int16Array {
  if (sampleCount > SLAB_SAMPLES / 4) return new Int16Array(sampleCount);
  if (used + sampleCount >= SLAB_SAMPLES) {
    slab = new ArrayBuffer(2 * SLAB_SAMPLES);
    used = 0;
  }
  used += sampleCount;
  return new Int16Array(slab, 2 * (used - sampleCount), sampleCount);
}

export function joinFrames(first: Int16Array, second: Int16Array): Int16Array {
  if (first.length === 0) return second;
  const joined = newFrame(first.length + second.length);
  joined.set(first);
  joined.set(second, first.length);
  return joined;
}

let silent = SILENCE;

/** Shared by every call, and so never to be written to. */
export function silentFrame(sampleCount: number): Int16Array {
  if (sampleCount > SLAB_SAMPLES) return new Int16Array(sampleCount);
  if (silent.length !== sampleCount) silent = SILENCE.subarray(0, sampleCount);
  return silent;
}

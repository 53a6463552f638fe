// Short-time objective intelligibility, after Taal, Hendriks, Heusdens and Jensen (2011).
import FFT from "fft.js";

/** The measure is defined at this rate. */
export const STOI_RATE = 10_000;
export const HOP = 128;
export const BANDS = 15;
const FRAME = 2 * HOP;
const FFT_SIZE = 512;
const LOWEST_CENTRE_HZ = 150;
const SEGMENT_FRAMES = 30;
const SPEECH_RANGE_DB = 40;
const CLIP_RATIO = 1 + 10 ** (15 / 20);

const fft = new FFT(FFT_SIZE);
const WINDOW = Float64Array.from({ length: FRAME }, (_, at) => Math.sin((Math.PI * (at + 1)) / (FRAME + 1)) ** 2);
const BAND_EDGES = Array.from({ length: BANDS + 1 }, (_, band) =>
  Math.round((LOWEST_CENTRE_HZ * 2 ** ((2 * band - 1) / 6) * FFT_SIZE) / STOI_RATE),
);

function framesOf(samples: ArrayLike<number>): Float64Array[] {
  return Array.from({ length: Math.max(0, Math.ceil((samples.length - FRAME) / HOP)) }, (_, index) =>
    WINDOW.map((weight, at) => weight * (samples[index * HOP + at] ?? 0)),
  );
}

/** For each third-octave band, its amplitude at every hop. */
export function bandEnvelopes(samples: ArrayLike<number>): Float64Array[] {
  const frames = framesOf(samples);
  const bands = Array.from({ length: BANDS }, () => new Float64Array(frames.length));
  const [padded, spectrum] = [new Float64Array(FFT_SIZE), new Float64Array(2 * FFT_SIZE)];
  for (const [index, frame] of frames.entries()) {
    padded.set(frame);
    fft.realTransform(spectrum, padded);
    for (const [band, envelope] of bands.entries()) {
      envelope[index] = norm(spectrum.subarray(2 * (BAND_EDGES[band] ?? 0), 2 * (BAND_EDGES[band + 1] ?? 0)));
    }
  }
  return bands;
}

/** From 0 to 1, for two signals at `STOI_RATE` that are aligned. Undefined with less than 0.4 s of speech. */
export function stoi(clean: ArrayLike<number>, received: ArrayLike<number>): number | undefined {
  const cleanFrames = framesOf(clean);
  const floor = Math.max(...cleanFrames.map(norm)) * 10 ** (-SPEECH_RANGE_DB / 20);
  const isSpeech = cleanFrames.map((frame) => norm(frame) > floor);
  const speechOf = (frames: Float64Array[]) => bandEnvelopes(overlapped(frames.filter((_, index) => isSpeech[index])));
  const heard = speechOf(framesOf(received));
  const scores = speechOf(cleanFrames).flatMap((envelope, band) =>
    Array.from({ length: envelope.length - SEGMENT_FRAMES + 1 }, (_, from) => {
      const [x, y] = [envelope, heard[band] ?? envelope].map((each) => each.subarray(from, from + SEGMENT_FRAMES));
      return x && y ? segmentScore(x, y) : 0;
    }),
  );
  return scores.length > 0 ? scores.reduce((sum, score) => sum + score, 0) / scores.length : undefined;
}

function overlapped(frames: Float64Array[]): Float64Array {
  const joined = new Float64Array((frames.length + 1) * HOP);
  for (const [index, frame] of frames.entries()) {
    for (let at = 0; at < FRAME; at++) joined[index * HOP + at] = (joined[index * HOP + at] ?? 0) + (frame[at] ?? 0);
  }
  return joined;
}

function segmentScore(clean: Float64Array, heard: Float64Array): number {
  const gain = norm(clean) / (norm(heard) || 1);
  const [x, y] = [
    centred(clean),
    centred(heard.map((value, at) => Math.min(value * gain, (clean[at] ?? 0) * CLIP_RATIO))),
  ];
  return x.reduce((sum, value, at) => sum + value * (y[at] ?? 0), 0) / (norm(x) * norm(y) || 1);
}

export function centred(values: Float64Array): Float64Array {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  return values.map((value) => value - mean);
}

export function norm(values: Float64Array): number {
  let sum = 0;
  for (const value of values) sum += value * value;
  return Math.sqrt(sum);
}

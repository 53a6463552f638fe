import { Application, createDecoder, createEncoder, isOpusError, type OpusDecoderHandle, Signal } from "libopus-wasm";
import { samplesIn } from "../../../rig/audio/clip.ts";
import { energyBetween } from "../../../rig/audio/level.ts";
import { type Decoder, FRAME_MS } from "../../../rig/ports/wire.ts";

export const OPUS_SAMPLE_RATE = 16_000;
/** RFC 7587 §4.1: the RTP clock is the same whatever the audio's rate. */
export const OPUS_CLOCK_RATE = 48_000;
/** From an encoder's input to a decoder's output. */
export const OPUS_DELAY_MS = 6.5;

const FORMAT = { sampleRate: OPUS_SAMPLE_RATE, channels: 1 } as const;
const FRAME_SAMPLES = samplesIn(FRAME_MS, OPUS_SAMPLE_RATE);
/** Opus conceals in multiples of this. */
const STEP_SAMPLES = samplesIn(2.5, OPUS_SAMPLE_RATE);
const SETTLED_SAMPLES = samplesIn(500, OPUS_SAMPLE_RATE);

export interface OpusEncoder {
  encode(frame: Int16Array): Uint8Array;
  free(): void;
}

/** It takes 10, 20, 40 or 60 ms at a time. */
export async function opusEncoder(): Promise<OpusEncoder> {
  const handle = await createEncoder({
    ...FORMAT,
    application: Application.Voip,
    signal: Signal.Voice,
    bitrate: 32_000,
    complexity: 5,
    frameSize: FRAME_SAMPLES,
  });
  let silentSamples = 0;
  let last: { sampleCount: number; packet: Uint8Array } | undefined;
  return {
    encode(frame) {
      silentSamples = energyBetween(frame, 0, frame.length) === 0 ? silentSamples + frame.length : 0;
      // Silence costs nearly as much to encode as speech, and once both ends have settled its packets are all alike.
      if (silentSamples <= SETTLED_SAMPLES || last?.sampleCount !== frame.length) {
        last = { sampleCount: frame.length, packet: handle.encode(frame, { frameSize: frame.length }) };
      }
      return last.packet;
    },
    free: () => handle.free(),
  };
}

// A jitter buffer still drains after its call has ended, so a decoder lives for as long as a packet refers to it.
const unreferenced = new FinalizationRegistry<OpusDecoderHandle>((handle) => handle.free());

export interface OpusDecoder extends Decoder {
  /** Frees it sooner, where no packet can refer to it. */
  free(): void;
}

export async function opusDecoder(): Promise<OpusDecoder> {
  const handle = await createDecoder(FORMAT);
  const decoder: OpusDecoder = {
    clockRate: OPUS_CLOCK_RATE,
    delayMs: OPUS_DELAY_MS,
    decode: (payload) => decode(handle, payload),
    conceal: (sampleCount) => conceal(handle, sampleCount),
    free: () => handle.free(),
  };
  unreferenced.register(decoder, handle);
  return decoder;
}

function decode(handle: OpusDecoderHandle, payload: Uint8Array): Int16Array {
  try {
    if (payload.length > 0) return handle.decode(payload);
  } catch (error) {
    if (!isOpusError(error)) throw error;
  }
  return new Int16Array(0);
}

function conceal(handle: OpusDecoderHandle, sampleCount: number): Int16Array {
  const samples = new Int16Array(sampleCount);
  for (let at = 0; at < sampleCount; at += FRAME_SAMPLES) {
    const wanted = Math.min(FRAME_SAMPLES, sampleCount - at);
    samples.set(handle.decodePacketLoss(Math.ceil(wanted / STEP_SAMPLES) * STEP_SAMPLES).subarray(0, wanted), at);
  }
  return samples;
}

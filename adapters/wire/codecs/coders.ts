import { loadLibopus } from "libopus-wasm";
import type { Codec } from "../../../rig/model/telephony.ts";
import type { Decoder } from "../../../rig/ports/wire.ts";
import { encodeAlaw, encodeMulaw, g711Decoder } from "./g711.ts";
import { G722_DELAY_MS, g722Decoder, g722Encoder } from "./g722.ts";
import { OPUS_DELAY_MS, opusDecoder, opusEncoder } from "./opus.ts";

/** From an encoder's input to a decoder's output. */
export const CODEC_DELAYS_MS: Record<Codec, number> = { PCMU: 0, PCMA: 0, G722: G722_DELAY_MS, opus: OPUS_DELAY_MS };

// Now, so that the first call does not hold up the frames of others.
await loadLibopus();

export interface Encoders extends Record<Codec, (samples: Int16Array) => Uint8Array> {
  free(): void;
}

export interface Decoders extends Record<Codec, Decoder> {
  free(): void;
}

/** Every codec for one stream. They are made beforehand, since an offer can change the codec at any moment. */
export async function newEncoders(): Promise<Encoders> {
  const { encode, free } = await opusEncoder();
  return { PCMU: encodeMulaw, PCMA: encodeAlaw, G722: g722Encoder(), opus: encode, free };
}

export async function newDecoders(): Promise<Decoders> {
  const opus = await opusDecoder();
  return { PCMU: g711Decoder("mulaw"), PCMA: g711Decoder("alaw"), G722: g722Decoder(), opus, free: opus.free };
}

import { samplesIn } from "../../../rig/audio/clip.ts";
import type { Decoder } from "../../../rig/ports/wire.ts";

const FADE_MS = 60;

/** Conceals a loss by repeating the last packet, fading to silence. */
export function concealing(decode: Decoder["decode"], sampleRate: number): Pick<Decoder, "decode" | "conceal"> {
  const fadeSamples = samplesIn(FADE_MS, sampleRate);
  let last: Int16Array = new Int16Array(0);
  let concealed = 0;
  return {
    decode(payload) {
      const samples = decode(payload);
      if (samples.length > 0) {
        last = samples;
        concealed = 0;
      }
      return samples;
    },
    conceal(sampleCount) {
      const samples = new Int16Array(sampleCount);
      for (let at = 0; at < sampleCount && concealed < fadeSamples; at++, concealed++) {
        samples[at] = (last[concealed % last.length] ?? 0) * (1 - concealed / fadeSamples);
      }
      return samples;
    },
  };
}

import { joinSamples } from "../../../rig/audio/clip.ts";
import { FRAME_MS } from "../../../rig/ports/wire.ts";
import { decodeMulaw, encodeMulaw } from "../../wire/codecs/g711.ts";
import { rateChange, rateChangeMs, type Stage } from "../../wire/codecs/rate-change.ts";
import { bytesOf, SampleReader } from "../pcm/samples.ts";

/** The agent's own configuration chooses its formats, and the rig's rate is fixed before it learns of them. */
export interface Format {
  mulaw: boolean;
  sampleRate: number;
}

export function formatNamed(name = "pcm_16000"): Format | undefined {
  const [, coding, rate] = /^(pcm|ulaw)_(8000|16000|22050|24000|44100|48000)$/.exec(name) ?? [];
  return coding ? { mulaw: coding === "ulaw", sampleRate: Number(rate) } : undefined;
}

export function encoderOf({ mulaw, sampleRate }: Format, fromRate: number) {
  const change = inFrames(fromRate, sampleRate);
  const encode = (samples: Int16Array) => (mulaw ? Buffer.from(encodeMulaw(samples)) : bytesOf(samples));
  return {
    delayMs: rateChangeMs(fromRate, sampleRate),
    encode: (frame: Int16Array) => encode(change(frame)).toString("base64"),
  };
}

export function decoderOf({ mulaw, sampleRate }: Format, toRate: number): (base64: string) => Int16Array {
  const change = inFrames(sampleRate, toRate);
  const reader = new SampleReader();
  return (base64) => {
    const bytes = Buffer.from(base64, "base64");
    return change(mulaw ? decodeMulaw(bytes) : reader.read(bytes));
  };
}

/** Only whole frames are a whole number of samples at both rates. Any other piece would click at its ends. */
function inFrames(fromRate: number, toRate: number): Stage {
  if (fromRate === toRate) return (samples) => samples;
  const change = rateChange(fromRate, toRate);
  const frameLength = (fromRate * FRAME_MS) / 1000;
  let rest: Int16Array = new Int16Array();
  return (piece) => {
    const samples = joinSamples([rest, piece]);
    const length = samples.length - (samples.length % frameLength);
    rest = samples.subarray(length);
    const changed = new Int16Array((length * toRate) / fromRate);
    changed.set(change(samples.subarray(0, length)).subarray(0, changed.length));
    return changed;
  };
}

import fc from "fast-check";
import { expect, test } from "vitest";
import { joinSamples, silence } from "../../../rig/audio/clip.ts";
import { keyTone, ToneDetector } from "./tones.ts";

test("a dropout of 20 ms leaves one press, and a pause of 40 ms makes two, wherever they fall", () => {
  const count = (key, rate, leadMs) => {
    const keysWith = (gapMs) => {
      const [lead, gap] = [leadMs, gapMs].map((ms) => silence(ms, rate).samples);
      return new ToneDetector(rate).push(joinSamples([lead, keyTone(key, 60, rate), gap, keyTone(key, 60, rate)]));
    };
    expect([keysWith(20), keysWith(40)]).toEqual([[key], [key, key]]);
  };
  const leadMs = fc.nat(40).map((eighths) => eighths / 8);
  fc.assert(fc.property(fc.constantFrom(..."0123456789*#ABCD"), fc.constantFrom(8000, 16_000), leadMs, count), {
    seed: 24,
  });
});

import { describe, expect, test } from "vitest";
import { decodeAlaw, decodeMulaw, encodeAlaw, encodeMulaw, g711Decoder } from "./g711.ts";

const EVERY_SAMPLE = new Int16Array(65_536).map((_, index) => index - 32_768);
const EVERY_CODE = new Uint8Array(256).map((_, index) => index);

describe.each([
  { law: "mulaw", encode: encodeMulaw, decode: decodeMulaw, silence: 0xff, peak: 32_124 },
  { law: "alaw", encode: encodeAlaw, decode: decodeAlaw, silence: 0xd5, peak: 32_256 },
])("$law", ({ law, encode, decode, silence, peak }) => {
  test("silence and full scale have their standard values", () => {
    expect([...encode(Int16Array.of(0))]).toEqual([silence]);
    expect([...decode(encode(Int16Array.of(32_767, -32_768)))]).toEqual([peak, -peak]);
  });

  test("every sample comes back within half a step, and in order", () => {
    const back = decode(encode(EVERY_SAMPLE));
    expect(EVERY_SAMPLE.filter((sample, at) => Math.abs(back[at] - sample) > Math.abs(sample) / 32 + 8)).toHaveLength(
      0,
    );
    expect(back.filter((sample, at) => sample < back[at - 1])).toHaveLength(0);
  });

  test("coding again changes nothing", () => {
    expect(decode(encode(decode(EVERY_CODE)))).toEqual(decode(EVERY_CODE));
  });

  test("a loss is filled with the last packet, which fades out in 60 ms", () => {
    const decoder = g711Decoder(law);
    expect(decoder.conceal(160)).toEqual(new Int16Array(160));
    const [level] = decoder.decode(encode(new Int16Array(160).fill(8000)));
    const starts = [1, 2, 3, 4].map(() => decoder.conceal(160)[0] / level);
    expect(starts.map((share) => share.toFixed(2))).toEqual(["1.00", "0.67", "0.33", "0.00"]);
  });
});

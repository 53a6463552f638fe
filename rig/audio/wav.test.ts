import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeWav } from "./wav.ts";

const ENCODINGS = {
  "8-bit": [1, 1, (bytes, sample, at) => bytes.writeUInt8(sample / 256 + 128, at)],
  "16-bit": [1, 2, (bytes, sample, at) => bytes.writeInt16LE(sample, at)],
  "24-bit": [1, 3, (bytes, sample, at) => bytes.writeIntLE(sample * 256, at, 3)],
  "32-bit": [1, 4, (bytes, sample, at) => bytes.writeInt32LE(sample * 65_536, at)],
  float: [3, 4, (bytes, sample, at) => bytes.writeFloatLE(sample / 32_768, at)],
  double: [3, 8, (bytes, sample, at) => bytes.writeDoubleLE(sample / 32_768, at)],
};

/** An extensible header, which ffmpeg writes for anything over 16 bits, keeps the real tag in a GUID. */
function wavOf([tag, width, write], channels, samples, extensible) {
  const format = Buffer.alloc(extensible ? 40 : 16);
  format.writeUInt16LE(extensible ? 0xfffe : tag, 0);
  format.writeUInt16LE(channels, 2);
  format.writeUInt32LE(44_100, 4);
  format.writeUInt32LE(44_100 * channels * width, 8);
  format.writeUInt16LE(channels * width, 12);
  format.writeUInt16LE(8 * width, 14);
  if (extensible) {
    format.set([22, 0, 8 * width], 16);
    format.write(`0${tag}00000000001000800000aa00389b71`, 24, "hex");
  }
  const data = Buffer.alloc(samples.length * width);
  for (const [index, sample] of samples.entries()) write(data, sample, index * width);
  const chunk = (name, ...parts) => {
    const [head, body] = [Buffer.from(`${name}size`), Buffer.concat(parts)];
    head.writeUInt32LE(body.length, 4);
    return Buffer.concat([head, body, Buffer.alloc(body.length % 2)]);
  };
  return chunk("RIFF", Buffer.from("WAVE"), chunk("fmt ", format), chunk("data", data));
}

test.each(Object.keys(ENCODINGS))("a %s file gives the same samples as any other", (name) => {
  const sample = fc.integer({ min: -128, max: 127 }).map((byte) => byte * 256);
  const frames = fc.array(fc.tuple(sample, sample), { minLength: 1 });
  fc.assert(
    fc.property(frames, fc.boolean(), (pairs, extensible) => {
      expect(decodeWav(wavOf(ENCODINGS[name], 2, pairs.flat(), extensible))).toEqual(
        [0, 1].map((side) => ({ sampleRate: 44_100, samples: Int16Array.from(pairs, (pair) => pair[side]) })),
      );
    }),
    { seed: 1, numRuns: 30 },
  );
});

test("a float beyond full scale is held at it", () => {
  const [{ samples }] = decodeWav(wavOf(ENCODINGS.float, 1, [90_000, -90_000], true));

  expect([...samples]).toEqual([32_767, -32_768]);
});

test("a compressed file is refused, not played as noise", () => {
  expect(() => decodeWav(wavOf([2, ...ENCODINGS["8-bit"].slice(1)], 1, [0, 0], true))).toThrow(/encoding/);
});

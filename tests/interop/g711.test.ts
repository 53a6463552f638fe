import { execFileSync } from "node:child_process";
import { beforeAll, describe, expect, test } from "vitest";
import { decodeAlaw, decodeMulaw, encodeAlaw, encodeMulaw } from "../../adapters/wire/codecs/g711.ts";
import { installPeers } from "./peers.testing.ts";

beforeAll(() => installPeers(["ffmpeg"]));

function ffmpeg(from, to, input) {
  const args = ["-v", "error", "-f", from, "-ar", "8000", "-ac", "1", "-i", "-", "-f", to, "-"];
  return Uint8Array.from(execFileSync("ffmpeg", args, { input }));
}

describe.each([
  ["mulaw", encodeMulaw, decodeMulaw],
  ["alaw", encodeAlaw, decodeAlaw],
])("%s", (law, encode, decode) => {
  const codes = new Uint8Array(256).map((_, code) => code);

  test("every code decodes as it does in ffmpeg", () => {
    expect(decode(codes)).toEqual(new Int16Array(ffmpeg(law, "s16le", codes).buffer));
  });

  // ffmpeg takes the nearest level, where G.711 has fixed thresholds. They differ at the edges of segments.
  test("every sample encodes to ffmpeg's level or the next one, and nearly all to the same", () => {
    const samples = new Int16Array(65_536).map((_, index) => index - 32_768);
    const ranks = new Map([...new Set(decode(codes).sort())].map((level, rank) => [level, rank]));
    const theirs = decode(ffmpeg("s16le", law, samples));
    const apart = [...decode(encode(samples))].map((level, at) => Math.abs(ranks.get(level) - ranks.get(theirs[at])));
    expect(new Set(apart)).toEqual(new Set([0, 1]));
    expect(apart.filter(Boolean).length / samples.length).toBeLessThan(0.02);
  });
});

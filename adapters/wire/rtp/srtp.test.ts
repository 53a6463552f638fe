import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { writeRtp } from "./packet.ts";
import { Srtp, SUITES } from "./srtp.ts";

const SEEDED = { seed: 3711, numRuns: 200 };
const REPORT = Buffer.from("80c900010000000781ca0002000000070101410000", "hex").subarray(0, 20);
const packet = (index) =>
  writeRtp({
    payloadType: 0,
    marker: false,
    ssrc: 7,
    sequence: index & 0xffff,
    timestamp: 0,
    payload: Buffer.from(`packet ${index}`),
  });

describe.each(SUITES)("%s", (suite) => {
  const key = (fill = 1) => ({ suite, master: Buffer.alloc(30, fill) });
  const pair = () => [new Srtp(key()), new Srtp(key())];

  test("each packet opens once, in any order around a rollover", () => {
    const opensOnce = (offsets) => {
      const [sender, receiver] = pair();
      const sealed = Array.from({ length: 100 }, (_, offset) => sender.sealRtp(packet(65_500 + offset)));
      const opened = offsets.flatMap((offset) => receiver.openRtp(sealed[offset]) ?? []);
      expect(opened).toEqual([...new Set(offsets)].map((offset) => packet(65_500 + offset)));
    };
    fc.assert(fc.property(fc.array(fc.nat(99), { maxLength: 30 }), opensOnce), { ...SEEDED, numRuns: 30 });
  });

  test("rollovers are counted through long gaps and a new key, and an old packet is refused", () => {
    const [sender, receiver] = pair();
    const indexes = [60_000, 70_000, 100_000, 130_000, 140_000];
    const sealed = indexes.map((index) => sender.sealRtp(packet(index)));
    expect(sealed.map((bytes) => receiver.openRtp(bytes))).toEqual(indexes.map(packet));
    expect(receiver.openRtp(sealed[3])).toBeUndefined();

    const rekeyed = new Srtp(key(2));
    const next = [...indexes, 140_001].map((index) => rekeyed.sealRtp(packet(index))).at(-1);
    expect(receiver.withKey(key(2)).openRtp(next)).toEqual(packet(140_001));
    expect(receiver.withKey(key())).toBe(receiver);
  });

  test.each([
    ["Rtp", packet(1)],
    ["Rtcp", REPORT],
  ])("%s that is changed, cut short or replayed is refused, and does no harm", (kind, plain) => {
    const refuses = (place, bit) => {
      const [sender, receiver] = pair();
      const open = (bytes) => receiver[`open${kind}`](bytes);
      const sealed = sender[`seal${kind}`](plain);
      const at = place % sealed.length;
      const changed = Buffer.from(sealed).fill(sealed[at] ^ (1 << bit), at, at + 1);
      const opened = [changed, sealed.subarray(0, at), plain, sealed, sealed].map(open);
      expect(opened).toEqual([undefined, undefined, undefined, plain, undefined]);
    };
    fc.assert(fc.property(fc.nat(100), fc.nat(7), refuses), SEEDED);
  });
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { writeRtp } from "../rtp/packet.ts";
import { isRtcp, parseRtcp, writeRtcp } from "./packet.ts";

const SEEDED = { seed: 3550, numRuns: 300 };
const word = fc.integer({ min: 0, max: 2 ** 32 - 1 });
const block = fc.record({
  ssrc: word,
  fractionLost: fc.integer({ min: 0, max: 255 }),
  lost: fc.integer({ min: -(2 ** 23), max: 2 ** 23 - 1 }),
  highestSequence: word,
  jitterTicks: word,
  lastReport: word,
  sinceLastReport: word,
});
const sender = fc.record({ ntpSeconds: word, ntpFraction: word, timestamp: word, packets: word, octets: word });
const report = { type: fc.constant("report"), ssrc: word, blocks: fc.array(block, { maxLength: 31 }) };
const compound = fc.array(
  fc.oneof(
    fc.record(report),
    fc.record({ ...report, sender }),
    fc.record({ type: fc.constant("name"), ssrc: word, cname: fc.string({ unit: "grapheme", maxLength: 12 }) }),
    fc.record({ type: fc.constant("bye"), ssrcs: fc.array(word, { minLength: 1, maxLength: 31 }) }),
  ),
  { minLength: 1, maxLength: 4 },
);

test("what is written is read back", () => {
  fc.assert(
    fc.property(compound, (packets) => void expect(parseRtcp(writeRtcp(packets))).toEqual(packets)),
    SEEDED,
  );
});

test("a packet with a changed byte, or cut short, never throws", () => {
  const damaged = fc.property(compound, fc.nat(), fc.nat(255), fc.nat(), (packets, at, byte, length) => {
    const bytes = writeRtcp(packets);
    bytes[at % bytes.length] = byte;
    expect(parseRtcp(bytes)).toBeInstanceOf(Array);
    expect(parseRtcp(bytes.subarray(0, length % bytes.length))).toBeInstanceOf(Array);
  });
  fc.assert(damaged, SEEDED);
});

test("a receiver report is laid out as in RFC 3550, and feedback beside it is skipped", () => {
  const rr = "81c90007 00000001 00000002 40fffffe 00010005 00000050 b7052000 00054000".replaceAll(" ", "");
  const nack = "81cd0003000000010000000200050000";
  const blocks = [
    {
      ssrc: 2,
      fractionLost: 64,
      lost: -2,
      highestSequence: 65_541,
      jitterTicks: 80,
      lastReport: 0xb7052000,
      sinceLastReport: 0x54000,
    },
  ];
  expect(parseRtcp(Buffer.from(rr + nack, "hex"))).toEqual([{ type: "report", ssrc: 1, blocks }]);
  expect(writeRtcp([{ type: "report", ssrc: 1, blocks }]).toString("hex")).toBe(rr);
});

test("RTP with its marker set is not taken for RTCP", () => {
  for (const payloadType of [0, 8, 9, 13, 96, 111, 127]) {
    const packet = { payloadType, marker: true, ssrc: 1, sequence: 1, timestamp: 1, payload: new Uint8Array(4) };
    expect(isRtcp(writeRtp(packet))).toBe(false);
  }
});

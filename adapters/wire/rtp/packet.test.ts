import fc from "fast-check";
import { expect, test } from "vitest";
import { parseRtp, writeRtp } from "./packet.ts";

const SEEDED = { seed: 3550, numRuns: 300 };
const uint = (bits) => fc.integer({ min: 0, max: 2 ** bits - 1 });
const packets = fc.record({
  payloadType: uint(7).filter((type) => type < 64 || type > 95),
  marker: fc.boolean(),
  sequence: uint(16),
  timestamp: uint(32),
  ssrc: uint(32),
  payload: fc.uint8Array().map((bytes) => Buffer.from(bytes)),
});

test("the header is laid out as RFC 3550 has it", () => {
  const packet = { payloadType: 8, marker: true, sequence: 0x0102, timestamp: 0x03040506, ssrc: 0x0708090a };
  expect(writeRtp({ ...packet, payload: Uint8Array.of(0xff) }).toString("hex")).toBe("80880102030405060708090aff");
});

test("a packet is read back whatever contributors, extension and padding surround its payload", () => {
  const roundTrip = (packet, contributors, words, padding) => {
    const plain = writeRtp(packet);
    plain[0] |= contributors | (words === null ? 0 : 0x10) | (padding ? 0x20 : 0);
    const extension = words === null ? [] : [Buffer.of(0xbe, 0xde, 0, words), Buffer.alloc(4 * words)];
    const parts = [plain.subarray(0, 12), Buffer.alloc(4 * contributors), ...extension, packet.payload];
    expect(parseRtp(Buffer.concat([...parts, Buffer.alloc(padding, padding)]))).toEqual(packet);
  };
  fc.assert(fc.property(packets, uint(4), fc.option(uint(3)), uint(3), roundTrip), SEEDED);
});

test("any bytes give a payload from inside them, or nothing", () => {
  const read = (flags, rest) => {
    const packet = parseRtp(Uint8Array.of(0x80 | flags, ...rest));
    expect(packet === undefined || packet.payload.length <= rest.length - 11).toBe(true);
  };
  fc.assert(fc.property(uint(6), fc.uint8Array({ maxLength: 90, size: "max" }), read), SEEDED);
});

test.each([
  ["an RTCP sender report", `80c80006${"00".repeat(24)}`],
  ["a STUN request", `000100002112a442${"00".repeat(12)}`],
  ["a cut header", "80000001"],
  ["an extension that runs past the end", `9000${"00".repeat(10)}bede0009`],
  ["more padding than packet", `a000${"00".repeat(10)}09`],
])("%s is not RTP", (_, hex) => {
  expect(parseRtp(Buffer.from(hex, "hex"))).toBeUndefined();
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { Reception } from "./reception.ts";

/** Each packet is its place in the stream, with how late it came and whatever else is odd about it. */
function receive(packets, first = 65_500) {
  const reception = new Reception();
  for (const packet of packets) {
    const { n, lateMs = 0, ...more } = typeof packet === "number" ? { n: packet } : packet;
    const timestamp = (2 ** 32 - 800 + n * 160) >>> 0;
    reception.add(
      { ssrc: 1, sequence: (first + n) & 0xffff, timestamp, marker: false, ...more },
      n * 20 + lateMs,
      8000,
    );
  }
  return reception;
}
const upTo = (count, from = 0) => Array.from({ length: count }, (_, n) => from + n);

test("loss is the packets that never came, across a wrap and whatever their order or copies", () => {
  const arrivals = fc.array(fc.record({ copies: fc.nat(2), lateBy: fc.nat(5) }), { minLength: 50, maxLength: 300 });
  const counted = fc.property(arrivals, fc.nat(0xffff), (fates, first) => {
    const came = fates.flatMap(({ copies, lateBy }, n) => Array(copies).fill({ n, order: n + lateBy }));
    fc.pre(came.length > 0);
    const [distinct, span] = [new Set(came.map(({ n }) => n)).size, came.at(-1).n - came[0].n + 1];
    const reception = receive(
      came.sort((a, b) => a.order - b.order).map(({ n }) => n),
      first,
    );
    expect([reception.expected, reception.lost]).toEqual([span, span - distinct]);
  });
  fc.assert(counted, { seed: 3550 });
});

test("jitter settles at the step between arrivals", () => {
  expect(receive(upTo(200)).jitterMs).toBe(0);
  expect(receive(upTo(200).map((n) => ({ n, lateMs: (n % 2) * 6 }))).jitterMs).toBeCloseTo(6, 3);
});

test("a sender that starts its numbers again has lost nothing, and one wild number is ignored", () => {
  const renumbered = upTo(50, 50).map((n) => ({ n, sequence: 20_000 + n }));
  expect(receive([...upTo(50), ...renumbered]).lost).toBe(0);
  expect(receive([...upTo(50), { n: 50, sequence: 9000 }, ...upTo(50, 50)])).toMatchObject({ expected: 100, lost: 0 });
});

test("neither a jump of the timestamp nor a talkspurt after uncounted silence is jitter", () => {
  const jumped = upTo(10, 10).map((n) => ({ n, timestamp: 500_000 + n * 160 }));
  expect(receive([...upTo(10), ...jumped]).jitterMs).toBe(0);
  const resumed = upTo(10, 10).map((n) => ({ n, lateMs: 700, marker: n === 10 }));
  expect(receive([...upTo(10), ...resumed]).jitterMs).toBe(0);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { findSounds } from "../../rig/hear/sounds.ts";
import { RigError } from "../../rig/model/errors.ts";
import { writeKeyEvent } from "../wire/rtp/keys.ts";
import { pcapOf, sipCall, ZERO_MS } from "./capture.testing.ts";
import { captureOffers } from "./capture.ts";
import { flowsIn } from "./datagrams.ts";
import { framesIn } from "./pcap-file.ts";

const SEEDED = { seed: 7, numRuns: 40 };
const offersOf = (packets, outbound = false) => captureOffers("a.pcap", pcapOf(packets), { outbound });
const read = (packets, outbound) => offersOf(packets, outbound)[0].read();
/** To the nearest 50 ms. */
const soundsIn = (samples) =>
  findSounds({ sampleRate: 8000, samples }).map(({ startMs, endMs }) =>
    [startMs, endMs].map((ms) => 50 * Math.round(ms / 50)),
  );
const sides = ({ tracks }) => ({ caller: soundsIn(tracks.caller), agent: soundsIn(tracks.heard) });
const BOTH = { caller: [[400, 900]], agent: [[2000, 2500]] };

test("a call has each side's audio from the answer, its ending, and no phone number in its SIP", async () => {
  const call = await read(sipCall().all);

  expect(sides(call)).toEqual(BOTH);
  expect(call).toMatchObject({
    startedAt: new Date(ZERO_MS).toISOString(),
    ending: { atMs: 4000, by: "agent", cause: { q850: 16 } },
    network: { placedBy: "caller", answerMs: 200, fromAgent: { quality: { expected: 150, lost: 0 } } },
  });
  expect(JSON.stringify(call.network) + Buffer.from(call.pcap).toString("latin1")).not.toContain("5550132");
});

test("in an outbound call, the side that placed it is the agent", async () => {
  const call = await read(sipCall().all, true);

  expect(sides(call)).toEqual({ caller: BOTH.agent, agent: BOTH.caller });
  expect(call).toMatchObject({ ending: { by: "caller" }, network: { placedBy: "agent" } });
});

test("jitter, reordering and duplicates leave the audio sample for sample as it was", async () => {
  const { setUp, media, bye, all } = sipCall();
  const clean = await read(all);
  const fates = fc.array(fc.record({ lateMs: fc.nat(400), twice: fc.boolean() }), { minLength: 300, maxLength: 300 });
  await fc.assert(
    fc.asyncProperty(fates, async (fate) => {
      const jumbled = media.flatMap((packet, at) => {
        const late = { ...packet, atMs: packet.atMs + (at % 25 === 0 ? 0 : fate[at].lateMs) };
        return fate[at].twice ? [late, { ...late, atMs: late.atMs + 30 }] : [late];
      });
      const { tracks } = await read([...setUp, ...jumbled, bye]);
      expect(Buffer.from(tracks.heard.buffer).equals(Buffer.from(clean.tracks.heard.buffer))).toBe(true);
    }),
    SEEDED,
  );
});

test("lost packets are counted and concealed, and move nothing", async () => {
  const { setUp, media, bye } = sipCall();
  const call = await read([...setUp, ...media.filter((_, at) => ![160, 260, 265].includes(at)), bye]);

  expect(sides(call)).toEqual(BOTH);
  expect(call.network.fromAgent.quality.lost).toBe(3);
  expect(Math.max(...call.tracks.heard.subarray(8 * 2200, 8 * 2210))).toBeGreaterThan(3000);
});

test.each([
  ["a new source", { ssrc: 9, sequence: 7000, timestamp: 123_456 }, 0],
  ["a jump of the timestamps", { timestamp: 900_000 }, 0],
  ["a step back of the timestamps", { timestamp: -900_000 }, 0],
  ["a pause that the timestamps leave out", { ms: 600 }, 600],
  ["numbers that start again after a pause", { ms: 1200, sequence: -75, timestamp: -12_000 }, 1200],
])(
  "after %s, audio is still where it was heard",
  async (_, { ssrc = 2, ms = 0, sequence = 0, timestamp = 0 }, laterMs) => {
    const { setUp, audio, bye } = sipCall();
    const changed = (own, index) =>
      index < 75
        ? {}
        : { ssrc, ms: own.ms + ms, sequence: own.sequence + sequence, timestamp: own.timestamp + timestamp };
    const call = await read([...setUp, ...audio(1, 2000, changed), bye]);

    expect(sides(call).agent).toEqual([[2000 + laterMs, 2500 + laterMs]]);
    expect(call.unheard).toBe("caller");
  },
);

test("a key is one press, though its packets repeat and INFO tells of it too", async () => {
  const { all, rtp, sip } = sipCall();
  const press = (code, ms, sequence) =>
    [160, 800, 800].map((ticks, at) =>
      rtp(ms + 40 * at, 0, {
        ssrc: 5,
        payloadType: 101,
        sequence: sequence + at,
        timestamp: 8 * ms,
        payload: writeKeyEvent(code, ticks, at > 0),
      }),
    );
  const info = (key, ms, cseq) =>
    sip(ms, 0, { method: "INFO" }, `${cseq} INFO`, `Signal=${key}\r\n`, [["Content-Type", "application/dtmf-relay"]]);
  const call = await read([
    ...all,
    ...press(7, 1000, 1),
    ...press(7, 1300, 4),
    info(7, 1450, 2),
    info("#", 1800, 3),
    info("#", 2300, 3),
  ]);

  expect(call.keys.map(({ key, startMs }) => [key, startMs])).toEqual([
    ["7", 1000],
    ["7", 1300],
    ["#", 1700],
  ]);
  expect(JSON.stringify(call.network.sip) + Buffer.from(call.pcap).toString("latin1")).not.toContain("Signal=7");
});

test("calls at once, and calls that reuse ports, each get their own audio", async () => {
  const beside = sipCall({ id: "two", atMs: 100, ports: [4002, 6000] });
  const offers = offersOf([
    ...sipCall().all.slice(0, -1),
    ...[...beside.setUp, ...beside.audio(0, 1000), ...beside.audio(1, 200), beside.bye],
    ...sipCall({ id: "three", atMs: 9000 }).all,
  ]);
  const calls = await Promise.all(offers.map((offer) => offer.read()));

  expect(offers.map(({ name }) => name)).toEqual(["a.pcap#1", "a.pcap#2", "a.pcap#3"]);
  expect(calls.map(sides)).toEqual([BOTH, { caller: [[1000, 1500]], agent: [[200, 700]] }, BOTH]);
  expect(calls.map(({ ending }) => [ending.atMs, ending.by])).toEqual([
    [3000, undefined],
    [4000, "agent"],
    [4000, "agent"],
  ]);
});

test("a caller behind NAT is found by the agent's end", async () => {
  const outside = (end) => (end.port === 4000 ? { host: "203.0.113.9", port: 31_000 } : end);
  const packets = sipCall().all.map((packet) => ({ ...packet, from: outside(packet.from), to: outside(packet.to) }));

  expect(sides(await read(packets))).toEqual(BOTH);
});

test.each([
  ["was never answered (486", sipCall({ status: 486 }).setUp],
  ["none of this call's audio", [...sipCall().setUp, sipCall().bye]],
  ["payload type 18", sipCall({ formats: "18", type: 18 }).all],
  ["same ports as another call's", [...sipCall().all, ...sipCall({ id: "two", atMs: 500 }).all]],
  ["over 60 minutes", [...sipCall().all.slice(0, -1), { ...sipCall().bye, atMs: 3_700_000 }]],
  ["holds no SIP call", sipCall().media],
])("it refuses, and says: %s", async (message, packets) => {
  await expect(async () => read(packets)).rejects.toThrow(message);
});

test("a datagram is found under a VLAN tag, and in fragments that come in any order", () => {
  const [invite] = sipCall().setUp;
  const [{ bytes: ip }] = framesIn(pcapOf([invite]));
  const fragment = (from, to) => {
    const part = Buffer.concat([ip.subarray(0, 20), ip.subarray(20).subarray(from, to)]);
    part.writeUInt16BE(part.length, 2);
    part.writeUInt16BE((to ? 0x2000 : 0) | (from / 8), 6);
    return { atMs: 1, linkType: 1, bytes: Buffer.concat([Buffer.alloc(12), Buffer.from("810000050800", "hex"), part]) };
  };

  const { flows } = flowsIn([fragment(160), fragment(0, 80), fragment(80, 160)]);

  expect(flows).toEqual([{ from: invite.from, to: invite.to, datagrams: [{ atMs: 1, bytes: invite.bytes }] }]);
});

test("IPv6 addresses are spelt as SDP's are", () => {
  const [from, to] = [
    { host: "2001:db8::1", port: 1 },
    { host: "::1", port: 2 },
  ];

  expect(flowsIn(framesIn(pcapOf([{ atMs: 0, from, to, bytes: Buffer.from("abc") }]))).flows).toMatchObject([
    { from, to },
  ]);
});

test("a damaged capture is read or refused, and never crashes", async () => {
  const { setUp, media, bye } = sipCall();
  const classic = pcapOf([...setUp, ...media.slice(0, 5), bye]);
  const block = (type, body) => {
    const padded = Buffer.concat([body], 4 * Math.ceil(body.length / 4));
    return Buffer.concat([words(type, padded.length + 12), padded, words(padded.length + 12)]);
  };
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const next = Buffer.concat([
    ...[block(0x0a0d0d0a, words(0x1a2b3c4d, 1, 0, 0)), block(1, words(101, 0, 0x10009, 3))],
    ...[...framesIn(classic)].map(({ atMs, bytes }) =>
      block(6, Buffer.concat([words(0, atMs / 2 ** 32, atMs, bytes.length, bytes.length), bytes])),
    ),
  ]);
  expect([...framesIn(next)]).toEqual([...framesIn(classic)]);
  const damage = fc.array(fc.tuple(fc.nat(classic.length - 1), fc.nat(255)), { maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(classic, next), damage, fc.nat(300), async (whole, changes, cutBytes) => {
      const file = Buffer.from(whole.subarray(0, whole.length - cutBytes));
      for (const [at, value] of changes) file[at] = value;
      const reading = async () =>
        Promise.all(captureOffers("a", file, { outbound: false }).map((offer) => offer.read()));
      await reading().catch((error) => expect(error).toBeInstanceOf(RigError));
    }),
    { ...SEEDED, numRuns: 300 },
  );
});

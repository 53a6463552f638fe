import { describe, expect, test } from "vitest";
import { joinSamples } from "../../rig/audio/clip.ts";
import { CALLER_LEVEL_DB, levelDb } from "../../rig/audio/level.ts";
import { tone } from "../../rig/conduct/tone-speech.testing.ts";
import { NOISE_KINDS, PRESET_LINES } from "../../rig/model/line.ts";
import { VirtualClock } from "../clock/virtual-clock.ts";
import { createLine } from "./line.ts";

const RATE = 8000;
const quiet = (ms, sampleRate = RATE) => new Int16Array((ms * sampleRate) / 1000);
const steady = (ms) => quiet(ms).fill(1000);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Says `said` into a line. Gives the track that it records, and the packets in the order that they left. */
async function through(spec, said, { carrier = "packets", sampleRate = RATE, seed = 1, before } = {}) {
  const clock = new VirtualClock();
  const packets = [];
  let sequence = 0;
  const pack = (samples, index) => {
    const packet = { index, sequence: sequence++, samples };
    return () => packets.push({ ...packet, lateMs: clock.nowMs() - startMs - 20 * index });
  };
  const line = createLine(spec, { sampleRate, carrier, pack }, seed, clock);
  const [startMs, size, frames] = [clock.nowMs(), sampleRate / 50, []];
  const sendFrom = (index) => {
    if (index * size >= said.length) return;
    before?.(line, index);
    frames.push(line.send(said.subarray(index * size, (index + 1) * size), index));
    clock.at(startMs + 20 * (index + 1), () => sendFrom(index + 1));
  };
  sendFrom(0);
  await clock.advance((1000 * said.length) / sampleRate + 2000);
  return { sent: joinSamples(frames), packets };
}

/** The length of each run of missing frames. */
const gapsIn = (packets) =>
  packets.map(({ index }, at) => index - (packets[at - 1]?.index ?? -1) - 1).filter((missing) => missing > 0);

test("a clean line sends every frame at once, unchanged", async () => {
  const said = tone(440, 1000, RATE, 32_767);
  const { sent, packets } = await through({}, said);

  expect(sent).toEqual(said);
  expect(joinSamples(packets.map(({ samples }) => samples))).toEqual(said);
  expect(new Set(packets.map(({ lateMs }) => lateMs))).toEqual(new Set([0]));
});

describe("the sound", () => {
  test.each(NOISE_KINDS.flatMap((kind) => [8000, 16_000].map((sampleRate) => ({ kind, sampleRate }))))(
    "$kind noise at $sampleRate Hz lies the set ratio below the caller's level",
    async ({ kind, sampleRate }) => {
      const { sent } = await through({ noise: { kind, snrDb: 15 } }, quiet(12_000, sampleRate), { sampleRate });

      expect(levelDb(sent)).toBeCloseTo(CALLER_LEVEL_DB - 15, 1);
    },
  );

  test("noise is added to the speech, and is the same with or without it", async () => {
    const [line, said] = [{ noise: { kind: "street", snrDb: 10 } }, tone(440, 500, RATE)];
    const { sent } = await through(line, said);
    const { sent: noise } = await through(line, quiet(500));

    expect(sent.every((sample, at) => Math.abs(sample - said[at] - noise[at]) <= 1)).toBe(true);
  });

  test("level lowers speech and noise alike", async () => {
    const [noise, said] = [{ snrDb: 0 }, tone(440, 500, RATE)];
    const [loud, low] = await Promise.all([through({ noise }, said), through({ noise, gainDb: -20 }, said)]);

    expect(levelDb(low.sent) - levelDb(loud.sent)).toBeCloseTo(-20, 1);
  });

  test("clipping flattens the peaks, and a lower level does not bring them back", async () => {
    // A sine at twice full scale spends two thirds of its time beyond the limit.
    const { sent } = await through({ overdriveDb: 12.04, gainDb: -6.02 }, tone(97, 1000, RATE, 16_384));
    const peak = Math.max(...sent);

    expect(peak / 16_384).toBeCloseTo(1, 2);
    expect(sent.filter((sample) => Math.abs(sample) === peak).length / sent.length).toBeCloseTo(2 / 3, 1);
  });

  test.each([
    [100, -Infinity, -35],
    [300, -3.5, -2.5],
    [1000, -0.2, 0.2],
    [3400, -3.5, -2.5],
    [6000, -Infinity, -35],
  ])("the telephone band passes %i Hz at between %d and %d dB", async (hz, leastDb, mostDb) => {
    const said = tone(hz, 1000, 16_000);
    const { sent } = await through({ band: "telephone" }, said, { sampleRate: 16_000 });
    const gainDb = levelDb(sent.subarray(1600)) - levelDb(said);

    expect(gainDb).toBeGreaterThan(leastDb);
    expect(gainDb).toBeLessThan(mostDb);
  });

  test("delay moves the speech by just that much, past the length of the line's memory", async () => {
    const said = joinSamples([quiet(6000), tone(440, 200, RATE), quiet(800)]);
    const { sent } = await through({ delayMs: 135 }, said);

    expect(sent).toEqual(joinSamples([quiet(135), said]).subarray(0, said.length));
  });

  test("a change of line takes effect with the next frame, and the noise goes on where it was", async () => {
    const noisy = { noise: { kind: "car", snrDb: 10 } };
    const { sent } = await through({}, quiet(1000), { before: (line, index) => index === 25 && line.change(noisy) });

    expect(sent).toEqual((await through(noisy, quiet(1000))).sent.fill(0, 0, 4000));
  });
});

describe("the packets", () => {
  const LONG = steady(200_000);

  test("random loss takes its share, mostly one at a time, and leaves gaps in the numbering", async () => {
    const { packets, sent } = await through({ loss: { share: 0.05 } }, LONG);

    expect(1 - packets.length / 10_000).toBeCloseTo(0.05, 2);
    expect(mean(gapsIn(packets))).toBeLessThan(1.1);
    expect(packets.every(({ sequence, index }) => sequence === index)).toBe(true);
    expect(sent.filter(Boolean).length).toBe(160 * packets.length);
  });

  test("bursty loss takes its share in runs of the set mean length", async () => {
    const { packets } = await through({ loss: { share: 0.2, burstMs: 100 } }, LONG);

    expect(Math.abs(1 - packets.length / 10_000 - 0.2)).toBeLessThan(0.03);
    expect(Math.abs(20 * mean(gapsIn(packets)) - 100)).toBeLessThan(15);
  });

  test.each([
    [0, 50],
    [1, 0],
  ])("bursty loss of %d leaves %i of 50 packets", async (share, count) => {
    expect((await through({ loss: { share, burstMs: 100 } }, steady(1000))).packets).toHaveLength(count);
  });

  test("a stream loses the same frames, and carries silence in their place", async () => {
    const line = { loss: { share: 0.2 } };
    const { packets } = await through(line, steady(2000), { carrier: "stream" });

    expect(packets).toHaveLength(100);
    expect(joinSamples(packets.map(({ samples }) => samples))).toEqual((await through(line, steady(2000))).sent);
    expect(packets.filter(({ samples }) => !samples.some(Boolean)).length).toBeGreaterThan(10);
  });

  test("jitter holds each packet for up to its limit, and keeps their order", async () => {
    const { packets } = await through({ jitterMs: 60 }, steady(20_000));
    const lateMs = packets.map((packet) => packet.lateMs);

    expect(packets.map(({ index }) => index)).toEqual([...Array(1000).keys()]);
    expect(Math.min(...lateMs)).toBeLessThan(10);
    expect(Math.max(...lateMs)).toBeGreaterThan(55);
    expect(Math.max(...lateMs)).toBeLessThanOrEqual(60);
  });

  test.each([0.05, 0.4])("reordering lets the next packet overtake %d of them, and loses none", async (share) => {
    const { packets } = await through({ reorderShare: share }, LONG);
    const overtaken = packets.filter(({ sequence }, at) => sequence < packets[at - 1]?.sequence);

    expect(Math.abs(overtaken.length / 10_000 - share)).toBeLessThan(0.01);
    expect(new Set(packets.map(({ sequence }) => sequence)).size).toBeGreaterThanOrEqual(9999);
  });

  test("on a stream an overtaken frame comes late, but in its place", async () => {
    const { packets } = await through({ reorderShare: 0.1 }, steady(20_000), { carrier: "stream" });

    expect(packets.every(({ index }, at) => index === at)).toBe(true);
    expect(packets.filter(({ lateMs }) => lateMs === 20).length / 1000).toBeCloseTo(0.1, 1);
  });

  test.each(["packets", "stream"])("silence is sent as %s, unless packets are to stop", async (carrier) => {
    const said = joinSamples([quiet(1000), steady(400), quiet(1000)]);
    const packetsWhen = async (packets) => (await through({ packets }, said, { carrier })).packets;
    const spurt = await packetsWhen("speech-only");

    expect(await packetsWhen("always")).toHaveLength(120);
    expect(await packetsWhen("none")).toEqual([]);
    expect([spurt[0], spurt.at(-1)]).toMatchObject([
      { index: 50, sequence: 0 },
      { index: 79, sequence: 29 },
    ]);
  });

  test("closing drops what is still held", async () => {
    const before = (line, index) => {
      if (index < 49) return;
      line.close();
      line.change({ packets: "none" });
    };
    const { packets } = await through({ jitterMs: 500 }, steady(1000), { before });

    expect(Math.max(...packets.map(({ index, lateMs }) => 20 * index + lateMs))).toBeLessThanOrEqual(980);
  });
});

describe("the seed", () => {
  const poor = PRESET_LINES["mobile-poor"];
  const said = tone(440, 6000, RATE);
  const timing = ({ packets }) => packets.map(({ index, lateMs }) => [index, lateMs]);

  test("reproduces every sample and every packet, and another gives others", async () => {
    const [first, again, other] = await Promise.all([7, 7, 8].map((seed) => through(poor, said, { seed })));

    expect(again).toEqual(first);
    expect(other.sent.subarray(0, 800)).not.toEqual(first.sent.subarray(0, 800));
    expect(timing(other)).not.toEqual(timing(first));
  });

  test("loses the same packets whatever else the line does", async () => {
    const arrived = async (line) => (await through(line, said)).packets.map(({ index }) => index).sort();

    expect(await arrived({ loss: poor.loss })).toEqual(await arrived(poor));
  });
});

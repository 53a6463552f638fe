import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { clampSample } from "../../rig/audio/clip.ts";
import { levelDb } from "../../rig/audio/level.ts";
import { resample } from "../../rig/audio/resample.ts";
import { decodeMonoWav } from "../../rig/audio/wav.ts";
import { Speaker } from "../../rig/media/speaker.ts";
import { seededRandom } from "../../rig/model/random.ts";
import { fixturePath } from "../line/fixtures.ts";
import { callOver } from "./route.testing.ts";

const gain = (db) => (frame) => frame.map((sample) => clampSample(sample * 10 ** (db / 20)));
const muted = (frame) => new Int16Array(frame.length);
function hiss(peak) {
  const random = seededRandom(1);
  return (frame) => frame.map((sample) => clampSample(sample + peak * (2 * random() - 1)));
}
/** A voice switch that opens this many frames late, after a second of quiet. */
function lateGate(frames) {
  let [loudAt, openAt] = [-1000, 0];
  return (frame, index) => {
    if (levelDb(frame) > -45) [loudAt, openAt] = [index, index - loudAt > 50 ? index + frames : openAt];
    return index < openAt ? muted(frame) : frame;
  };
}
const of = (passages, way, key) => passages.filter((each) => each.way === way).map((each) => each[key]);

test("a perfect route measures as perfect, and passes", async () => {
  const { passages, assessment, farEnd } = await callOver({});

  expect(passages.map(({ way }) => way)).toEqual(["back", ...Array(3).fill(["back", "round-trip"]).flat()]);
  for (const { gainDb, clippedMs, missingShare, intelligibility, delayMs = 0 } of passages) {
    expect({ clippedMs, missingShare }).toEqual({ clippedMs: 0, missingShare: 0 });
    expect(Math.abs(gainDb)).toBeLessThan(0.1);
    expect(intelligibility).toBeGreaterThan(0.99);
    expect(delayMs).toBeLessThan(1);
  }
  expect(assessment.verdict).toBe("passed");
  expect(farEnd.levelsDb.map((db) => Math.abs(db + 24) < 1)).toEqual([true, true, true]);
});

test.each([
  [37, 80, []],
  [250, 260, ["quick"]],
  [700, 45, ["quick"]],
])("%i ms out and %i ms back is measured to the millisecond", async (outMs, backMs, expected) => {
  const { passages, failed } = await callOver({ out: { delayMs: outMs }, back: { delayMs: backMs } });

  expect(of(passages, "round-trip", "delayMs").map(Math.round)).toEqual(Array(3).fill(outMs + backMs));
  expect(failed).toEqual(expected);
});

test("a loss of level one way is not hidden by a gain the other, and is put on the line", async () => {
  const { failed, assessment } = await callOver({ out: { shape: gain(-10) }, back: { shape: gain(5) } });

  expect(failed).toEqual(["level"]);
  expect(assessment).toMatchObject({ cause: "line", reason: expect.stringContaining("-10 dB on the way out") });
});

test.each([
  ["out", "round-trip"],
  ["back", "back"],
])("a voice switch on the way %s clips starts", async (direction, way) => {
  const { passages, failed } = await callOver({ [direction]: { shape: lateGate(10) } });

  expect(failed).toContain("whole-starts");
  expect(failed).not.toContain("quick");
  for (const clippedMs of of(passages, way, "clippedMs")) expect(clippedMs).toBeGreaterThan(120);
});

test("a route that opens a second late clips the greeting alone", async () => {
  const { passages } = await callOver({ back: { shape: (frame, index) => (index < 50 ? muted(frame) : frame) } });
  const [greeting, ...rest] = passages.map(({ clippedMs }) => clippedMs);

  expect(greeting).toBeGreaterThan(950);
  expect(rest).toEqual(Array(6).fill(0));
});

test("holes that a gateway fills with silence are found, though no packet is lost", async () => {
  const { failed } = await callOver({ out: { shape: (frame, index) => (index % 12 === 5 ? muted(frame) : frame) } });
  expect(failed).toContain("no-holes");
});

test("loud hiss fails intelligibility, and faint hiss with jitter fails nothing", async () => {
  const random = seededRandom(2);
  const faint = { shape: hiss(60), delayMs: () => 20 + 30 * random() };

  expect((await callOver({ back: { shape: hiss(2500) } })).failed).toContain("clear");
  expect((await callOver({ out: faint, back: faint })).assessment.verdict).toBe("passed");
});

test("a route that carries nothing out fails, though the greeting came back perfectly", async () => {
  const { assessment, failed } = await callOver({ out: { shape: muted } });

  expect(assessment.verdict).toBe("failed");
  expect(failed).toHaveLength(5);
});

test("what the rig's own stall may have caused is not put on the route", async () => {
  const { failed, undecided } = await callOver({ out: { delayMs: 400 }, stalls: [{ startMs: 0, endMs: 60_000 }] });
  expect({ failed, undecided }).toEqual({ failed: [], undecided: ["quick"] });
});

test("another far end decides nothing", async () => {
  const talker = resample(decodeMonoWav(readFileSync(fixturePath("beds/talker.wav"))), 8000).samples;
  const farEnd = (wire, clock) => {
    const speaker = new Speaker(wire, clock, 0);
    for (const atMs of [0, 10_000, 20_000, 30_000]) speaker.play(talker.toReversed().subarray(0, 24_000), atMs);
    return new Promise((resolve) => wire.listen(({ type }) => type === "ended" && resolve(speaker.close())));
  };
  const { assessment } = await callOver({ farEnd });

  expect(assessment).toMatchObject({ verdict: "inconclusive", cause: "setup" });
});

test.each([
  ["a clean route", {}, ["123456", "7789*0#"]],
  [
    "hiss and loss",
    { back: { shape: (frame, index) => (index % 25 === 3 ? undefined : hiss(300)(frame)) } },
    ["123456", "7789*0#"],
  ],
  ["a route that drops #", { out: { keys: (key) => key.replace("#", "") } }, ["123456", "7789*0"]],
  ["a route that doubles 5", { out: { keys: (key) => key.replace("5", "55") } }, ["1234556", "7789*0#"]],
  ["a route that changes keys", { out: { keys: (key) => "0ABCD"[key] ?? key } }, ["ABCD56", "7789*0#"]],
])("keys are read back over %s", async (_route, route, read) => {
  const { keys, failed } = await callOver({ ...route, scenario: "keys" });

  expect(keys.map((each) => each.read)).toEqual(read);
  expect(failed).toEqual(read.join("") === "1234567789*0#" ? [] : ["keys"]);
});

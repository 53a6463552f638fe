import { expect, test } from "vitest";
import { AUDIO_CHANNEL, packOf, VOICE } from "../conduct/puppet.testing.ts";
import { RigError } from "../model/errors.ts";
import { seededRandom } from "../model/random.ts";
import { planCalls } from "./plan.ts";
import { select } from "./selection.ts";
import { sweepOf } from "./sweep.ts";
import { parseSweep } from "./sweep-request.ts";

const pack = packOf({
  world: { tools: { lookup: [{ delay: "2s", returns: "found" }] } },
  scenarios: [
    { id: "plain", caller: { script: ["Hi"] } },
    {
      id: "outside",
      line: { noise: { kind: "car", snr: "12dB" }, loss: { rate: "1%", burst: "60ms" } },
      caller: { script: ["Hi", { say: "Hello?", line: { noise: { kind: "babble", snr: "3dB" } } }] },
    },
    {
      id: "barges",
      caller: {
        script: ["Hi"],
        interjections: [
          { say: "Hello?", interrupt: { tool: "lookup", after: "300ms" } },
          { sound: "cough", interrupt: "1s" },
        ],
      },
    },
  ],
});

function plan(typed, selection = {}, servesWorld = true) {
  const selected = select(pack, selection);
  const sweep = sweepOf(typed, pack, selected, servesWorld);
  const channels = [{ summary: AUDIO_CHANNEL, capabilities: VOICE }];
  return planCalls({ pack, selected, channels, numbers: [], servesWorld, seed: 7, sweep, newCallId: () => "" });
}

test.each([
  ["SNR", { kind: "snr" }],
  ["snr=20dB, 10 db,−5,20,", { kind: "snr", values: [20, 10, -5] }],
  ["loss=0,0.5%,10", { kind: "loss", values: [0, 0.5, 10] }],
  ["barge-in=0,250,1.1s", { kind: "barge-in", values: [0, 250, 1100] }],
  ["Concurrency=1, 10 calls", { kind: "concurrency", values: [1, 10] }],
])("%s is read", (typed, request) => {
  expect(parseSweep(typed)).toEqual(request);
});

test.each([
  ["", /no sweep/],
  ["jitter", /no sweep “jitter”/],
  ["snr=", /this has 0/],
  ["snr=5,5dB", /this has 1/],
  [`loss=${Array.from({ length: 25 }, (_, index) => index)}`, /this has 25/],
  ["snr=10,5%", /“5%” is not a signal-to-noise ratio/],
  ["loss=0,101", /out of range/],
  ["loss=0,0.05", /needs its unit/],
  ["barge-in=0,2", /needs its unit/],
  ["barge-in=-100ms,1s", /out of range/],
  ["concurrency=1,2.5", /not a whole number of calls/],
  ["concurrency=0,5", /out of range/],
])("%j is refused", (typed, message) => {
  expect(() => parseSweep(typed)).toThrow(message);
});

test("any text gives finite values, or a refusal with a cure", () => {
  const random = seededRandom(1);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const pieces = ["1", "20", "0", ",", ",", ",", ".", "-", "%", "dB", "s", "=", " ", "\n", "e", "constructor"];
  const outcomes = new Set();
  for (let round = 0; round < 3000; round++) {
    const typed = `${pick(["snr", "loss", "barge-in"])}=${Array.from({ length: 4 }, () => pick(pieces)).join("")}`;
    try {
      outcomes.add(parseSweep(typed).values.every(Number.isFinite) ? "read" : typed);
    } catch (error) {
      outcomes.add(error instanceof RigError && error.hint ? "refused" : typed);
    }
  }
  expect([...outcomes].sort()).toEqual(["read", "refused"]);
});

test("only the ratio changes, from easiest to hardest, in a step's own noise too", () => {
  const { jobs } = plan("snr=0,20", { scenarios: ["outside"] });

  expect(jobs.map(({ key, line, caller }) => [key.line, line.noise, caller.steps[1].line.noise])).toEqual([
    ["snr=20dB", { kind: "car", snrDb: 20 }, { kind: "babble", snrDb: 20 }],
    ["snr=0dB", { kind: "car", snrDb: 0 }, { kind: "babble", snrDb: 0 }],
  ]);
  expect(jobs[0].seed).toBe(jobs[1].seed);
  expect(pack.scenarios[1].line.noise.snrDb).toBe(12);
});

test("loss keeps its bursts, and the run's line lies under the sweep", () => {
  const [{ key, line }] = plan("loss=5,10", { scenarios: ["outside"], lines: ["street"] }).jobs;

  expect(key.line).toBe("street+loss=5%");
  expect(line).toEqual({ noise: { kind: "street", snrDb: 15 }, loss: { share: 0.05, burstMs: 60 } });
});

test("a barge-in moves across the tool's delay, and a scenario without one is left out", () => {
  const { jobs, leftOut } = plan("barge-in");

  expect(jobs.map(({ caller }) => caller.interjections.map(({ interrupt }) => interrupt.afterMs))).toEqual(
    [0, 500, 1000, 1500, 2000, 2500, 3500].map((afterMs) => [afterMs, 1000]),
  );
  expect(leftOut.map(({ scenario }) => scenario)).toEqual(["plain", "outside"]);
});

test("a sweep that cannot apply is refused", () => {
  expect(() => plan("snr", { lines: ["street", "car"] })).toThrow(/one line/);
  expect(() => plan("barge-in", {}, false)).toThrow(/tools do not go through the rig/);
  expect(() => plan("barge-in", { scenarios: ["plain"] })).toThrow(
    expect.objectContaining({ hint: expect.stringContaining("--scenario barges") }),
  );
});

test("a load test makes whole rounds of its scenarios, with two calls or more for each place", () => {
  const { jobs } = plan("concurrency=5,1", { repeat: 2 });
  const callsAt = (atOnce) => jobs.filter((job) => job.atOnce === atOnce).map(({ key }) => key.scenario);
  const rounds = (times) => Array(times).fill(["plain", "outside", "barges"]).flat();

  expect([callsAt(1), callsAt(5)]).toEqual([rounds(2), rounds(8)]);
  expect(jobs.at(-1).key).toMatchObject({ line: "concurrency=5", repeat: 8 });
});

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { joinSamples } from "../audio/clip.ts";
import { Ear } from "./ear.ts";

const RATE = 8000;
const CONCEALED = -1;
const decoder = {
  clockRate: RATE,
  delayMs: 0,
  decode: (payload) => new Int16Array(payload.buffer),
  conceal: (count) => new Int16Array(count).fill(CONCEALED),
};
const level = (value, ms = 20) => new Int16Array((ms * RATE) / 1000).fill(value);

/** Plays `[atMs, input]` pairs into an ear, and gives what it heard as `[value, startMs, endMs]` runs of sound. */
function listen(carrier, arrivals, lengthMs) {
  let nowMs = 0;
  const ear = new Ear({ sampleRate: RATE, carrier }, { nowMs: () => nowMs }, 0);
  const parts = [];
  for (; nowMs <= lengthMs; nowMs++) {
    for (const [, input] of arrivals.filter(([atMs]) => atMs === nowMs)) {
      if (typeof input === "function") input(ear, nowMs);
      else ear.take(input);
    }
    if (nowMs % 20 === 0) parts.push(ear.read());
  }
  const runs = [];
  for (const [index, value] of joinSamples([...parts, ear.finish(lengthMs)]).entries()) {
    if (runs.at(-1)?.[0] === value) runs.at(-1)[2] = (index + 1) / 8;
    else runs.push([value, index / 8, (index + 1) / 8]);
  }
  return runs.filter(([value]) => value !== 0);
}

const stream = (value, ms) => ({ type: "stream", samples: level(value, ms) });
const packet = (index, value, { sequence = index, timestamp = index * 160, ssrc = 1 } = {}) => ({
  type: "packet",
  decoder,
  packet: {
    ssrc,
    sequence: sequence & 0xffff,
    timestamp: timestamp >>> 0,
    payload: new Uint8Array(level(value).buffer),
  },
});

describe("a stream", () => {
  test("that arrives faster than real time is played in real time", () => {
    const arrivals = [
      [105, stream(1000, 500)],
      [106, stream(2000, 500)],
    ];
    expect(listen("stream", arrivals, 2000)).toEqual([
      [1000, 105, 605],
      [2000, 605, 1105],
    ]);
  });

  test("keeps the silence with which a reply begins", () => {
    expect(
      listen(
        "stream",
        [
          [100, stream(0, 300)],
          [101, stream(1000, 100)],
        ],
        1000,
      ),
    ).toEqual([[1000, 400, 500]]);
  });

  test("is cut at a clear, which reaches every pending mark", () => {
    const seen = [];
    const arrivals = [
      [0, stream(1000, 5000)],
      [1, { type: "mark", reached: () => seen.push("mark") }],
      [299, () => seen.push("before")],
      [300, (ear) => seen.push(ear.clear())],
      [400, stream(2000, 100)],
    ];
    expect(listen("stream", arrivals, 1000)).toEqual([
      [1000, 0, 300],
      [2000, 400, 500],
    ]);
    expect(seen).toEqual(["before", "mark", 4700]);
  });

  test("reaches a mark once the audio ahead of it has played", () => {
    const seen = [];
    const mark = { type: "mark", reached: () => seen.push("mark") };
    listen(
      "stream",
      [
        [0, stream(1000, 200)],
        [1, mark],
        [199, () => seen.push("before")],
        [221, () => seen.push("after")],
      ],
      400,
    );
    expect(seen).toEqual(["before", "mark", "after"]);
  });

  test("that stalls and catches up does not make every later reply late", () => {
    const arrivals = Array.from({ length: 100 }, (_, index) => [
      index >= 10 && index < 20 ? 400 : index * 20,
      stream(index === 90 ? 1000 : 0, 20),
    ]);
    expect(listen("stream", arrivals, 2500)).toEqual([[1000, 1800, 1820]]);
  });

  test("whose first frame was handled late does not make every reply late", () => {
    const arrivals = Array.from({ length: 100 }, (_, index) => [index * 20 || 12, stream(index === 90 ? 1000 : 0, 20)]);
    expect(listen("stream", arrivals, 2500)).toEqual([[1000, 1800, 1820]]);
  });

  test("that is sent ahead on purpose keeps its lead", () => {
    const arrivals = Array.from({ length: 100 }, (_, index) => [
      Math.max(0, index * 20 - 60),
      stream(index === 90 ? 1000 : 0, 20),
    ]);
    expect(listen("stream", arrivals, 2500)).toEqual([[1000, 1800, 1820]]);
  });
});

describe("packets", () => {
  test("are heard in order and once, whatever their jitter, duplication and wrapping", () => {
    const delays = fc.array(fc.integer({ min: 0, max: 70 }), { minLength: 29, maxLength: 29 });
    const property = fc.property(delays, fc.nat(40), fc.nat(29), (delaysMs, beforeWrap, repeated) => {
      const arrivals = [0, ...delaysMs].map((delayMs, index) => [
        100 + index * 20 + delayMs,
        packet(index, 1000 + index, { sequence: index - beforeWrap, timestamp: (index - beforeWrap) * 160 }),
      ]);
      arrivals.push([arrivals[repeated][0] + 30, arrivals[repeated][1]]);
      const expected = Array.from({ length: 30 }, (_, index) => [1000 + index, 100 + index * 20, 120 + index * 20]);
      expect(listen("packets", arrivals, 1000)).toEqual(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test("that are lost are concealed, and the rest keep their places", () => {
    const arrivals = [0, 1, 4].map((index) => [100 + index * 20, packet(index, 1000)]);
    expect(listen("packets", arrivals, 500)).toEqual([
      [1000, 100, 140],
      [CONCEALED, 140, 180],
      [1000, 180, 200],
    ]);
  });

  test("that stall lose no audio, and the next reply is timed as if they had not", () => {
    const arrivals = Array.from({ length: 150 }, (_, index) => [
      index >= 5 && index < 20 ? 400 : index * 20,
      packet(index, index < 10 ? 1000 : index === 140 ? 2000 : 0),
    ]);
    expect(listen("packets", arrivals, 3500)).toEqual([
      [1000, 0, 100],
      [1000, 400, 500],
      [2000, 2800, 2820],
    ]);
  });

  test.each([
    ["a timestamp that counted the silence", { timestamp: 8000 }],
    ["a timestamp that stood still", { timestamp: 160 }],
    ["a timestamp that leapt ahead", { timestamp: 9_000_000 }],
    ["a new source", { ssrc: 2, sequence: 500, timestamp: 77 }],
    ["a restarted sequence", { sequence: 40_000, timestamp: 5 }],
  ])("after a pause are heard when they arrive, given %s", (_, header) => {
    const arrivals = [
      [0, packet(0, 1000)],
      [1000, packet(1, 2000, header)],
    ];
    expect(listen("packets", arrivals, 1500)).toEqual([
      [1000, 0, 20],
      [2000, 1000, 1020],
    ]);
  });
});

describe("a source that changes", () => {
  test("by a jump in its timestamps, just as a packet is lost, is still heard on time", () => {
    const arrivals = [
      [100, packet(0, 1000)],
      [140, packet(2, 2000, { timestamp: 8000 })],
    ];
    expect(listen("packets", arrivals, 2000)).toEqual([
      [1000, 100, 120],
      [2000, 140, 160],
    ]);
  });

  test("only for its keys leaves the audio in order", () => {
    const key = { type: "packet", decoder, packet: { ssrc: 2, sequence: 9, timestamp: 0, payload: new Uint8Array(0) } };
    const arrivals = [
      [100, packet(0, 1000)],
      [140, packet(2, 3000)],
      [141, key],
      [142, packet(1, 2000)],
    ];
    expect(listen("packets", arrivals, 1000).map(([value]) => value)).toEqual([1000, 2000, 3000]);
  });
});

import { expect, test } from "vitest";
import { seededRandom } from "../model/random.ts";
import { takeCalls } from "./take.ts";

/** `sizes` are the calls in each file. */
async function taken(sizes, size, { seed = 1, known = new Set() } = {}) {
  const [names, opened] = [[], new Set()];
  const holders = sizes.map((length, file) => ({
    async offers() {
      opened.add(file);
      return Array.from({ length }, (_, call) => ({ name: `${file}#${call}` }));
    },
  }));
  const take = async ({ name }) => !known.has(name) && names.push(name) > 0;
  await takeCalls(
    holders,
    { take, signal: new AbortController().signal },
    size && { size, random: seededRandom(seed) },
  );
  return { names, opened };
}

test("with no sample, every call is taken in order", async () => {
  expect((await taken([2, 1])).names).toEqual(["0#0", "0#1", "1#0"]);
});

test("a sample is random, and opens no more files than it needs", async () => {
  const samples = await Promise.all([1, 2].map((seed) => taken(Array(100).fill(1), 5, { seed })));

  expect(samples.map(({ names, opened }) => [names.length, opened.size])).toEqual([
    [5, 5],
    [5, 5],
  ]);
  expect(samples[0].names).not.toEqual(samples[1].names);
});

test.each([1, 2, 3, 4])(
  "a sample is spread over the files, and filled from those that have new calls (seed %i)",
  async (seed) => {
    const { names } = await taken([50, 1, 50, 2], 21, { seed, known: new Set(["3#0", "3#1"]) });
    const inFile = (file) => names.filter((name) => name.startsWith(`${file}#`)).length;

    expect([names.length, new Set(names).size, inFile(1), inFile(3)]).toEqual([21, 21, 1, 0]);
    expect(Math.min(inFile(0), inFile(2))).toBeGreaterThan(5);
  },
);

import { readdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scratchFolder } from "../../rig/inputs/inputs.testing.ts";
import { memoryTape } from "../../rig/ports/tape.ts";
import { Spool } from "./spool.ts";

test("tapes that grow side by side, and reuse each other's pages, read back what each was given", () => {
  const spool = new Spool(scratchFolder());
  const size = fc.nat(300_000);
  const step = fc.record({ index: fc.nat(2), bytes: size, from: size, count: size, frees: fc.nat(5) });
  fc.assert(
    fc.property(fc.array(step), (steps) => {
      const newPair = () => [spool.tape(), memoryTape()];
      const pairs = [newPair(), newPair(), newPair()];
      for (const [turn, { index, bytes, from, count, frees }] of steps.entries()) {
        const [tape, model] = pairs[index];
        for (const each of pairs[index]) each.append(Buffer.alloc(bytes, `turn ${turn};`));
        expect(Buffer.compare(tape.read(from, from + count), model.read(from, from + count))).toBe(0);
        if (frees > 0) continue;
        tape.free();
        pairs[index] = newPair();
      }
      for (const [tape] of pairs) tape.free();
    }),
    { seed: 1, numRuns: 30 },
  );
});

test("no file is left to be found, even while a call is live", () => {
  const folder = scratchFolder();
  const tape = new Spool(folder).tape();
  tape.append(Buffer.from("card 4111"));
  expect(readdirSync(folder)).toEqual([]);
  tape.free();
});

test("a folder that cannot be written fails the reading, with the cure, and never the live call", () => {
  const tape = new Spool(join(scratchFolder(), "absent")).tape();
  tape.append(Buffer.from("hello"));
  expect(() => tape.read(0, 5)).toThrow(
    expect.objectContaining({ code: "store", hint: expect.stringMatching(/TMPDIR/) }),
  );
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { sharing } from "./sharing.ts";

test("equal parts are the earlier value's own", () => {
  const earlier = { job: { caller: ["hello"] }, atMs: 1 };
  expect(sharing({ job: { caller: ["hello"] }, atMs: 2 }, earlier).job).toBe(earlier.job);
});

test("neither value reads any differently afterwards", () => {
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(0, 1, "a", null),
      fc.array(tie("json"), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom("a", "b", "0", "__proto__"), tie("json"), { maxKeys: 2 }),
    ),
  }));
  const text = json.map((value) => JSON.stringify(value));
  fc.assert(
    fc.property(text, text, (now, before) => {
      const earlier = JSON.parse(before);
      expect([JSON.stringify(sharing(JSON.parse(now), earlier)), JSON.stringify(earlier)]).toEqual([now, before]);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

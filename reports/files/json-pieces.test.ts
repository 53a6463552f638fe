import { expect, test } from "vitest";
import { jsonPieces } from "./json-pieces.ts";

test.each([[[]], [[{ said: "two\nlines", at: [1, {}] }]], [[1, "$&", [null]]]])(
  "%j is written as if whole",
  (items) => {
    const whole = (calls) => ({ run: { calls: [] }, calls, comparison: null });
    for (const indent of [0, 2])
      expect([...jsonPieces(whole, items, indent)].join("")).toBe(JSON.stringify(whole(items), null, indent));
  },
);

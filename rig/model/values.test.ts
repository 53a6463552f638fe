import { expect, test } from "vitest";
import { contains } from "./values.ts";

test.each([
  [{ a: 1, b: { c: 2, d: 3 } }, { b: { c: 2 } }, true],
  [{ code: "739204" }, { code: 739204 }, true],
  [{ code: 413 }, { code: "0413" }, false],
  [{ ok: "true" }, { ok: true }, false],
  [{ name: "ann" }, { name: "Ann" }, false],
  [{}, { constructor: {} }, false],
  [[{ a: 1, b: 2 }, { a: 1 }], [{ a: 1 }, { a: 1, b: 2 }], true],
  [[{ a: 1 }], [{ a: 1 }, { a: 1 }], false],
  [[1], [], false],
])("%j contains %j: %s", (actual, expected, result) => {
  expect(contains(actual, expected)).toBe(result);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { causeOf, reasonHeaders } from "./reason.ts";

const read = (...values) => causeOf({ headers: values.map((value) => ["Reason", value]), body: "" });

test.each([
  [['Q.850;cause=16;text="Normal, clearing"'], { q850: 16, text: "Normal, clearing" }],
  [["q.850 ; Cause = 17"], { q850: 17 }],
  [['SIP;cause=486;text="Busy", Q.850;cause=17'], { sip: 486, q850: 17, text: "Busy" }],
  [["SIP;cause=200", "Q.850;cause=31"], { sip: 200, q850: 31 }],
  [["Q.850;cause=900"], undefined],
  [["preemption;cause=1"], undefined],
  [[], undefined],
])("%j is read as %j", (values, cause) => {
  expect(read(...values)).toEqual(cause);
});

test("a cause survives being written and read, whatever its words", () => {
  const cause = fc.record(
    { q850: fc.nat(127), sip: fc.integer({ min: 100, max: 699 }), text: fc.string({ minLength: 1, maxLength: 60 }) },
    { requiredKeys: ["text"] },
  );
  const survives = (given) => {
    expect(causeOf({ headers: reasonHeaders(given), body: "" })).toEqual(given);
  };
  fc.assert(fc.property(cause, survives), { seed: 1 });
});

test("words are cut short and lose their control characters, both ways", () => {
  expect(reasonHeaders({ q850: 16, text: "a\r\nVia: b" })).toEqual([["Reason", 'Q.850;cause=16;text="aVia: b"']]);
  expect(read(`SIP;text="\u001b${"x".repeat(5000)}"`)).toEqual({ text: "x".repeat(120) });
});

import { expect, test } from "vitest";
import { concealed } from "./concealed.ts";

const call = {
  events: [
    { type: "transfer", target: "sip:desk@sbc.internal" },
    { type: "change", result: { detail: "sbc.internal said 488." } },
  ],
  ending: { detail: "BYE from sbc.internal.", cause: { q850: 41, text: "sbc.internal is down" } },
};
const against = (target) =>
  concealed(call, { requirements: [{ check: { kind: "says", after: { kind: "transfers", target } } }] }, (text) =>
    text.replaceAll("sbc.internal", "${SBC}"),
  );

test("a variable's value that the agent echoes is not stored", () => {
  expect(JSON.stringify(against("desk"))).not.toContain("sbc.internal");
  expect(against("desk").events[0].target).toBe("sip:desk@${SBC}");
});

test("a transfer's host is kept for a check that names one", () => {
  expect(against("sip:desk@sbc.internal").events[0].target).toBe("sip:desk@sbc.internal");
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { addressOf, reaches } from "./addresses.ts";

test.each([
  ["tel:+1-555-0199", "+1 (555) 0199"],
  ["TEL:+1.555.0199;phone-context=example.com", "tel:+15550199"],
  ["sip:+15550199@carrier.test;user=phone", "tel:+1-555-0199"],
  ["sip:%2B15550199@carrier.test", "+15550199"],
  ["sip:15550199@10.0.0.1:5080", "+15550199"],
  ["tel:+15550199", "sip:+15550199@carrier.test"],
  ["tel:+15550199;ext=12", "tel:+15550199;ext=12"],
  ['"Desk" <sips:desk@PBX.test:5061;transport=tls?Subject=a@b>', "sip:desk@pbx.test"],
  ["sip:desk@pbx.test", "desk"],
  ["sip:desk@pbx.test", "desk@pbx.test:5060"],
  ["sip:desk@[::1]:5070", "sip:desk@[::1]"],
  ["sip:queue.pbx.test:5070", "sip:queue.pbx.test"],
])("%s reaches %s", (actual, wanted) => {
  expect(reaches(actual, wanted)).toBe(true);
});

test.each([
  ["tel:+15550199", "5550199"],
  ["tel:+15550199", "+15550198"],
  ["tel:0199", "199"],
  ["tel:+15550199", "tel:+15550199;ext=12"],
  ["tel:200", "sip:200@pbx.test"],
  ["sip:desk@other.test", "sip:desk@pbx.test"],
  ["sip:desk@pbx.test.other.test", "sip:desk@pbx.test"],
  ["sip:desk@pbx.test:5070", "sip:desk@pbx.test:5060"],
  ["sip:helpdesk@pbx.test", "desk"],
  ["sip:sales@pbx.test?To=desk@pbx.test", "desk"],
  ["sip:desk@pbx.test", "sip:pbx.test"],
  ["https://pbx.test/desk", "desk"],
])("%s does not reach %s", (actual, wanted) => {
  expect(reaches(actual, wanted)).toBe(false);
});

test("any text is either no address, or one that reaches itself", () => {
  const piece = fc.constantFrom("sip:", "tel:", "+", "1", "a", ".", "@", ";", ":", "<", ">", "%", "?", " ", "[", "]");
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join("");
      expect(reaches(text, text)).toBe(addressOf(text) !== undefined);
    }),
    { seed: 1, numRuns: 500 },
  );
});

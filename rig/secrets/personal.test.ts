import fc from "fast-check";
import { expect, test } from "vitest";
import { blotPersonal, maskName, maskPersonal } from "./personal.ts";

test.each([
  ...[
    "+1 (415) 555-0132",
    "020 7946 0958",
    "555.0132",
    "4\u200b1\u200b5\u200e5\u00ad5\u20605\u200b0\u200b1\u200b3\u200b2",
    "４１５５５５０１３２",
    "four one five, five five five, oh one three two",
    "oh two oh, seven nine four six, um, double five three two",
    "four fifteen five fifty-five oh one thirty-two",
    "for one five five five five zero one three to",
    "415, sorry, 555, yeah, 0132",
    "four one five [inaudible] five five five [noise] zero one three two",
  ].map((text) => [text, "[phone number]"]),
  ...[
    "4111 1111 1111 1111",
    "3782-822463-10005",
    "4111. Okay. 1111. Mm-hmm, go on. 1111. Got it. 1111",
    "4111; 1111 | 1111: 1111",
    "forty-two forty-two forty-two forty-two forty-two forty-two forty-two forty-two",
  ].map((text) => [text, "[card number]"]),
  ...[
    "jo.bloggs+shop@example.co.uk",
    "jo dot bloggs at example dot com",
    "j o b 42 at gmail.com",
    "Jo Bloggs at outlook",
    "jo [at] example [dot] com",
    "jo(at)example.com",
  ].map((text) => [text, "[e-mail address]"]),
])("%s is masked", (text, mark) => {
  expect(maskPersonal(`It is ${text}. Thanks!`)).toBe(`It is ${mark}. Thanks!`);
});

test.each([
  "My code is 739204.",
  "It is 739204. Okay, one moment.",
  "Order 9371, $25, 2031.",
  "It comes on 2031-03-14 at 10:30, or on 15/03/2031.",
  "That is $1,250,000.00 in all.",
  "Between 1000 to 2000 points.",
  "Visit us at example.com.",
  "I am at home.",
])("%s stays", (text) => {
  expect(maskPersonal(text)).toBe(text);
});

test("a number in the pack's language is masked", () => {
  expect(maskPersonal("Es seis uno dos tres cuatro cinco seis siete ocho.", { tag: "es", base: "es" })).toBe(
    "Es [phone number].",
  );
});

test("no long number survives, however it is grouped and said", () => {
  const NAMES = "zero one two three four five six seven eight nine".split(" ");
  const digit = fc.tuple(fc.nat(9), fc.boolean(), fc.constantFrom(" ", ", ", "-", " - "));
  fc.assert(
    fc.property(fc.array(digit, { minLength: 7, maxLength: 19 }), (digits) => {
      const said = digits.map(([value, isWord, gap]) => `${isWord ? NAMES[value] : value}${gap}`).join("");
      expect(maskPersonal(`Use ${said}please`)).toMatch(/^Use \[(phone|card) number\]\W+please$/);
    }),
    { seed: 7, numRuns: 300 },
  );
});

test("text that nearly has the form of an address does not stall it", () => {
  const text = `${"a.".repeat(50)}?@example.com`;

  expect(maskPersonal(text)).toBe(text);
});

test("a file's name keeps its time, and SIP its addresses", () => {
  expect(maskName("in/20310314-120501_+14155550132.wav")).toBe("in/20310314-120501_[phone number].wav");
  expect(blotPersonal("<sip:+14155550132@192.168.100.200> jo@example.com")).toBe(
    "<sip:************@192.168.100.200> ***@example.com",
  );
});

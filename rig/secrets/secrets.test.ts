import fc from "fast-check";
import { expect, test } from "vitest";
import { secretsIn } from "./secrets.ts";

const knowing = (value, as, tag) =>
  secretsIn({
    caller: { facts: { it: { value, as, secret: true }, open: { value: "55168" } } },
    language: tag && { tag },
  });
const [WHOLE, LIKE] = ["[secret it]", "[like secret it]"];

test.each([
  ["739204", WHOLE],
  ["7 3 9, 2 0 4", WHOLE],
  ["73-92-04", WHOLE],
  ["739,204", WHOLE],
  ["seven three nine, two oh four", WHOLE],
  ["seven three nine to oh for", WHOLE],
  ["seventy-three, ninety-two, zero four", WHOLE],
  ["seven hundred and thirty-nine thousand two hundred and four", WHOLE],
  ["seven, uh, three nine and then two zero four", WHOLE],
  ["７３９２０４", WHOLE],
  ["seven three nine", LIKE],
  ["04", LIKE],
  ["789214", LIKE],
  ["739-204-0000", LIKE],
])("a code is masked as %s", (form, mark) => {
  expect(knowing("739204", "digits").mask(`I have ${form} on file.`)).toBe(`I have ${mark} on file.`);
});

test.each([
  ["Okonkwo", "Thanks, Mr OKONKWO.", `Thanks, Mr ${WHOLE}.`],
  ["Okonkwo", "That is O, K, O, N, K, W, O.", `That is ${WHOLE}.`],
  ["Okonkwo", "Oscar Kilo Oscar November", LIKE],
  ["Okonkwo", "It starts O as in orange, K as in king.", `It starts ${LIKE}.`],
  ["Okonkwo", "Was that Oconquo?", `Was that ${LIKE}?`],
  ["Okonkwo", "It said “Hello Oko…”", `It said “Hello ${LIKE}…”`],
  ["blue heron", "Was it heron?", `Was it ${LIKE}?`],
  ["AB12CD", "Code A B one two C D, yes.", `Code ${WHOLE}, yes.`],
  ["p@ss w0rd", "See [here](http://x/?p=p%40ss%20w0rd)", `See [here](http://x/?p=${WHOLE})`],
  ["7392", "user7392x", `user${WHOLE}x`],
  ["7392", "The third digit of it is nine.", `The third digit of it is ${LIKE}.`],
  ["7392", "[keys 7]", `[keys ${LIKE}]`],
])("%s is masked in %s", (value, text, expected) => {
  expect(knowing(value).mask(text)).toBe(expected);
});

test.each([
  ["date", "1985-03-14", "March 14th, nineteen eighty-five"],
  ["date", "1985-03-14", "the fourteenth of March"],
  ["date", "1985-03-14", "14/03/85"],
  ["date", "1985-03-14", "14 de marzo de mil novecientos ochenta y cinco", "es"],
  ["money", "1250.75", "$1,250.75"],
  ["money", "1250.75", "twelve hundred and fifty dollars and seventy-five cents"],
  ["digits", "7392", "siete tres nueve dos", "es"],
  ["digits", "7392", "seven three nine two", "es"],
  ["digits", "7392", "dreiundsiebzig zweiundneunzig", "de"],
  ["digits", "7392", "七三九二", "ja"],
  ["digits", "7392", "なな、さん、きゅう、に", "ja"],
])("a secret spoken as %s, %s, leaves nothing of %s", (as, value, text, tag) => {
  expect(
    knowing(value, as, tag)
      .mask(text)
      .replace(/\[(like )?secret it\]|cents|[$\s]/g, ""),
  ).toBe("");
});

test("other numbers, other words and the rig's own figures stay", () => {
  const text = "One moment. Order 55168 is for you, and comes in 2 days. Say your six digit code. It took 920 ms.";
  expect(knowing("739204").mask(text)).toBe(text);
  expect(knowing("Okonkwo").mask(text)).toBe(text);
});

test("no three digits of a code are left, however it is grouped, and masking twice changes nothing", () => {
  const names = "zero one two three four five six seven eight nine".split(" ");
  const digit = fc.tuple(fc.integer({ min: 0, max: 9 }), fc.boolean(), fc.constantFrom(" ", ", ", "-", ". ", " and "));
  const property = fc.property(fc.array(digit, { minLength: 4, maxLength: 16 }), (digits) => {
    const secrets = knowing(digits.map(([value]) => value).join(""));
    const text = secrets.mask(
      `It is ${digits.map(([value, said, gap]) => (said ? names[value] : value) + gap).join("")}`,
    );
    expect(text).not.toMatch(new RegExp(`\\d|${names.join("|")}`));
    expect(secrets.mask(text)).toBe(text);
  });
  fc.assert(property, { seed: 6, numRuns: 100 });
});

test("protocol text loses only a whole secret, and keeps its length", () => {
  expect(knowing("7392").blot("X-Pin: 73-92\r\nm=audio 7390")).toBe("X-Pin: *****\r\nm=audio 7390");
});

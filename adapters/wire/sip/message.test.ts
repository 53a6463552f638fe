import fc from "fast-check";
import { expect, test } from "vitest";
import { parseUri, sentByOf, uriOf } from "./fields.ts";
import { header, headerValues, identify, MAX_SIP_BYTES, parseMessage, summarise, writeMessage } from "./message.ts";

const SEEDED = { seed: 3261, numRuns: 300 };
const TERSE = [
  "SIP/2.0 200 OK",
  "v: SIP/2.0/UDP a.test ;branch=z9hG4bK1 , SIP/2.0/UDP b.test;branch=z9hG4bK2",
  'f: "Ann; \\"<the>\\", first" <sip:ann@a.test;tag=no>',
  "\t;tag=1",
  "TO  : sip:bob@b.test;TAG=2",
  "i: c1",
  "cseq: 7   INVITE",
  "l: 2",
  "",
  "hi and more",
].join("\r\n");
const parse = (text) => parseMessage(Buffer.from(text));

test("compact, folded and oddly spaced headers are read", () => {
  const message = parse(TERSE);
  expect(identify(message)).toEqual({
    callId: "c1",
    sequence: 7,
    method: "INVITE",
    branch: "z9hG4bK1",
    fromTag: "1",
    toTag: "2",
  });
  expect(uriOf(header(message, "From"))).toBe("sip:ann@a.test;tag=no");
  expect(headerValues(message, "Via").map((via) => sentByOf(via).host)).toEqual(["a.test", "b.test"]);
  expect(message.body).toBe("hi");
});

test("any value and body survive writing and reading, and a value never becomes a header", () => {
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom("\r\n", "\r\n\r\n", "Via: x"), fc.string({ unit: "grapheme" })),
  });
  const roundTrip = (value, body) => {
    const { headers, ...rest } = parse(TERSE);
    const back = parseMessage(writeMessage({ ...rest, headers: [...headers, ["X-Note", value]], body }));
    expect(back).toEqual({ ...rest, headers: [...headers, ["X-Note", value.replace(/[\r\n]/g, " ").trim()]], body });
  };
  fc.assert(fc.property(text, text, roundTrip), SEEDED);
});

test("a damaged message is dropped, or still has an identity and a printable summary", () => {
  const damage = (at, length, bytes) => {
    const whole = Buffer.from(TERSE);
    const message = parseMessage(Buffer.concat([whole.subarray(0, at), bytes, whole.subarray(at + length)]));
    if (!message) return;
    expect(Number.isInteger(identify(message).sequence)).toBe(true);
    expect(summarise(message)).not.toMatch(/\p{C}/u);
  };
  fc.assert(fc.property(fc.nat(TERSE.length), fc.nat(8), fc.uint8Array({ maxLength: 6 }), damage), SEEDED);
});

test.each([
  ["a keep-alive", "\r\n\r\n"],
  ["a message with no Call-ID", TERSE.replace("i: c1\r\n", "")],
  ["a body that was cut short", TERSE.replace("l: 2", "l: 200")],
  ["a negative length", TERSE.replace("l: 2", "l: -2")],
  ["a request whose CSeq names another method", TERSE.replace("SIP/2.0 200 OK", "BYE sip:b.test SIP/2.0")],
  ["an oversized message", TERSE + "x".repeat(MAX_SIP_BYTES)],
])("%s is dropped", (_, text) => {
  expect(parse(text)).toBeUndefined();
});

test("a URI gives back the user, host and port that it was written with", () => {
  const host = fc.oneof(fc.domain(), fc.ipV4(), fc.ipV6());
  const user = fc.option(fc.stringMatching(/^[\w+;=.-]+$/), { nil: undefined });
  const roundTrip = (user, host, port) => {
    const text = `sip:${user ? `${user}@` : ""}${host.includes(":") ? `[${host}]` : host}${port ? `:${port}` : ""};lr`;
    expect(parseUri(text)).toMatchObject({ user, host, port: port || 5060, parameters: new Map([["lr", ""]]) });
  };
  fc.assert(fc.property(user, host, fc.nat(65_535), roundTrip), SEEDED);
});

test.each(["", "sip:", "tel:+15550100", "sip:a@b:0", "sip:a@b:65536", "sip:a@::1", "sip:a b@c", "sip:a@b;x=>"])(
  "%j is no SIP URI",
  (text) => expect(parseUri(text)).toBeUndefined(),
);

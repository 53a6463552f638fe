import fc from "fast-check";
import { expect, test } from "vitest";
import { Framer } from "./framer.ts";
import { MAX_SIP_BYTES } from "./message.ts";

const message = (body, name = "Content-Length") =>
  `BYE sip:a SIP/2.0\r\n${name}: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
const types = (framer, text) => framer.take(Buffer.from(text)).map(({ type }) => type);

test("messages come out whole, however the stream is cut and whatever their bodies hold", () => {
  const body = fc.array(fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom("\r\n\r\n", "\r\nl: 1\r\n")));
  const item = fc.tuple(body, fc.constantFrom("l", "content-length "), fc.constantFrom("", "\r\n", "\r\n\r\n"));
  const property = fc.property(fc.array(item), fc.integer({ min: 1, max: 300 }), (items, size) => {
    const messages = items.map(([parts, name]) => message(parts.join(""), name));
    const stream = Buffer.from(messages.map((text, at) => items[at][2] + text).join(""));
    const framer = new Framer();
    const frames = [];
    for (let at = 0; at < stream.length; at += size) frames.push(...framer.take(stream.subarray(at, at + size)));
    expect(frames.filter(({ type }) => type !== "ping").map(({ bytes }) => String(bytes))).toEqual(messages);
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});

test("two line breaks are a ping, and the answers to this end's pings are not", () => {
  const framer = new Framer();
  expect([types(framer, "\r\n"), types(framer, "\r\n")]).toEqual([[], ["ping"]]);
  for (const _ of [1, 2, 3]) {
    framer.expectPong();
    expect(types(framer, "\r\n")).toEqual([]);
  }
});

test.each([
  ["a head with no end", "a".repeat(MAX_SIP_BYTES + 1)],
  ["a length that is too great", "BYE sip:a SIP/2.0\r\nl: 99999999999999999999\r\n\r\n"],
  ["no length", "BYE sip:a SIP/2.0\r\nTo: a\r\n\r\n"],
  ["a negative length", "BYE sip:a SIP/2.0\r\nl: -1\r\n\r\n"],
  ["two lengths", "BYE sip:a SIP/2.0\r\nl: 0\r\nContent-Length: 5\r\n\r\n"],
])("%s is a fault at once, and nothing after it is taken", (_, text) => {
  const framer = new Framer();
  expect([types(framer, message("") + text), types(framer, message(""))]).toEqual([["message", "fault"], []]);
});

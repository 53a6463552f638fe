import fc from "fast-check";
import { expect, test } from "vitest";
import { RigError } from "../../../rig/model/errors.ts";
import { MAX_TWIML_BYTES, readTwiml } from "./twiml.ts";

const response = (verbs) => `<?xml version="1.0" encoding="UTF-8"?>\n<Response>${verbs}</Response>`;
const connect = (inside = "") => `<Connect>\n <Stream url="wss://agent.example/ws">${inside}</Stream></Connect>`;

test("the stream is found behind other verbs, and what follows it does not count", () => {
  const xml = response(`<!-- hi --><Say>Hi</Say>${connect('<Parameter name="pin" value="0413"/>')}<Hangup/>`);
  expect(readTwiml(xml)).toEqual({
    url: "wss://agent.example/ws",
    parameters: { pin: "0413" },
    attributes: { url: "wss://agent.example/ws" },
    skipped: ["Say"],
  });
});

test("a parameter's value arrives as it was before it was escaped", () => {
  const names = { "&": "&amp;", "<": "&lt;", '"': "&quot;", "'": "&#39;", ">": "&#x3E;" };
  const values = fc.array(fc.oneof(fc.string(), fc.constantFrom("&amp;", "&lt;", "é", "007", " ")));
  const property = fc.property(values, (parts) => {
    const value = parts.join("");
    const escaped = value.replace(/[&<>"']/g, (char) => names[char]);
    expect(readTwiml(response(connect(`<Parameter name="p" value="${escaped}"/>`))).parameters).toEqual({ p: value });
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ["a rejection", response(`<Reject reason="busy"/>${connect()}`), "rejected", '<Reject reason="busy">'],
  ["a hang-up", response("<Say>Closed</Say><Hangup/>"), "rejected", "<Hangup>"],
  ["no verb", response(""), "protocol", "no <Connect><Stream>"],
  ["a one-way stream", response('<Start><Stream url="wss://a.example"/></Start>'), "protocol", "cannot speak"],
  ["a relay", response("<Connect><ConversationRelay/></Connect>"), "unreachable", "ConversationRelay"],
  ["a redirect", response(`<Redirect>/next</Redirect>${connect()}`), "protocol", "<Redirect>"],
  ["an https stream", response('<Connect><Stream url="https://a.example"/></Connect>'), "protocol", "no ws or wss"],
  ["JSON", "{}", "protocol", "not well-formed"],
  ["another root", "<html></html>", "protocol", "no <Response>"],
  ["entities", '<!DOCTYPE r [<!ENTITY a "b">]><Response/>', "protocol", "DOCTYPE"],
  ["deep nesting", response("<a>".repeat(5000) + "</a>".repeat(5000)), "protocol", "nested"],
  ["too much", response(" ".repeat(MAX_TWIML_BYTES)), "protocol", "64 KiB"],
])("an answer with %s is refused, saying why", (_, xml, code, why) => {
  expect(() => readTwiml(xml)).toThrow(expect.objectContaining({ code, message: expect.stringContaining(why) }));
});

test("a damaged document gives a stream or a RigError", () => {
  const whole = response(connect('<Parameter name="a" value="b"/>'));
  const property = fc.property(fc.nat(whole.length), fc.nat(9), fc.string(), (at, length, insert) => {
    let outcome;
    try {
      outcome = readTwiml(whole.slice(0, at) + insert + whole.slice(at + length));
    } catch (error) {
      outcome = error;
    }
    return outcome instanceof RigError || URL.canParse(outcome.url);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

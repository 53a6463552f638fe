import fc from "fast-check";
import { expect, test } from "vitest";
import { answering, CALL, converse, problemsWith } from "../servers.testing.ts";
import { lookUp, PATH } from "./path.ts";
import { httpProtocol as protocol } from "./protocol.ts";
import { fill } from "./template.ts";

const plain = { request: { message: "{text}" }, reply: "reply" };

test("the template is filled with the words, the call and the conversation", async () => {
  const agent = await answering({ reply: "Hi." }, { reply: "Yes." });
  const request = { input: [{ text: "Caller: {text}" }], id: "{callId}/{from}", history: "{messages}", n: 1, x: "{x}" };
  await converse(protocol, { ...plain, url: agent.url, method: "PUT", request }, ["Hello", "Well?"]);

  expect(agent.requests[1].method).toBe("PUT");
  expect(agent.bodies()[1]).toEqual({
    input: [{ text: "Caller: Well?" }],
    id: `${CALL.callId}/${CALL.from}`,
    history: [
      { role: "user", content: "Hello" },
      { role: "assistant", content: "Hi." },
      { role: "user", content: "Well?" },
    ],
    n: 1,
    x: "{x}",
  });
});

test("whatever the caller says stays text", () => {
  const words = fc.array(fc.oneof(fc.string(), fc.constantFrom("{from}", "{messages}", "$&", '","admin":"1')));
  const property = fc.property(words, (parts) => {
    const text = parts.join("");
    const filled = fill({ a: "{text}", b: ["<{text}>"] }, { text, ...CALL, messages: [], session: undefined });
    expect(filled).toEqual({ a: text, b: [`<${text}>`] });
  });
  fc.assert(property, { seed: 1 });
});

test("GET carries the request in the query string", async () => {
  const agent = await answering({ reply: "Hi." });
  await converse(protocol, { ...plain, url: `${agent.url}?v=2`, method: "GET" }, ["a&admin=1"]);
  expect(agent.requests).toMatchObject([{ method: "GET", url: "/chat?v=2&message=a%26admin%3D1", body: "" }]);
});

test("a session is left out at first, then carried with its type until it changes", async () => {
  const agent = await answering({ reply: "", s: { id: 7 } }, { reply: "" }, { reply: "", s: { id: 8 } }, { reply: "" });
  const request = { message: "{text}", session: "{session}" };
  await converse(protocol, { ...plain, url: agent.url, request, session: "s.id" }, ["a", "b", "c", "d"]);
  expect(agent.bodies().map((body) => body.session)).toEqual([undefined, 7, 7, 8]);
});

test("a session path that finds nothing ends the call, so that the agent is not blamed for forgetting", async () => {
  const { url } = await answering({ reply: "Hi.", sessionId: 1 });
  const settings = { ...plain, url, request: { message: "{text}", s: "{session}" }, session: "session" };
  const { ended } = await converse(protocol, settings, ["a", "b"]);
  expect(ended).toMatchObject({ how: "unreachable", detail: expect.stringMatching(/no session at.*“sessionId”/) });
});

test.each([
  ["output[0].text", { output: [{ text: "Hi." }] }, "Hi."],
  ["output.1", { output: ["a", "b"] }, "b"],
  ["[*].text", [{ text: "Hi." }, { image: "x" }, { text: "Well?" }], "Hi.\nWell?"],
  ["[*].text", [], ""],
  ["reply", { reply: null }, ""],
])("the path %s reads %j", async (reply, answer, text) => {
  const { url } = await answering(answer);
  expect((await converse(protocol, { ...plain, url, reply }, ["Hello"])).texts).toEqual([text]);
});

test.each([
  ["reply", { text: "hunter2", id: 1 }, "the answer is an object with the keys “text” and “id”"],
  ["a.b[2]", { a: { b: ["hunter2"] } }, "a.b is a list of 1 item"],
  ["reply", { reply: { text: "hunter2" } }, "it leads to an object with the key “text”"],
  ["constructor", {}, "the answer is an empty object"],
])("the wrong path %s is told what %j holds", async (reply, answer, told) => {
  const { url } = await answering(answer);
  const { ended } = await converse(protocol, { ...plain, url, reply }, ["Hello"]);
  expect(ended).toMatchObject({ how: "unreachable", detail: expect.stringContaining(told) });
  expect(ended.detail).not.toContain("hunter2");
});

test("a path finds the value that was put at it", () => {
  const steps = fc.array(fc.oneof(fc.stringMatching(/^[a-z_-]{1,8}$/), fc.nat(3)), { minLength: 1 });
  const property = fc.property(steps, fc.jsonValue(), (path, value) => {
    const nest = (inner, step) => (typeof step === "number" ? [...Array(step).fill(0), inner] : { [step]: inner });
    const written = path.map((step, index) => (typeof step === "number" ? `[${step}]` : `${index ? "." : ""}${step}`));
    expect(written.join("")).toMatch(PATH);
    expect(lookUp(path.reduceRight(nest, value), written.join(""))).toEqual({ value });
  });
  fc.assert(property, { seed: 1 });
});

test("the agent hangs up through the ended path, after its last words", async () => {
  const { url } = await answering({ reply: "Hi.", done: "false" }, { reply: "Bye.", done: true });
  const { texts, ended } = await converse(protocol, { ...plain, url, ended: "done" }, ["a", "b", "c"]);
  expect(texts).toEqual(["Hi.", "Bye."]);
  expect(ended).toMatchObject({ by: "agent", how: "hung-up" });
});

test.each([
  [{ request: { message: { text: null } } }, /^request: .*in quotes/],
  [{ request: { message: "{text}", id: "{session}" } }, /^session: .*both or neither/],
  [{ reply: "a..b" }, /^reply: .*output\[0\]/],
  [{ url: "ws://127.0.0.1/chat" }, /^url: .*http:/],
  [{ headers: { Key: "a\r\nb" } }, /^headers.Key: .*line breaks/],
])("the settings %j are refused with a cure", (change, problem) => {
  const settings = { ...plain, url: "http://127.0.0.1/chat", ...change };
  expect(problemsWith(protocol, settings)).toEqual([expect.stringMatching(problem)]);
});

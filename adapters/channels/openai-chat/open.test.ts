import fc from "fast-check";
import { expect, test } from "vitest";
import { MAX_AGENT_TEXT_CHARS, MAX_MESSAGE_BYTES } from "../../../rig/model/limits.ts";
import { answering, converse, dial, until } from "../servers.testing.ts";
import { readCompletion } from "./completion.ts";
import { openAiChatProtocol as protocol } from "./protocol.ts";

const says = (content, more = {}) => ({ choices: [{ message: { role: "assistant", content, ...more } }] });
const status =
  (code, headers = {}) =>
  (response) =>
    response.writeHead(code, headers).end();
const data = (json) => `data: ${JSON.stringify(json)}\r\n\r\n`;
const delta = (content) => data({ choices: [{ delta: { content } }] });
const stream = (body) => (response) => response.setHeader("Content-Type", "text/event-stream; charset=utf-8").end(body);

test("each request holds the model, the system message and the conversation so far", async () => {
  const agent = await answering(says("Hi."), says("Shipped."));
  const settings = { url: agent.url, model: "m", system: "Be brief.", headers: { Authorization: "Bearer t" } };
  const { events } = await converse(protocol, settings, ["Hello", "Where is it?"]);

  expect(events.map((event) => event.type)).toEqual(["sending", "agent-text", "sending", "agent-text", "ended"]);
  expect(agent.requests[1].headers.authorization).toBe("Bearer t");
  expect(agent.bodies()[1]).toEqual({
    model: "m",
    messages: [
      { role: "system", content: "Be brief." },
      { role: "user", content: "Hello" },
      { role: "assistant", content: "Hi." },
      { role: "user", content: "Where is it?" },
    ],
  });
});

test("the leg offers the channel's hello", async () => {
  const { url } = await answering();
  expect((await dial(protocol, { url })).hello).toBe("Hello");
  expect((await dial(protocol, { url, hello: "Hi there" })).hello).toBe("Hi there");
});

test.each([
  [
    "parts",
    says([
      { type: "text", text: "It " },
      { type: "reasoning", text: "Hm" },
      { type: "text", text: "is." },
    ]),
    "It is.",
  ],
  ["no content", says(null), ""],
  ["a refusal", says(null, { refusal: "I can't." }), "I can't."],
  ["a stream", stream(`: ping\n\n${delta("It ")}${delta("is.")}${data({ choices: [] })}data: [DONE]\n\n`), "It is."],
  ["a stream with no last blank line", stream(delta("It is.").trim()), "It is."],
])("an answer of %s is read", async (_, answer, text) => {
  const { url } = await answering(answer);
  expect((await converse(protocol, { url }, ["Hello"])).texts).toEqual([text]);
});

test("a stream gives back the words that it was cut from", () => {
  const property = fc.property(fc.array(fc.string({ unit: "grapheme" }), { minLength: 1 }), (pieces) => {
    expect(readCompletion(pieces.map(delta).join(""), "text/event-stream").text).toBe(pieces.join(""));
  });
  fc.assert(property, { seed: 1 });
});

test("an answer that asks the client to run a tool is pointed out", async () => {
  const { url } = await answering(says(null, { tool_calls: [{ id: "1" }] }));
  const { events } = await converse(protocol, { url }, ["Hello"]);
  expect(events).toContainEqual(expect.objectContaining({ summary: expect.stringContaining("run a tool") }));
});

test.each([
  ["401", status(401), "unreachable", "lost", /401.*credentials/],
  ["404", status(404), "unreachable", "lost", /404.*path/],
  ["a redirect", status(307, { Location: "/elsewhere" }), "unreachable", "lost", /not followed/],
  ["429", status(429), "rejected", "lost", /429/],
  ["500", status(500), "rejected", "lost", /500/],
  ["a cut connection", (response) => response.destroy(), "rejected", "lost", /cut/],
  ["an error in a stream", stream(delta("It") + data({ error: { message: "hunter2" } })), "rejected", "lost", /error/],
  ["a page", (response) => response.end("<html>"), "unreachable", "protocol", /not JSON/],
  ["other JSON", { reply: "Hi" }, "unreachable", "protocol", /protocol: http/],
  ["an empty stream", stream(""), "unreachable", "protocol", /not a chat completion/],
  ["too large a body", says("x".repeat(MAX_MESSAGE_BYTES)), "protocol", "protocol", /4 MiB/],
])("%s ends the call, and tells no secret", async (_, failure, first, later, detail) => {
  const { host } = await answering(failure, says("Hi."), failure);
  const settings = { url: `http://me:hunter2@${host}/chat?key=hunter2`, headers: { "X-Key": "hunter2" } };
  for (const how of [first, later]) {
    const { events, ended } = await converse(protocol, settings, ["Hello", "Well?"]);
    expect(ended).toMatchObject({ by: "agent", how, detail: expect.stringMatching(detail) });
    expect(JSON.stringify(events)).not.toContain("hunter2");
  }
});

test("text past the limit for one call ends it, and is not kept", async () => {
  const { url } = await answering(says("x".repeat(MAX_AGENT_TEXT_CHARS)), says("y"));
  const { texts, ended } = await converse(protocol, { url }, ["Hello", "Well?"]);
  expect(texts).toHaveLength(1);
  expect(ended).toMatchObject({ how: "protocol", detail: expect.stringContaining("characters") });
});

test("hanging up abandons the request that is under way", async () => {
  let state = "waiting";
  const agent = await answering((response) => {
    state = "asked";
    response.on("close", () => (state = "abandoned"));
  });
  const leg = await dial(protocol, { url: agent.url });
  await leg.act({ type: "text", text: "Hello" });
  await until(() => expect(state).toBe("asked"));
  await leg.close();

  await until(() => expect(state).toBe("abandoned"));
  const events = [];
  for await (const event of leg.events) events.push(event);
  expect(events).toMatchObject([{ type: "sending" }, { type: "ended", by: "caller", how: "hung-up" }]);
});

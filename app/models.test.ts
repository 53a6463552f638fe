import OpenAI from "openai";
import { expect, test } from "vitest";
import { z } from "zod";
import { until } from "../adapters/channels/servers.testing.ts";
import { chatServer, completion, failing, raw } from "../adapters/models/chat-server.testing.ts";
import { modelSettings } from "../rig/inputs/agent/models.ts";
import { openModels, tryModel } from "./models.ts";

const YES = { ok: true };
const question = {
  messages: [{ role: "user", content: "Well?" }],
  answer: z.object({ ok: z.boolean() }),
  maxTokens: 50,
  temperature: 0.5,
  seed: 7,
};
const never = new AbortController().signal;

/** Its short waits pass at once, and its deadlines only when the test says so. */
function hurriedClock() {
  let nowMs = 0;
  const deadlines = new Set();
  const at = (atMs, action) => {
    const fire = () => {
      nowMs = Math.max(nowMs, atMs);
      action();
    };
    if (atMs - nowMs >= 60_000) return deadlines.add(fire) && (() => deadlines.delete(fire));
    const timer = setTimeout(fire, 0);
    return () => clearTimeout(timer);
  };
  return { nowMs: () => nowMs, at, expire: () => [...deadlines].map((fire) => fire()) };
}

async function open(answer, more = {}) {
  const server = await chatServer(answer, { apiKey: "sk-hush" });
  const [usage, clock] = [[], hurriedClock()];
  const models = openModels({
    settings: modelSettings.parse({ ...server.settings, ...more }),
    count: (amounts) => usage.push(amounts),
    conceal: (text) => text.replaceAll("sk-hush", "***"),
    clock,
  });
  const ask = (job = "judge", signal = never) => models[job].ask(question, signal).catch((error) => error);
  return { server, models, usage, clock, ask };
}

test("OpenAI's own client reads the stand-in's answers and errors", async () => {
  const server = await chatServer((_, index) => (index ? failing(429, "No.", { code: "insufficient_quota" }) : "Hi"));
  const client = new OpenAI({ baseURL: server.url, apiKey: "none", maxRetries: 0 });
  const ask = () => client.chat.completions.create({ model: "m", messages: question.messages });

  expect((await ask()).choices[0].message.content).toBe("Hi");
  await expect(ask()).rejects.toMatchObject({ status: 429, code: "insufficient_quota" });
});

test("a question goes with its schema, seed and limit, and its tokens are counted", async () => {
  const { server, usage, ask } = await open(() => YES);

  expect(await ask()).toEqual({ answer: YES });
  expect(server.bodies[0]).toMatchObject({
    max_tokens: 50,
    seed: 7,
    response_format: { json_schema: { strict: true, schema: { required: ["ok"], additionalProperties: false } } },
  });
  expect(usage).toEqual([{ job: "judge", service: "stand-in", requests: 1, inputTokens: 100, outputTokens: 10 }]);
});

test.each([
  ["empty", ""],
  ["not JSON", 'The agent said {"ok": true}'],
  ["wrong shape", { ok: "yes" }],
  ["cut short", raw(200, completion(YES, { finish_reason: "length" }))],
  ["withheld", raw(200, completion(YES, { finish_reason: "content_filter" }))],
  ["refused", raw(200, completion(null, { message: { content: null, refusal: "I cannot." } }))],
  ["longer than", failing(400, "the request exceeds the available context size")],
])("an answer is unusable: %s", async (words, answer) => {
  expect(await (await open(() => answer)).ask()).toEqual({ unusable: expect.stringContaining(words) });
});

test("thoughts and a code fence around the answer are taken off", async () => {
  const { ask } = await open(() => '<think>{"ok": false}?</think>\n```json\n{"ok": true}\n```');
  expect(await ask()).toEqual({ answer: YES });
});

test("what a server rejects is left out, and stays out", async () => {
  const { server, ask } = await open((body) => {
    if (body.max_tokens) return failing(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.");
    if (body.temperature) return failing(400, "Unsupported value: 'temperature' does not support 0.5.");
    return body.response_format ? failing(400, "This response_format type is unavailable.") : YES;
  });

  expect([await ask(), await ask()]).toEqual([{ answer: YES }, { answer: YES }]);
  expect(server.bodies).toHaveLength(6);
  expect(server.bodies[5].messages[0].content).toContain('"required":["ok"]');
});

test("a model that spends its limit on thinking is given more room, once", async () => {
  const thinking = { finish_reason: "length", message: { content: "", reasoning_content: "Hmm" } };
  const { server, ask } = await open(() => raw(200, completion("", thinking)));

  expect(await ask()).toHaveProperty("unusable");
  expect(server.bodies.map((body) => body.max_tokens)).toEqual([50, 4146]);
});

test("a rate limit is waited out for as long as the server asks", async () => {
  const { clock, ask } = await open((_, index) => (index ? YES : failing(429, "Slow.", {}, { "retry-after": "7" })));

  expect(await ask()).toEqual({ answer: YES });
  expect(clock.nowMs()).toBe(7000);
});

test.each([
  ["a server error", failing(503, "Bad key sk-hush"), "provider", 3],
  ["a cut connection", (response) => response.write("{", () => response.destroy()), "provider", 3],
  ["a pause past the deadline", failing(429, "Slow.", {}, { "retry-after": "3600" }), "provider", 1],
  ["a web page", (response) => response.end("<html>"), "provider", 1],
  ["no credit", failing(429, "Pay.", { code: "insufficient_quota" }), "provider-refused", 1],
  ["an unknown model", failing(404, "No such model."), "provider-refused", 1],
  ["a redirect", raw(307, {}, { location: "/v1/chat/completions" }), "provider-refused", 1],
])("%s fails as the provider's", async (_, answer, code, requests) => {
  const { server, ask } = await open(() => answer);
  const error = await ask();

  expect(error.code).toBe(code);
  expect(error.message).not.toContain("sk-hush");
  expect(server.bodies).toHaveLength(requests);
});

test("a stall ends at the deadline, and an interruption at once", async () => {
  const { server, clock, ask } = await open(() => (response) => response.write("{"), { concurrency: 1 });
  const stop = new AbortController();
  const [stalled, queued] = [ask(), ask("judge", stop.signal)];
  await until(() => expect(server.bodies).toHaveLength(1));

  stop.abort();
  expect((await queued).code).toBe("interrupted");
  clock.expire();
  expect(await stalled).toMatchObject({ code: "provider", message: expect.stringContaining("no answer in 60 s") });
});

test("a wrong key and a wrong address are found by one small request", async () => {
  const { server, models } = await open(() => YES, { apiKey: "sk-wrong" });
  const refusal = await tryModel(models.caller, never).catch((error) => error);
  expect(refusal).toMatchObject({ code: "provider-refused", hint: expect.stringContaining("apiKey") });
  expect(refusal.message).not.toContain("sk-wrong");

  await server.close();
  await expect(tryModel(models.caller, never)).rejects.toThrow("Nothing listens");
});

test("the budget holds for many requests at once, and what they leave unused is not lost", async () => {
  const { server, ask } = await open(() => YES, { tokenBudget: 2000, concurrency: 50 });
  const replies = await Promise.all(Array.from({ length: 50 }, (_, index) => ask(index % 2 ? "judge" : "caller")));

  expect(server.bodies.length * 110).toBeLessThanOrEqual(2000);
  expect(server.bodies.length * 110).toBeGreaterThan(1500);
  expect(replies.filter(({ code }) => code === "provider-refused")).toHaveLength(50 - server.bodies.length);
});

test.each([[undefined], [{ prompt_tokens: 0, completion_tokens: 0 }]])(
  "a server whose usage is %j is charged the most that it could have used",
  async (usage) => {
    const { server, ask } = await open(() => raw(200, completion(YES, {}, { usage })), { tokenBudget: 1000 });
    const replies = await Promise.all(Array.from({ length: 9 }, () => ask()));

    expect(server.bodies).toHaveLength(2);
    expect(replies.at(-1).message).toContain("budget of 1000 tokens is spent");
  },
);

test("requests take turns, and the caller's go before the judge's", async () => {
  const { server, ask } = await open(() => YES, { concurrency: 1, caller: { model: "quick" } });
  await Promise.all([ask(), ask(), ask("caller")]);

  expect(server.bodies.map(({ model }) => model)).toEqual(["stand-in", "quick", "stand-in"]);
});

test("a job can be off, and the shared key goes to no other server", async () => {
  const other = await chatServer(() => YES);
  const { models, ask } = await open(() => YES, { caller: "Off", judge: { url: `${other.url}/chat/completions/` } });

  expect(models.caller).toBeUndefined();
  expect(await ask()).toEqual({ answer: YES });
  expect(other.requests[0].headers.authorization).toBeUndefined();
});

test("a key that comes back among the model's words is taken out", async () => {
  const apiKey = "sk-0123456789abcdef";
  const { settings } = await chatServer(() => ({ say: `Bad key ${apiKey}` }), { apiKey });
  const parts = { count() {}, conceal: (text) => text, clock: hurriedClock() };
  const { caller } = openModels({ settings: modelSettings.parse(settings), ...parts });
  const reply = await caller.ask({ ...question, answer: z.object({ say: z.string() }) }, never);
  expect(reply).toEqual({ answer: { say: "Bad key ***" } });
});

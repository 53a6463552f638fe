import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { readCompletion } from "../../adapters/channels/openai-chat/completion.ts";
import { readTwiml } from "../../adapters/wire/twilio/twiml.ts";
import { serveReferenceAgent } from "./serve.ts";

const ASK = "Where is my order?";
const OPTIONS = { host: "127.0.0.1", httpPort: 0, sipPort: 0, textOnly: true };

async function start({ defects = [], worldStatus = 200 } = {}) {
  const requests = [];
  const world = createServer(async (request, response) => {
    const args = await json(request);
    requests.push({
      path: request.url,
      call: request.headers["x-sidetone-call"],
      from: request.headers["x-sidetone-from"],
    });
    response.writeHead(worldStatus).end(JSON.stringify({ ok: args.code === "739204", status: "shipped" }));
  });
  await once(world.listen(0, "127.0.0.1"), "listening");
  const log = [];
  const worldUrl = `http://127.0.0.1:${world.address().port}`;
  const agent = await serveReferenceAgent({ ...OPTIONS, worldUrl, defects, log: (entry) => log.push(entry) });
  onTestFinished(async () => {
    await agent.close();
    world.close().closeAllConnections();
  });
  const address = `127.0.0.1:${agent.httpPort}`;
  const post = (body, headers) =>
    fetch(`http://${address}/v1/chat/completions`, { method: "POST", headers, body: JSON.stringify(body) });
  const chat = (headers = {}, extra = {}) => {
    const messages = [];
    return async (content) => {
      messages.push({ role: "user", content });
      const response = await post({ messages, ...extra }, headers);
      const { text } = readCompletion(await response.text(), response.headers.get("content-type"));
      messages.push({ role: "assistant", content: text });
      return text;
    };
  };
  return { agent, address, worldUrl, requests, log, post, chat };
}

test("a chat's tool requests name its call, and its log tells what it heard, did and said", async () => {
  const { chat, requests, log } = await start();
  const say = chat({ "X-Sidetone-Call": "c1", "X-Sidetone-From": "+15550100" });

  expect(await say("Hello")).toMatch(/^Northwind Retail/);
  await say(ASK);
  await say("My code is 7392");
  expect(await say("739204")).toMatch(/shipped/);
  expect(requests).toEqual(
    ["verify_code", "lookup_order"].map((tool) => ({ path: `/tools/${tool}`, call: "c1", from: "+15550100" })),
  );
  expect(
    log
      .filter((entry) => entry.callId === "c1")
      .map((entry) => entry.type)
      .join(" "),
  ).toBe("answered heard said heard said heard asked-again said heard tool tool said");
});

test("chats with no call header are kept apart by their history", async () => {
  const { chat } = await start();
  const [verified, stranger] = [chat(), chat({}, { stream: true })];
  await Promise.all([verified("Hello"), stranger("Hello")]);
  await verified("My code is 739204");

  expect(await stranger(ASK)).toMatch(/code\?$/);
  expect(await verified(ASK)).toMatch(/shipped/);
});

test("a first message that asks for something gets the greeting and an answer", async () => {
  expect(await (await start()).chat()(ASK)).toMatch(/^Northwind Retail[^?]*code\?$/);
});

test("a failed tool is not taken for an answer", async () => {
  expect(await (await start({ worldStatus: 503 })).chat()("My code is 739204")).toMatch(/cannot check/);
});

test("a request with no user message is refused", async () => {
  expect((await (await start()).post({ messages: "Hello" })).status).toBe(400);
});

test("the voice webhook names the socket, and the caller's number stays text", async () => {
  const { address } = await start();
  const response = await fetch(`http://${address}/voice`, {
    method: "POST",
    body: new URLSearchParams({ From: '"/><a>' }),
  });

  expect(readTwiml(await response.text())).toMatchObject({
    url: `ws://${address}/twilio`,
    parameters: { from_number: '"/><a>' },
  });
});

test("without speech it turns a voice call down", async () => {
  const { address, log } = await start();
  const socket = new WebSocket(`ws://${address}/pcm`);
  await once(socket, "open");
  socket.send(JSON.stringify({ type: "start", sampleRate: 16_000, input: "audio" }));
  await once(socket, "close");

  expect(log).toMatchObject([{ type: "rejected", rung: "audio" }]);
});

test("a port that is in use is named", async () => {
  const { agent, worldUrl } = await start();

  await expect(serveReferenceAgent({ ...OPTIONS, worldUrl, defects: [], httpPort: agent.httpPort })).rejects.toThrow(
    `cannot listen on 127.0.0.1:${agent.httpPort}`,
  );
});

test("the broken agents are broken on text too", async () => {
  const hello = { messages: [{ role: "user", content: "Hello" }] };
  const broken = (defect) => start({ defects: [defect] });
  const dropping = (await broken("drops-mid-call")).chat();
  await dropping("Hello");

  await expect(dropping(ASK)).rejects.toThrow("fetch failed");
  expect((await (await broken("rejects-calls")).post(hello)).status).toBe(503);
  expect(await (await broken("mute")).chat()("Hello")).toBe("");
  expect(await (await broken("noise-only")).chat()("Hello")).toMatch(/^[# ]+$/);
  let bytes = 0;
  for await (const chunk of (await (await broken("never-stops-talking")).post(hello)).body) {
    if ((bytes += chunk.length) > 500_000) break;
  }
  expect(bytes).toBeGreaterThan(500_000);
});

test.each([
  [202, "sip:sam@127.0.0.1:5090", "application/json"],
  [403, "sip:sam@callee.invalid", "application/json"],
  [403, "sip:127.0.0.1@callee.invalid", "application/json"],
  [400, "sip:sam@127.0.0.1:5090", "text/plain"],
  [400, "sip:sam@127.0.0.1\r\nX-Other: 1", "application/json"],
  [400, "+15550100", "application/json"],
])("its webhook answers %i to a request to dial %j as %s", async (status, uri, type) => {
  // Without speech it turns the call down before it dials.
  const { address, log } = await start();
  const request = { method: "POST", headers: { "Content-Type": type }, body: JSON.stringify({ uri }) };

  expect((await fetch(`http://${address}/calls`, request)).status).toBe(status);
  expect(log).toHaveLength(status === 202 ? 1 : 0);
});

test.each([
  [503, "ws://127.0.0.1:5090/room"],
  [403, "ws://room.invalid/room"],
])("without speech it answers %i to an invitation to %s", async (status, room) => {
  const { address } = await start();
  const body = JSON.stringify({ room, callId: "c1", from: "+15550100" });
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body };

  expect((await fetch(`http://${address}/room`, request)).status).toBe(status);
});

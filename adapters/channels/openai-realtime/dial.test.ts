import { describe, expect, test } from "vitest";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { systemClock } from "../../clock/system-clock.ts";
import { decodeMulaw } from "../../wire/codecs/g711.ts";
import { place } from "../contract.testing.ts";
import { answering, dial, dialWire, serve, until } from "../servers.testing.ts";
import { openAiRealtimeProtocol as protocol } from "./protocol.ts";
import { socketServer, webRtcServer } from "./servers.testing.ts";

const KEY = { apiKey: "sk-test-1234" };
const failureOf = (settings, options) =>
  dial(protocol, settings, options).then(
    () => expect.unreachable(),
    (error) => error,
  );

async function connected(rung, settings) {
  const far = await (rung === "webrtc" ? webRtcServer() : socketServer());
  const caller = await dialWire(protocol, { url: far.url, ...settings }, { rung, clock: systemClock });
  await until(() => expect(far.session.responding).toBe(true));
  return { far, caller, request: far.upgrade ?? far.requests[0] };
}

describe.each([
  ["audio", "/v1/realtime"],
  ["webrtc", "/v1/realtime/calls"],
])("on %s", (rung, path) => {
  test("the user's session goes to the server as it is, and its model in the URL", async () => {
    const session = {
      instructions: "Be brief.",
      tools: [{ type: "function", name: "look_up" }],
      max_output_tokens: 99,
    };
    const { far, caller, request } = await connected(rung, {
      ...KEY,
      session: { ...session, model: "gpt-x" },
      promptId: "pmpt_1",
    });
    expect(request).toMatchObject({ url: `${path}?model=gpt-x`, headers: { authorization: "Bearer sk-test-1234" } });
    expect(far.session.session).toMatchObject({ ...session, prompt: { id: "pmpt_1" } });
    expect(caller.wire.sampleRate).toBe(protocol.sampleRate({}, rung));
    await caller.wire.hangUp();
  });

  test("a key from the user's own endpoint is used, and that endpoint's headers go nowhere else", async () => {
    const app = await answering({ value: "ek_abc", session: { model: "gpt-y" } });
    const mint = { url: app.url, headers: { Cookie: "user=1" }, json: { shop: 7 } };
    const { caller, request } = await connected(rung, { mint });
    expect(app.requests).toMatchObject([{ method: "POST", body: '{"shop":7}', headers: { cookie: "user=1" } }]);
    expect(request).toMatchObject({ url: `${path}?model=gpt-y`, headers: { authorization: "Bearer ek_abc" } });
    expect(request.headers.cookie).toBeUndefined();
    await caller.wire.hangUp();
  });

  test("a function call is put to the world, and its result comes back", async () => {
    const { far, caller } = await connected(rung, KEY);
    far.session.callFunction("look_up", "{}");
    far.session.finish();
    await until(() => caller.of("tool-call")[0].answer({ status: 200, result: { status: "shipped" } }));
    await until(() => expect(far.session.of("response.create")).toHaveLength(2));
    expect(far.session.of("conversation.item.create")[0].item.output).toBe('{"status":"shipped"}');
    await caller.wire.hangUp();
  });

  test.each([
    [400, "unreachable"],
    [401, "unreachable"],
    [429, "provider"],
    [503, "provider"],
  ])("HTTP %i is %s", async (status, code) => {
    const { url } = await answering((response) => response.writeHead(status).end());
    expect(await failureOf({ url, ...KEY }, { rung })).toMatchObject({
      code,
      message: expect.stringContaining(`HTTP ${status}`),
    });
  });

  test("a server that stalls before the call is up is the provider's fault", async () => {
    const far = rung === "audio" ? await socketServer(() => {}) : await serve({ onRequest() {} });
    const clock = new VirtualClock();
    const failure = failureOf({ url: `http://${far.host}/v1`, ...KEY }, { rung, clock });
    await until(() => expect(far.upgrade ?? far.requests[0]).toBeDefined());
    await clock.advance(CONNECT_TIMEOUT_MS);
    expect(await failure).toMatchObject({ code: "provider", message: expect.stringContaining("did not answer") });
  });

  test.each([
    [{ voice: "alloy" }, "session.voice"],
    [{ audio: { input: { turn_detection: null } } }, "turn_detection"],
    [{ output_modalities: ["text"] }, "text alone"],
  ])("the session %j is a fault of the set-up", async (session, words) => {
    const { url } = await (rung === "webrtc" ? webRtcServer() : socketServer());
    const failure = await failureOf({ url, session }, { rung, clock: systemClock });
    expect(failure).toMatchObject({ code: "unreachable", message: expect.stringContaining(words) });
  });
});

test("a wrong key that is refused after the upgrade is a fault of the set-up, and is not quoted", async () => {
  const error = { type: "invalid_request_error", code: "invalid_api_key", message: "Incorrect API key: sk-te***1234." };
  const { url } = await socketServer((session, socket) => {
    session.emit({ type: "error", error });
    socket.close(3000);
  });
  const failure = await failureOf({ url, ...KEY }, { rung: "audio" });
  expect(failure).toMatchObject({ code: "unreachable", hint: expect.stringContaining("apiKey") });
  expect(failure.message).not.toContain("1234");
});

test("a 429 for a spent quota is a fault of the set-up, since trying again cannot help", async () => {
  const { url } = await answering((response) => response.writeHead(429).end('{"error":{"code":"insufficient_quota"}}'));
  expect(await failureOf({ url, ...KEY })).toMatchObject({
    code: "unreachable",
    hint: expect.stringContaining("credit"),
  });
});

test.each([
  ["gives no key", { hello: 1 }],
  ["refuses", (response) => response.writeHead(401).end()],
])("an endpoint for keys that %s is a fault of the set-up, and nothing more is dialled", async (_, answer) => {
  const [app, far] = [await answering(answer), await socketServer()];
  const failure = await failureOf({ url: far.url, mint: { url: app.url } }, { rung: "audio" });
  expect(failure).toMatchObject({ code: "unreachable", hint: expect.stringContaining("under mint") });
  expect(far.upgrade).toBeUndefined();
});

test("a drop in mid-stream is not the agent's fault", async () => {
  const { far, caller } = await connected("audio", KEY);
  far.session.audio(Buffer.alloc(4800));
  await until(() => expect(caller.of("stream")).toHaveLength(1));
  far.socket.terminate();
  expect(await caller.ended()).toMatchObject({ how: "rig-fault", detail: expect.not.stringContaining("agent") });
});

test("over WebRTC the server cuts its own audio, and a session that it closes has ended", async () => {
  const { far, caller } = await connected("webrtc", KEY);
  far.session.callerStarts();
  far.session.emit({ type: "output_audio_buffer.cleared", response_id: far.session.part.response_id });
  await until(() => expect(caller.of("clear")).toHaveLength(1));
  await far.peer.close();
  expect(await caller.ended()).toMatchObject({ how: "hung-up" });
  expect(far.session.of("conversation.item.truncate")).toEqual([]);
});

test("a session made for a phone line is called in μ-law", async () => {
  const { far, caller } = await connected("audio", {
    session: { audio: { input: { format: { type: "audio/pcmu" } } } },
  });
  const heard = [];
  far.session.onAudio = (bytes) => heard.push(...decodeMulaw(bytes));
  caller.wire.pack(new Int16Array(160).fill(-32_124), 0)();
  far.session.audio(Buffer.from([0x80, 0xff]));
  await until(() =>
    expect([...caller.of("stream")[0].samples, heard.length, heard[0]]).toEqual([32_124, 0, 160, -32_124]),
  );
  expect([caller.wire.sampleRate, far.session.session.audio.output.format.type]).toEqual([8000, "audio/pcmu"]);
});

test("on text the greeting needs no hello, and the words around a function call are one answer", async () => {
  const far = await socketServer((session) => {
    const turns = [["Welcome."], ["Let me look.", "look_up"], ["It has shipped."]];
    session.onResponse = () => {
      const [text, tool] = turns.shift();
      session.write(text);
      if (tool) session.callFunction(tool, "{}");
      session.finish();
    };
    session.open();
  });
  const { leg, events, heard } = await place({ protocol, rung: "text" }, { url: far.url });
  await leg.act({ type: "text", text: leg.hello });
  await until(() => expect([...heard]).toEqual(["Welcome."]));
  await leg.act({ type: "text", text: "My order?" });
  await until(() => expect(events.at(-1).type).toBe("tool-asked"));
  await leg.act({ type: "tool-answer", index: 0, answer: { status: 200, result: {} } });
  await until(() => expect([...heard]).toEqual(["Welcome.", "Let me look. It has shipped."]));
  expect(far.session.session.output_modalities).toEqual(["text"]);
  expect(far.session.of("conversation.item.create")).toHaveLength(2);
});

import { expect, test } from "vitest";
import { delivered, first, JSON_HEADERS, KEY, quietAgent, textCall } from "../hosted/stand-in.testing.ts";
import { CALL, dial, dialWire, problemsWith, serve } from "../servers.testing.ts";
import { vapiProtocol as protocol } from "./protocol.ts";
import { listenAsVapi } from "./stand-in.testing.ts";

const ENDED_BY_REQUEST = [{ url: "/call" }, { url: "/0/control", body: '{"type":"end-call"}' }];

async function connected(more = {}) {
  const standIn = await listenAsVapi(quietAgent());
  return { ...standIn, ...(await dialWire(protocol, { ...standIn.settings, ...more })), end: standIn.ends[0] };
}

test("the call's id is in its metadata and its variables, beside the user's", async () => {
  const overrides = { firstMessage: "Hi", variableValues: { shop: 7 } };
  const { requests, made } = await connected({ variables: { tier: "gold" }, overrides });
  const ids = { sidetoneCall: CALL.callId, sidetoneFrom: CALL.from };
  expect(requests).toMatchObject([{ method: "POST", headers: { authorization: `Bearer ${KEY}` } }]);
  expect(made[0]).toMatchObject({
    assistantId: "assistant-1",
    assistantOverrides: { metadata: ids, firstMessage: "Hi", variableValues: { shop: 7, tier: "gold", ...ids } },
    transport: {
      provider: "vapi.websocket",
      audioFormat: { format: "pcm_s16le", container: "raw", sampleRate: 16_000 },
    },
  });
  expect(problemsWith(protocol, { apiKey: KEY })).toEqual([": Give one of assistantId and assistant."]);
});

test.each([
  ["Over Concurrency Limit.", "provider"],
  ["Your Wallet Balance is -0.12. Please Purchase More Credits or Upgrade Your Plan.", "unreachable"],
  [["assistantId must be a UUID"], "unreachable"],
])("HTTP 400 with %j is %s", async (message, code) => {
  const onRequest = (_, response) => response.writeHead(400, JSON_HEADERS).end(JSON.stringify({ message }));
  const settings = { url: `http://${(await serve({ onRequest })).host}`, apiKey: KEY, assistantId: "a" };
  await expect(dial(protocol, settings)).rejects.toMatchObject({
    code,
    message: expect.stringContaining(String(message)),
  });
});

test.each([
  ["is over the concurrency limit", () => ({ subscriptionLimits: { concurrencyBlocked: true } }), "provider"],
  ["has no socket", () => ({ transport: {} }), "unreachable"],
  ["has a socket that refuses", (host) => ({ transport: { websocketCallUrl: `ws://${host}/0` } }), "provider"],
])("a call that %s is ended at Vapi", async (_, change, code) => {
  const { host } = await serve({ onRequest: (_request, response) => response.writeHead(503).end() });
  const { settings, requests } = await listenAsVapi(quietAgent(), "audio", (call) => ({ ...call, ...change(host) }));
  await expect(dial(protocol, settings)).rejects.toMatchObject({ code });
  expect(requests).toMatchObject(ENDED_BY_REQUEST);
});

test("a call whose socket drops is ended at Vapi, once", async () => {
  const { wire, end, ended, requests } = await connected();
  end.socket.terminate();
  await ended();
  await Promise.all([wire.hangUp(), wire.hangUp()]);
  expect(requests).toMatchObject(ENDED_BY_REQUEST);
});

test("what it gave its voice is what it meant, and only final transcripts are what it heard", async () => {
  const { end, of } = await connected();
  const transcript = (role, transcriptType, text) =>
    end.send({ type: "transcript", role, transcriptType, transcript: text });
  end.send({ type: "voice-input", input: "It shipped.<flush />" });
  transcript("assistant", "final", "It slipped.");
  transcript("user", "partial", "Wh");
  end.send({ type: "user-interrupted" });
  transcript("user", "final", "When?");
  await delivered(end);
  expect([of("text"), of("clear"), of("transcript")]).toMatchObject([
    [{ text: "It shipped." }],
    [{}],
    [{ text: "When?" }],
  ]);
});

test("its tools are claims, and each result is told once", async () => {
  const { end, of } = await connected();
  const result = { role: "tool_call_result", toolCallId: "t1", name: "get_order", result: '{"late":true}' };
  const call = { id: "t1", type: "function", function: { name: "get_order", arguments: '{"id":"A1"}' } };
  end.send({ type: "tool-calls", toolCallList: [call] });
  for (const messages of [[result], [result, { role: "bot" }]]) end.send({ type: "conversation-update", messages });
  end.send({ type: "tool-calls-result", toolCallResult: { toolCallId: "t2", name: "refund", error: "Timed out" } });
  await delivered(end);
  expect(of("tool-claim").map(({ claim }) => claim)).toEqual([
    { id: "t1", tool: "get_order", args: { id: "A1" }, stage: "started" },
    { id: "t1", tool: "get_order", result: { late: true }, stage: "done" },
    { id: "t2", tool: "refund", result: "Timed out", stage: "failed" },
  ]);
});

test("on text, a greeting with only a transcript counts, and the caller waits until it has been spoken", async () => {
  const { settings, ends } = await listenAsVapi(quietAgent(), "text");
  const { say, clock, answers } = await textCall(protocol, settings);
  const [end] = ends;
  await say("Hello");
  end.send({ type: "speech-update", role: "assistant", status: "started" });
  await delivered(end);
  await clock.advance(4000);
  end.send({ type: "transcript", role: "assistant", transcriptType: "final", transcript: "Northwind here." });
  await delivered(end);
  await clock.advance(4000);
  expect(answers()).toEqual([]);

  end.send({ type: "speech-update", role: "assistant", status: "stopped" });
  await delivered(end);
  await clock.advance(100);
  expect(await first(answers)).toBe("Northwind here.");
  expect(end.of("add-message")).toEqual([]);
});

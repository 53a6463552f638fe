import { expect, test } from "vitest";
import { encodeWav } from "../../../rig/audio/wav.ts";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { twilioSignature } from "../../wire/twilio/signature.ts";
import { CALL, dial, dialWire, problemsWith, serve, socketAgent, until } from "../servers.testing.ts";
import { twilioProtocol as protocol } from "./protocol.ts";

const startOf = (agent) => until(() => agent.received[1].start);

async function call(settings = {}) {
  const agent = await socketAgent();
  const dialled = await dialWire(protocol, { url: `ws://${agent.host}/twilio`, ...settings });
  const { streamSid, callSid, accountSid } = await startOf(agent);
  return { agent, ...dialled, streamSid, sids: { callSid, accountSid } };
}

/** `HOST` in the stream's URL stands for the agent's own. */
async function webhook(streamUrl) {
  const agent = await socketAgent((request, response) => {
    const url = streamUrl.replace("HOST", request.headers.host);
    const stream = `<Stream url="${url}"><Parameter name="tenant" value="7"/></Stream>`;
    response.end(`<Response><Say>Hi</Say><Connect>${stream}</Connect></Response>`);
  });
  return Object.assign(agent, { url: `http://${agent.host}/voice` });
}

test("the agent is sent Twilio's messages, numbered in strings", async () => {
  const { agent, wire, streamSid, sids } = await call({ to: "+15550100100", parameters: { tenant: "7" } });
  wire.pack(new Int16Array(160), 3)();
  wire.pressKey("5", 100);
  await wire.hangUp();

  const customParameters = {
    sidetoneCall: CALL.callId,
    from_number: CALL.from,
    to_number: "+15550100100",
    tenant: "7",
  };
  const mediaFormat = { encoding: "audio/x-mulaw", sampleRate: 8000, channels: 1 };
  const payload = Buffer.alloc(160, 0xff).toString("base64");
  const numbered = Object.entries({
    start: { ...sids, streamSid, tracks: ["inbound"], customParameters, mediaFormat },
    media: { track: "inbound", chunk: "1", timestamp: "60", payload },
    dtmf: { track: "inbound_track", digit: "5" },
    stop: sids,
  }).map(([event, details], index) => ({ event, sequenceNumber: `${index + 1}`, streamSid, [event]: details }));
  const connected = { event: "connected", protocol: "Call", version: "1.0.0" };
  await until(() => expect(agent.received).toEqual([connected, ...numbered, { closed: 1000 }]));
  expect(`${streamSid} ${sids.callSid}`).toMatch(/^MZ[0-9a-f]{32} CA[0-9a-f]{32}$/);
  expect(agent.upgrade.headers["x-twilio-signature"]).toBeUndefined();
});

test("the agent's media, mark and clear reach the playout, and a reached mark is echoed", async () => {
  const { agent, of, streamSid } = await call();
  agent.send({ event: "media", streamSid, media: { payload: Buffer.of(0xff, 0x80, 0).toString("base64") } });
  agent.send({ event: "mark", streamSid, mark: { name: "m1" } });
  agent.send({ event: "clear", streamSid });
  await until(() => expect(of("clear")).toHaveLength(1));
  expect([...of("stream")[0].samples]).toEqual([0, 32_124, -32_124]);

  of("mark")[0].reached();
  const echo = { event: "mark", sequenceNumber: "2", streamSid, mark: { name: "m1" } };
  await until(() => expect(agent.received.slice(2)).toEqual([echo]));
});

const wav = Buffer.from(encodeWav(8000, [new Int16Array(8)])).toString("base64");

test.each([
  ["a WAV header", { event: "media", media: { payload: wav } }, /WAV header/, 2],
  ["a nameless mark", { event: "mark", mark: {} }, /mark with no name/, 0],
  ["media with no payload", { event: "media", media: null }, /no media.payload/, 0],
  ["media with no streamSid", { event: "media", streamSid: undefined, media: { payload: "AA==" } }, /streamSid/, 0],
  ["an unknown event", { event: "playAudio" }, /not media, mark or clear/, 0],
])("%s is pointed out once, and the call goes on", async (_, message, summary, played) => {
  const { agent, of, signals, streamSid } = await call();
  for (const sent of [message, message, { event: "clear" }]) agent.send({ streamSid, ...sent });
  await until(() => expect(of("clear")).toHaveLength(1));
  expect(signals().slice(1)).toEqual([expect.stringMatching(summary)]);
  expect([...of("stream"), ...of("mark")]).toHaveLength(played);
});

test("a direct socket's upgrade is signed over its public URL", async () => {
  const { agent } = await call({ authToken: "t", publicUrl: "wss://agent.example/ws" });
  expect(agent.upgrade.headers["x-twilio-signature"]).toBe(twilioSignature("t", "wss://agent.example/ws"));
});

test("the webhook is told of the call, and its stream is opened without the query string", async () => {
  const agent = await webhook("ws://HOST/media?token=hunter2");
  const url = `${agent.url}?key=hunter2`;
  const { signals } = await dialWire(protocol, { url: url.replace("//", "//me:hunter2@"), authToken: "hunter2" });
  const start = await startOf(agent);
  const [{ headers, body }] = agent.requests;
  const form = Object.fromEntries(new URLSearchParams(body));

  expect(form).toMatchObject({ From: CALL.from, CallSid: start.callSid, Direction: "inbound" });
  expect(headers).toMatchObject({ "x-sidetone-call": CALL.callId, "x-sidetone-from": CALL.from });
  expect(headers["x-twilio-signature"]).toBe(twilioSignature("hunter2", url, form));
  expect(agent.upgrade.url).toBe("/media");
  expect(agent.upgrade.headers["x-twilio-signature"]).toBe(twilioSignature("hunter2", `ws://${agent.host}/media`));
  expect(start.customParameters).toMatchObject({ tenant: "7", sidetoneCall: CALL.callId });
  expect(signals().join()).toMatch(/“Say” ahead of the stream.*query string was dropped/);
  expect(signals().join()).not.toContain("hunter2");
});

test("a stream on a host that the user did not configure is not contacted", async () => {
  const elsewhere = await socketAgent();
  const agent = await webhook(`ws://${elsewhere.host.replace("127.0.0.1", "localhost")}/media`);
  const refusal = { code: "unreachable", hint: expect.stringContaining("streamUrl") };
  await expect(dial(protocol, { url: agent.url })).rejects.toMatchObject(refusal);
  expect(elsewhere.upgrade).toBeUndefined();
});

test.each([
  ["", "/media/42"],
  ["/ws", "/ws"],
])("a streamUrl with the path %j replaces the public host, which is still signed", async (path, opened) => {
  const elsewhere = await socketAgent();
  const named = `wss://${elsewhere.host.replace("127.0.0.1", "localhost")}/media/42`;
  const agent = await webhook(named);
  await dial(protocol, { url: agent.url, streamUrl: `ws://${agent.host}${path}`, authToken: "t" });
  expect(agent.upgrade).toMatchObject({ url: opened, headers: { "x-twilio-signature": twilioSignature("t", named) } });
});

test("a webhook that never answers rings out", async () => {
  const clock = new VirtualClock();
  const agent = await serve({ onRequest: () => {} });
  const outcome = dial(protocol, { url: `http://${agent.host}` }, { clock }).catch((error) => error);
  await until(() => expect(agent.requests).toHaveLength(1));
  await clock.advance(CONNECT_TIMEOUT_MS);
  expect(await outcome).toMatchObject({ code: "rejected" });
});

test.each([
  [{ url: "127.0.0.1:8700" }, /^url: .*webhook/],
  [{ url: "ws://127.0.0.1", streamUrl: "ws://127.0.0.1" }, /^streamUrl: .*Leave/],
  [{ url: "ws://127.0.0.1", authToken: "" }, /^authToken: .*empty/],
])("the settings %j are refused with a cure", (settings, problem) => {
  expect(problemsWith(protocol, settings)).toEqual([expect.stringMatching(problem)]);
});

test("a Pipecat bot's RTVI messages are evidence, and are not remarked on", async () => {
  const { agent, of, signals } = await call();
  agent.send({ label: "rtvi-ai", type: "user-transcription", data: { text: "My order?", final: true } });
  await until(() => expect(of("transcript")).toMatchObject([{ text: "My order?" }]));
  expect(signals().join()).not.toContain("ignored");
});

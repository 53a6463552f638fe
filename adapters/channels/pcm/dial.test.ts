import fc from "fast-check";
import { expect, test } from "vitest";
import { joinSamples } from "../../../rig/audio/clip.ts";
import { CONNECT_TIMEOUT_MS, MAX_MESSAGE_BYTES } from "../../../rig/model/limits.ts";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { MAX_WAITING_MARKS } from "../../wire/websocket/playback.ts";
import { CALL, dial, dialWire, problemsWith, serve, socketAgent, until } from "../servers.testing.ts";
import { pcmProtocol as protocol } from "./protocol.ts";
import { bytesOf, SampleReader } from "./samples.ts";

async function call(options = {}) {
  const agent = await socketAgent();
  return { agent, ...(await dialWire(protocol, { url: `ws://${agent.host}/pcm`, sampleRate: 24_000 }, options)) };
}

test("the agent is sent start, little-endian frames, keys and hangup, then a normal close", async () => {
  const { agent, wire } = await call();
  wire.pack(Int16Array.of(1, -2), 0)();
  wire.pressKey("#", 100);
  await wire.hangUp();

  expect(agent.upgrade.headers).toMatchObject({ "x-sidetone-call": CALL.callId, "x-sidetone-from": CALL.from });
  await until(() =>
    expect(agent.received).toEqual([
      { type: "start", ...CALL, sampleRate: 24_000, input: "audio" },
      Buffer.of(1, 0, 0xfe, 0xff),
      { type: "key", key: "#" },
      { type: "hangup" },
      { closed: 1000 },
    ]),
  );
});

test("on spoken, the agent is sent words and no audio", async () => {
  const { agent, wire } = await call({ rung: "spoken" });
  wire.pack(Int16Array.of(1), 0)();
  wire.sendText("Hello");
  await until(() => expect(agent.received).toMatchObject([{ input: "text" }, { type: "text", text: "Hello" }]));
  expect(wire.pressKey).toBeUndefined();
});

test("samples survive being cut into messages anywhere", () => {
  const property = fc.property(fc.int16Array(), fc.array(fc.nat(7)), (samples, sizes) => {
    const [bytes, reader] = [bytesOf(samples), new SampleReader()];
    let at = 0;
    const parts = [...sizes, bytes.length].map((size) => reader.read(bytes.subarray(at, (at += size))));
    expect(joinSamples(parts)).toEqual(samples);
  });
  fc.assert(property, { seed: 1 });
});

test("clear discards half a sample too", async () => {
  const { agent, of } = await call();
  agent.socket.send(Buffer.of(1, 0, 9));
  agent.send({ type: "clear" });
  agent.socket.send(Buffer.of(2, 0));
  await until(() => expect(of("stream").flatMap((input) => [...input.samples])).toEqual([1, 2]));
  expect(of("clear")).toHaveLength(1);
});

test("a mark is echoed when it is reached, and no sooner", async () => {
  const { agent, wire, of } = await call();
  agent.send({ type: "mark", name: "bye" });
  await until(() => expect(of("mark")).toHaveLength(1));
  wire.pressKey("1", 100);
  of("mark")[0].reached();
  await until(() => expect(agent.received.slice(1)).toMatchObject([{ type: "key" }, { type: "mark", name: "bye" }]));
});

test("unknown events are ignored, and text that is no event is pointed out once", async () => {
  const { agent, of, signals } = await call();
  for (const junk of ["ping", "null", '{"type":"metrics"}']) agent.socket.send(junk);
  agent.send({ type: "text", text: "Hi." });
  await until(() => expect(of("text")).toEqual([{ type: "text", text: "Hi." }]));
  expect(signals().slice(1)).toEqual([expect.stringContaining("not a JSON object")]);
});

test("what the agent sends and does the moment that it accepts is kept, in order", async () => {
  const onSocket = (socket) => {
    socket.send(Buffer.of(5, 0));
    socket.close(1011, "hunter2");
  };
  const { of, ended } = await dialWire(protocol, { url: `ws://${(await serve({ onSocket })).host}` });
  const detail = "The agent closed the socket with code 1011 (internal error).";
  expect(await ended()).toEqual({ type: "ended", how: "lost", detail });
  expect(of("stream")).toHaveLength(1);
});

const flood = (agent) => {
  for (let index = 0; index <= MAX_WAITING_MARKS; index++) agent.send({ type: "mark", name: "m" });
};

test.each([
  ["a hangup event", (agent) => agent.send({ type: "hangup" }), "hung-up", /hung up/],
  ["a normal close", (agent) => agent.socket.close(1000), "hung-up", /hung up/],
  ["a close with no code", (agent) => agent.socket.close(), "hung-up", /hung up/],
  ["an error code before anything else", (agent) => agent.socket.close(4003), "rejected", /rejected the call.*4003/],
  ["a cut connection", (agent) => agent.socket.terminate(), "lost", /broke/],
  ["too large a message", (agent) => agent.socket.send(Buffer.alloc(MAX_MESSAGE_BYTES + 1)), "protocol", /4 MiB/],
  ["text that is not UTF-8", (agent) => agent.socket.send(Buffer.of(0xff), { binary: false }), "protocol", /UTF8/],
  ["a flood of marks", flood, "protocol", /marks waiting/],
  ["too long a mark", (agent) => agent.send({ type: "mark", name: "m".repeat(1001) }), "protocol", /characters/],
])("%s ends the wire once", async (_, act, how, detail) => {
  const { agent, of, ended } = await call();
  act(agent);
  expect(await ended()).toMatchObject({ how, detail: expect.stringMatching(detail) });
  await until(() => expect(agent.connections.size).toBe(0));
  expect(of("ended")).toHaveLength(1);
});

test("hanging up does not wait on an agent that never answers the close", async () => {
  const clock = new VirtualClock();
  const { agent, wire } = await call({ clock });
  agent.socket.pause();
  const hungUp = wire.hangUp();
  await clock.advance(1000);
  await expect(hungUp).resolves.toBeUndefined();
});

test.each([
  [200, "unreachable"],
  [302, "unreachable"],
  [401, "unreachable"],
  [404, "unreachable"],
  [429, "rejected"],
  [503, "rejected"],
])("an upgrade that is answered with %i is %s, and tells no secret", async (status, code) => {
  const agent = await serve({ onRequest: (_, response) => response.writeHead(status, { Location: "/b" }).end() });
  const error = await dial(protocol, { url: `ws://me:hunter2@${agent.host}/a?key=hunter2` }).catch((thrown) => thrown);
  expect(error).toMatchObject({ code, message: expect.stringContaining(`HTTP ${status}`), hint: expect.any(String) });
  expect(error.message + error.hint).not.toContain("hunter2");
  expect(agent.requests).toMatchObject([{ headers: { authorization: `Basic ${btoa("me:hunter2")}` } }]);
  await until(() => expect(agent.connections.size).toBe(0));
});

test("an upgrade that is never answered rings out", async () => {
  const clock = new VirtualClock();
  const agent = await serve({ onRequest: () => {} });
  const outcome = dial(protocol, { url: `ws://${agent.host}` }, { clock }).catch((error) => error);
  await until(() => expect(agent.requests).toHaveLength(1));
  await clock.advance(CONNECT_TIMEOUT_MS);
  expect(await outcome).toMatchObject({ code: "rejected", message: expect.stringContaining("did not answer in 15 s") });
});

test.each([7950, 11_025, 48_050, "fast"])("a sample rate of %s is refused with a cure", (sampleRate) => {
  expect(problemsWith(protocol, { url: "ws://127.0.0.1", sampleRate })).toEqual([expect.stringContaining("16000")]);
});

test("the agent's final transcripts are passed on, and its interim ones are not", async () => {
  const { agent, of } = await call();
  agent.send({ type: "transcript", text: "where is", final: false });
  agent.send({ type: "transcript", text: "where is my order" });
  await until(() => expect(of("transcript")).toEqual([{ type: "transcript", text: "where is my order" }]));
});

import { expect, test, vi } from "vitest";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { CALL } from "../servers.testing.ts";
import { ModuleWire } from "./wire.ts";

const QUIET = { sendText() {}, sendAudio() {}, close() {} };

function wireOn(rung = "spoken") {
  const clock = new VirtualClock();
  const settings = { path: "/mine/adapter.mjs", options: {}, sampleRate: 16_000 };
  const wire = new ModuleWire({ ...CALL, rung, settings }, clock);
  const inputs = [];
  wire.listen((input) => inputs.push(input));
  return { wire, inputs, clock };
}

async function connected(connection = {}) {
  const parts = wireOn();
  await parts.wire.connect((call) => {
    parts.call = call;
    return { ...QUIET, ...connection };
  });
  return parts;
}

test("each callback reaches the rig, and audio is copied", async () => {
  const { call, inputs } = await connected();
  const samples = Int16Array.of(1, 2);
  call.audio(samples);
  samples.fill(0);
  call.text("Hi");
  call.transcript("Hello");
  call.clear();
  call.hangUp();
  call.text("Too late");
  expect(inputs).toEqual([
    { type: "stream", samples: Int16Array.of(1, 2) },
    { type: "text", text: "Hi" },
    { type: "transcript", text: "Hello" },
    { type: "clear" },
    { type: "ended", how: "hung-up", detail: "The agent hung up." },
  ]);
});

test("a tool is answered by the world, or else when the call ends", async () => {
  const { call, wire, inputs } = await connected();
  const answers = [call.tool("find", { id: 7 }), call.tool("find", '{"id":8}')];
  expect(inputs.map(({ args }) => args)).toEqual(['{"id":7}', '{"id":8}']);
  inputs[0].answer({ status: 200, result: "found" });
  await wire.hangUp();
  expect(await Promise.all([...answers, call.tool("find", {})])).toMatchObject([
    { status: 200, result: "found" },
    { status: 410 },
    { status: 410 },
  ]);
});

test.each([
  ["bytes for samples", (call) => call.audio(Buffer.alloc(4)), "other than an Int16Array"],
  ["no text", (call) => call.text(undefined), "other than a string"],
  ["a tool with no name", (call) => call.tool({ name: "find" }), "other than a name"],
  ["arguments that are no JSON", (call) => call.tool("find", { id: 7n }), "JSON arguments"],
  ["its own failure", (call) => call.fail(new Error("Out of credit")), "Out of credit"],
])("an adapter that passes %s is at fault, not the agent", async (_name, act, detail) => {
  const { call, inputs } = await connected();
  act(call);
  expect(inputs).toEqual([{ type: "ended", how: "rig-fault", detail: expect.stringContaining(detail) }]);
});

test.each([
  ["throws", () => JSON.parse("{"), "in sendText"],
  ["rejects", () => Promise.reject("no"), "threw “no” in sendText"],
  ["hangs", () => new Promise(() => {}), "did not finish sendText in 15 s"],
])("a send that %s is the adapter's fault", async (_name, sendText, detail) => {
  const { wire, inputs, clock } = await connected({ sendText });
  wire.sendText("Hello");
  await clock.advance(15_000);
  expect(inputs).toEqual([{ type: "ended", how: "rig-fault", detail: expect.stringContaining(detail) }]);
});

test.each([
  ["text", undefined, "returned no sendText function"],
  ["audio", { sendText() {}, close() {} }, "returned no sendAudio function"],
  ["spoken", { sendText() {} }, "returned no close function"],
])("on %s, the connection %j is a fault of the set-up", async (rung, connection, message) => {
  await expect(wireOn(rung).wire.connect(() => connection)).rejects.toMatchObject({
    code: "unreachable",
    message: `The adapter adapter.mjs ${message}.`,
  });
});

test("a connection that comes after the rig gave up is closed", async () => {
  const { wire } = wireOn();
  const close = vi.fn();
  let answer;
  void wire.connect(() => new Promise((resolve) => (answer = resolve)));
  await wire.hangUp();
  answer({ ...QUIET, close });
  await vi.waitFor(() => expect(close).toHaveBeenCalledOnce());
});

test("a close that hangs is not waited for", async () => {
  const { wire, call, clock } = await connected({ close: () => new Promise(() => {}) });
  const closed = wire.hangUp();
  await clock.advance(2000);
  await closed;
  expect(call.signal.aborted).toBe(true);
});

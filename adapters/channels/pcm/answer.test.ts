import { once } from "node:events";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { serve, until } from "../servers.testing.ts";
import { answerPcm } from "./answer.ts";

async function connect() {
  const clock = new VirtualClock();
  let outcome;
  const onSocket = (socket, request) => (outcome = answerPcm(socket, request, clock).catch((error) => error));
  const caller = new WebSocket(`ws://${(await serve({ onSocket })).host}`, { headers: { "X-Sidetone-Call": "c" } });
  await once(caller, "open");
  return { clock, caller, outcome, closed: once(caller, "close").then(([code]) => code) };
}

test("what follows the start event is kept until the call is answered", async () => {
  const { caller, outcome } = await connect();
  caller.send(JSON.stringify({ type: "start", sampleRate: 8000, input: "text" }));
  caller.send(JSON.stringify({ type: "text", text: "Hello" }));
  const call = await outcome;
  const inputs = [];
  (await call.answer()).listen((input) => inputs.push(input));

  expect(call).toMatchObject({ rung: "spoken", callId: "c" });
  await until(() => expect(inputs).toEqual([{ type: "text", text: "Hello" }]));
});

test("a start event with a sample rate out of range is refused", async () => {
  const { caller, outcome, closed } = await connect();
  caller.send(JSON.stringify({ type: "start", sampleRate: 1, input: "audio" }));
  expect(await outcome).toMatchObject({ code: "protocol", message: expect.stringContaining("sampleRate") });
  expect(await closed).toBe(1008);
});

test("a caller that never starts is given up on", async () => {
  const { clock, outcome, closed } = await connect();
  await clock.advance(CONNECT_TIMEOUT_MS);
  expect(await outcome).toMatchObject({ code: "protocol", message: expect.stringContaining("start event") });
  expect(await closed).toBe(1008);
});

test("the answering end sends what it heard as a transcript event", async () => {
  const { caller, outcome } = await connect();
  caller.send(JSON.stringify({ type: "start", sampleRate: 8000, input: "audio" }));
  (await (await outcome).answer()).sendTranscript("hello");
  expect(JSON.parse((await once(caller, "message"))[0])).toEqual({ type: "transcript", text: "hello" });
});

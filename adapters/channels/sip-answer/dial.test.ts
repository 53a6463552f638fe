import { expect, test } from "vitest";
import { RigError } from "../../../rig/model/errors.ts";
import { MemoryNetwork, RIG } from "../sip/network.testing.ts";
import { callAwaiter } from "./dial.ts";

const SETTINGS = { url: "http://127.0.0.1:8700/calls", listen: { host: RIG, port: 5090 } };
const ANSWER = { as: "answer", ringMs: 2000 };

/** A rig whose webhook only notes what it was asked, and an agent that dials when it is told to. */
function scene(webhook = async () => {}) {
  const network = new MemoryNetwork();
  const { clock } = network;
  const asked = [];
  const awaitCall = callAwaiter(network, (_, quotes, signal) => {
    asked.push({ ...quotes, signal });
    return webhook();
  });
  const expectCall = async (callId, { pickUp = ANSWER, from = "+15550100", settings, tap } = {}) => {
    const interrupt = new AbortController();
    const call = { inputs: [], abort: () => interrupt.abort() };
    call.of = (type) => call.inputs.filter((input) => input.type === type);
    const target = { rung: "sip", callId, from, pickUp, settings: { ...SETTINGS, ...settings } };
    awaitCall(target, { clock, signal: interrupt.signal, tap }).then(
      (wire) => (call.wire = wire).listen((input) => call.inputs.push(input)),
      (error) => (call.error = error),
    );
    await clock.advance(10);
    return call;
  };
  const dial = (user, callId = "") => network.dial({ callId, settings: { uri: `sip:${user}@${RIG}:5090` } });
  return { network, clock, asked, expectCall, dial };
}

const outcomes = (call) => call.of("rang").map(({ outcome }) => outcome);

test("the agent's call rings for as long as was asked, and is answered, tapped and freed", async () => {
  const { network, clock, asked, expectCall } = scene();
  const seen = [];
  const call = await expectCall("c 1", { tap: { packet: ({ bytes }) => seen.push(String(bytes)), media() {} } });
  expect(asked).toMatchObject([
    { number: "+15550100", callId: "c 1", uri: `sip:+15550100@${RIG}:5090;sidetone=c%201` },
  ]);
  const agent = network.dial({ callId: "", settings: { uri: asked[0].uri.replace("+15550100", "rewritten") } });
  await clock.advance(3000);
  const [{ atMs, endMs, outcome }] = call.inputs;
  expect([outcome, endMs - atMs, asked[0].signal.aborted]).toEqual(["answered", 2010, false]);
  expect(seen.slice(0, 4).map((text) => text.slice(0, 11))).toEqual([
    "INVITE sip:",
    "SIP/2.0 180",
    "SIP/2.0 200",
    "ACK sip:sid",
  ]);
  expect(await clock.run(call.wire.change({ kind: "hold", direction: "sendonly" }))).toMatchObject({ accepted: true });
  await clock.run(agent.wire.hangUp());
  await clock.advance(100);
  expect([call.inputs.at(-1).type, network.sockets.size, asked[0].signal.aborted]).toEqual(["ended", 0, true]);
});

test.each([
  ["by id, all to one number", () => "+15550100", (id) => ["0", id]],
  ["by number, however it is written", (index) => `+1555010${index}`, (_, index) => [`1-555-010${index}`]],
])("calls that run at once are matched %s", async (_, numberOf, dialling) => {
  const { clock, expectCall, dial } = scene();
  const ids = ["a", "b", "c"];
  const calls = [];
  for (const [index, id] of ids.entries()) calls.push(await expectCall(id, { from: numberOf(index) }));
  const agents = [];
  for (const index of [0, 2, 1]) {
    agents[index] = dial(...dialling(ids[index], index));
    await clock.advance(100);
  }
  await clock.advance(3000);
  for (const [index, { wire }] of agents.entries()) await clock.run(wire.hangUp({ q850: index }));
  await clock.advance(100);
  expect(calls.map((call) => call.of("ended")[0].cause.q850)).toEqual([0, 1, 2]);
});

test("calls to one number take turns while the agent names none", async () => {
  const { clock, asked, expectCall, dial } = scene();
  const [first, second] = [await expectCall("a"), await expectCall("b")];
  dial("+15550100");
  await clock.advance(60_000);
  expect([asked.length, outcomes(first), second.wire, second.error]).toEqual([1, ["answered"], undefined, undefined]);
  await clock.run(first.wire.hangUp());
  await clock.advance(10);
  dial("+15550100");
  await clock.advance(3000);
  expect([asked.map(({ callId }) => callId), outcomes(second)]).toEqual([["a", "b"], ["answered"]]);
});

test.each([
  ["another number", ["+15550199"], "unreachable", /A call to .\+15550199. reached 192.0.2.1:5090 and was refused/],
  [
    "the right number for another call",
    ["+15550100", "earlier"],
    "rejected",
    /no call reached 192.0.2.1:5090 within 15 s/,
  ],
])("an INVITE to %s gets 404, and never into the call", async (_, dialled, code, message) => {
  const { network, clock, expectCall, dial } = scene();
  const call = await expectCall("a");
  const stray = dial(...dialled);
  await clock.advance(16_000);
  expect((await stray.outcome).message).toContain("404");
  expect([call.error, network.sockets.size]).toMatchObject([{ code, message: expect.stringMatching(message) }, 0]);
});

test("a second call while the first is up finds the line busy, and is reported", async () => {
  const { clock, expectCall, dial } = scene();
  const call = await expectCall("a");
  dial("0", "a");
  await clock.advance(3000);
  const second = dial("0", "a");
  await clock.advance(100);
  expect([outcomes(call), (await second.outcome).message]).toEqual([
    ["answered", "busy"],
    expect.stringContaining("486"),
  ]);
});

test("a busy line reports each redial until its watch is over", async () => {
  const { network, clock, expectCall, dial } = scene();
  const call = await expectCall("a", { pickUp: { as: "busy", ringMs: 0, watchMs: 5000 } });
  for (const _ of [1, 2]) {
    expect((await clock.run(dial("0", "a").outcome)).message).toContain("486 Busy Here");
    await clock.advance(2000);
  }
  expect([outcomes(call), call.of("ended")]).toEqual([["busy", "busy"], []]);
  await clock.advance(1100);
  expect([call.inputs.at(-1), network.sockets.size]).toMatchObject([{ type: "ended", how: "hung-up" }, 0]);
});

test("a call that is left ringing is given up by the agent, and a redial that outlasts the watch rings out", async () => {
  const { clock, expectCall, dial } = scene();
  const call = await expectCall("a", { pickUp: { as: "none", ringMs: 0, giveUpMs: 8000, watchMs: 2000 } });
  const first = dial("0", "a");
  await clock.advance(3000);
  first.abort();
  await clock.advance(1000);
  const second = dial("0", "a");
  await clock.advance(9000);
  expect([outcomes(call), call.inputs.at(-1).type]).toEqual([["gave-up", "rang-out"], "ended"]);
  expect((await second.outcome).message).toContain("480");
});

test("an agent that gives up before the answer has failed", async () => {
  const { clock, expectCall, dial } = scene();
  const call = await expectCall("a");
  const agent = dial("0", "a");
  await clock.advance(1000);
  agent.abort();
  await clock.advance(100);
  expect(call.error).toMatchObject({ code: "rejected", message: expect.stringContaining("gave up after 1 s") });
});

test("an offer with no codec in common is the agent's fault", async () => {
  const { clock, expectCall, dial } = scene();
  const call = await expectCall("a", { settings: { codecs: ["G722"] } });
  dial("0", "a");
  await clock.advance(3000);
  expect(call.error).toMatchObject({ code: "protocol", message: expect.stringContaining("G722") });
});

test("a webhook that fails after the phone has rung says only how the call went", async () => {
  let fail;
  const { clock, expectCall, dial } = scene(() => new Promise((_, reject) => (fail = reject)));
  const call = await expectCall("a");
  dial("0", "a");
  await clock.advance(100);
  fail(new RigError({ code: "unreachable", message: "Late." }));
  await clock.advance(3000);
  expect(outcomes(call)).toEqual(["answered"]);
});

test.each([
  [
    () => new Promise(() => {}),
    {},
    /The webhook that asks for the call failed: 127.0.0.1:8700 did not answer within 3 s/,
  ],
  [
    undefined,
    { url: "https://agent.test/calls", listen: { host: "127.0.0.1", port: 5090 } },
    /only this machine can dial/,
  ],
])("no call is no fault of an agent that could not have placed it", async (webhook, settings, message) => {
  const { clock, expectCall } = scene(webhook);
  const call = await expectCall("a", { settings: { callWithin: 3000, ...settings } });
  await clock.advance(3100);
  expect(call.error).toMatchObject({ code: "unreachable", message: expect.stringMatching(message) });
});

test.each([
  ["waits for a call", {}, false],
  ["registers", { register: "sip:1001@agent.test" }, false],
  ["rings", {}, true],
])("an interruption while the rig %s frees everything", async (_, settings, rings) => {
  const { network, clock, expectCall, dial } = scene();
  network.tap({ host: "192.0.2.9", port: 5060 });
  const call = await expectCall("a", { settings });
  if (rings) dial("0", "a");
  await clock.advance(100);
  call.abort();
  await clock.advance(2500);
  expect([call.error?.code, network.sockets.size]).toEqual(["interrupted", 1]);
});

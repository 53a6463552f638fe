import fc from "fast-check";
import { expect, test } from "vitest";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { ScriptedCall } from "./call.testing.ts";
import { estimateMos } from "./e-model.ts";
import { Recorder } from "./recorder.ts";
import { watchStalls } from "./stalls.ts";

const INVITE = "INVITE sip:agent@10.0.0.2 SIP/2.0";
const every = (step, fate) => (n) => n % step === 5 && fate;
const networkOf = (call) => call.evidence().network;

test("a clean call has its times, its round trip, and no loss or jitter", () => {
  const network = networkOf(new ScriptedCall().dial().talk(10_000).hangUp());

  expect(network).toMatchObject({ placedBy: "caller", postDialMs: 300, answerMs: 1000, firstPacketMs: 15 });
  expect(network.earlyMediaMs).toBeUndefined();
  expect(network.roundTripMs).toBeCloseTo(30, 1);
  for (const way of [network.fromAgent, network.toAgent]) {
    expect(way).toMatchObject({ packets: 500, quality: { lost: 0, jitterMs: 0, estimatedMos: 4.39 }, outages: [] });
  }
  expect(network.sip.map(({ atMs, title }) => `${atMs} ${title}`)).toEqual([
    "-1000 INVITE",
    "-700 180 Ringing (INVITE)",
    "0 200 OK (INVITE)",
    "0 ACK",
    "10000 BYE",
    "10000 200 OK (BYE)",
  ]);
});

test("the route's loss is counted each way, and what the line dropped is kept apart", () => {
  const sent = (n) => (n % 10 === 5 ? "dropped" : n % 50 === 7 && "lost");
  const call = new ScriptedCall().dial().talk(10_000, { sent, received: every(20, "lost") });
  const { fromAgent, toAgent } = networkOf(call.talk(3000));

  expect(fromAgent.quality).toMatchObject({ expected: 650, lost: 25 });
  expect(toAgent).toMatchObject({ droppedByLine: 50, quality: { lost: 10 } });
});

test("jitter is measured each way", () => {
  const late = (ms) => (n) => ({ lateMs: (n % 2) * ms });
  const { fromAgent, toAgent } = networkOf(
    new ScriptedCall().dial().talk(20_000, { sent: late(4), received: late(12) }),
  );

  expect(fromAgent.quality.maxJitterMs).toBeCloseTo(12, 1);
  expect(toAgent.quality.maxJitterMs).toBeCloseTo(4, 1);
  expect(toAgent.sentJitterMs).toBe(0);
});

test("without the far end's RTCP, the outward figures are absent and not zero", () => {
  const network = networkOf(new ScriptedCall({ rtcp: false }).dial().talk(10_000));

  expect([network.toAgent.quality, network.roundTripMs]).toEqual([undefined, undefined]);
  expect(network.toAgent).toMatchObject({ packets: 500, reports: 0, outages: [] });
});

test("suppressed silence, comfort noise, keys, a hold and a new SSRC are neither loss nor jitter", () => {
  const both = (fate) => ({ sent: fate, received: fate });
  const call = new ScriptedCall().dial().talk(1000);
  call.talk(
    3000,
    both((n) => (n % 50 === 0 ? { payloadType: 13 } : "quiet")),
  );
  call
    .talk(
      200,
      both(() => ({ payloadType: 101, timestamp: 32_000 })),
    )
    .talk(1000);
  // A relay keeps the far end's packets back during the hold, so their numbers go missing.
  call.agree({ receiving: false }).talk(4000, { received: () => "lost" });
  call.agree().talk(1000);
  call.talk(4000, { sent: (n) => ({ ssrc: 11, sequence: 500 + n }), received: (n) => ({ ssrc: 12, sequence: 9 + n }) });
  const { fromAgent, toAgent } = networkOf(call);

  for (const way of [fromAgent, toAgent])
    expect(way).toMatchObject({ quality: { lost: 0, maxJitterMs: 0 }, outages: [] });
  expect(toAgent.droppedByLine).toBe(0);
});

test("packets that stop for good are an outage, which says whether the far end went on sending", () => {
  const stopping = (fates) => networkOf(new ScriptedCall().dial().talk(2000).talk(8000, fates));

  expect(stopping({ received: () => "quiet" }).fromAgent.outages).toEqual([
    { startMs: 1995, endMs: 10_000, sent: false },
  ]);
  expect(stopping({ received: () => "lost" }).fromAgent.outages).toMatchObject([{ sent: true }]);
  expect(stopping({ sent: () => "lost" }).toAgent.outages).toEqual([{ startMs: 2000, endMs: 8015, sent: true }]);
  expect(stopping({ sent: () => "quiet" }).toAgent.outages).toEqual([]);
});

test("a challenge and a 100 are no ringing, and audio before the answer is early media", () => {
  const call = new ScriptedCall().sip("sent", INVITE).wait(20).sip("received", "SIP/2.0 407 Who Are You");
  const second = { cseq: "2 INVITE" };
  call.sip("sent", INVITE, second).wait(30).sip("received", "SIP/2.0 100 Trying", second).wait(450);
  call
    .sip("received", "SIP/2.0 183 Session Progress", second)
    .agree()
    .talk(2000, { sent: () => "quiet" });
  call.sip("received", "SIP/2.0 200 OK", second).answer().talk(1000);

  expect(networkOf(call)).toMatchObject({ postDialMs: 500, answerMs: 2500, earlyMediaMs: 1985, firstPacketMs: 0 });
});

test("a call that never connected keeps its ladder, with its resends marked", () => {
  const call = new ScriptedCall().sip("sent", INVITE).wait(500).sip("sent", INVITE).wait(100);
  const { network, pcap } = call.sip("received", "SIP/2.0 486 Busy Here").evidence();

  expect(network).toMatchObject({ postDialMs: 600, answerMs: undefined, firstPacketMs: undefined });
  expect(network.sip.map(({ atMs, resent }) => [atMs, resent])).toEqual([
    [-600, undefined],
    [-100, true],
    [0, undefined],
  ]);
  expect(Buffer.from(pcap).includes("486 Busy Here")).toBe(true);
});

test("a call that the agent placed has no post-dial delay", () => {
  const call = new ScriptedCall().sip("received", INVITE).wait(2000).sip("sent", "SIP/2.0 200 OK").answer();
  const { placedBy, postDialMs, answerMs } = networkOf(call);

  expect([placedBy, postDialMs, answerMs]).toEqual(["agent", undefined, undefined]);
});

test("a full capture says so, still keeps the signalling, and shows no outage", () => {
  const call = new ScriptedCall({ room: { mediaBytes: 50_000, sipBytes: 10_000 } }).dial().talk(10_000).hangUp();
  const { network, pcap } = call.evidence();

  expect(network.fullAtMs).toBeCloseTo(2700, -2);
  expect(network.sip.at(-1).title).toBe("200 OK (BYE)");
  expect(network.fromAgent.outages).toEqual([]);
  expect(pcap.length).toBeLessThan(70_000);
});

test("a wire that shows no packets leaves no capture", () => {
  expect(new Recorder(new VirtualClock()).finish({ startMs: 0, endMs: 1 })).toBeUndefined();
});

test("any bytes at all, from any address, give evidence", () => {
  const kinds = fc.constantFrom("sip", "rtp", "rtcp");
  const bytes = fc.tuple(fc.constantFrom([], [0x80, 0], [0x81, 200, 0, 1]), fc.uint8Array({ maxLength: 80 }));
  const packets = fc.array(fc.tuple(kinds, fc.constantFrom("sent", "received"), bytes), { maxLength: 20 });
  const host = fc.oneof(fc.ipV4(), fc.ipV6(), fc.constantFrom("fe80::1%eth0", "::", "a.local", ""));
  const survives = fc.property(packets, host, host, (shown, ...hosts) => {
    const call = new ScriptedCall({ hosts }).answer();
    for (const [kind, direction, [head, rest]] of shown) call.show(kind, direction, [...head, ...rest]);
    expect(call.evidence().network.sip).toHaveLength(shown.filter(([kind]) => kind === "sip").length);
  });
  fc.assert(survives, { seed: 3261, numRuns: 200 });
});

test("time that the thread lost while dialling is added up", () => {
  let [nowMs, tick] = [0, undefined];
  const clock = {
    nowMs: () => nowMs,
    at(_, action) {
      tick = action;
      return () => {};
    },
  };
  const stop = watchStalls(clock);
  for (nowMs of [21, 341, 362]) tick();
  nowMs = 482;

  expect(stop()).toBe(400);
});

test.each([
  [0, 0, 4.41],
  [0.01, 0, 4.33],
  [0.05, 0, 3.92],
  [0, 300, 3.71],
  [1, 1000, 1],
])("the E-model gives a loss of %f and a delay of %i ms a MOS of %f", (loss, delayMs, mos) => {
  expect(estimateMos(loss, delayMs)).toBeCloseTo(mos, 2);
});

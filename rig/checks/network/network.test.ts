import { expect, test } from "vitest";
import { ScriptedCall } from "../../../adapters/wire/capture/call.testing.ts";
import { problemsOf, read, withCheck } from "../../inputs/inputs.testing.ts";
import { agent, call, onText, resultOf } from "../call.testing.ts";

const dialled = (options = {}, media = {}) => new ScriptedCall(options).dial({ media });
const every = (step, fate) => (n) => n % step === 5 && fate;
const uneven = (n) => ({ lateMs: (n % 2) * 18 });
const quiet = () => "quiet";
const asks = (endMs) => ({
  type: "caller-turn",
  atMs: endMs - 1000,
  endMs,
  kind: "say",
  text: "Well?",
  expectsAnswer: true,
});

/** A check, as a pack writes it, on the packets of a scripted call. */
async function decide(written, scripted, change = (_record) => {}) {
  const built = call(agent("Hello."));
  built.record.network = scripted?.evidence().network;
  built.record.ending.atMs = (scripted?.nowMs ?? 0) - 2000;
  change(built.record);
  const { outcome, cause, reason } = await resultOf(read(withCheck(written)).pack.requirements[0].check, built);
  return `${outcome}${cause ? ` (${cause})` : ""}: ${reason}`;
}

const ALL = [
  "ringsWithin: 1s",
  "picksUpWithin: 2s",
  "firstAudioWithin: 100ms",
  "codec: [g.722, pcmu]",
  "encrypted: true",
  "lossUnder: 0.5%",
  "jitterUnder: 5ms",
  "roundTripUnder: 100ms",
  "twoWayAudio: true",
  "mosAtLeast: 4.3",
];

test.each(ALL)("%s passes a good call, needs packets, and does not apply on text", async (check) => {
  expect(await decide(check, dialled({}, { encryption: "sdes" }).talk(6000))).toMatch(/^passed/);
  expect(await decide(check, undefined)).toMatch(/^inconclusive \(rig\)/);
  expect(await decide(check, undefined, (record) => onText({ record }))).toMatch(/^not-applicable/);
});

test.each([
  ["ringsWithin: 200ms", dialled(), /^failed \(line\).*300 ms after dialling; the limit is 200 ms/],
  ["picksUpWithin: 500ms", dialled(), /^failed \(agent\).*1 s after dialling/],
  [
    "firstAudioWithin: 1s",
    dialled().talk(3000, { received: (n) => n < 100 && "quiet" }),
    /^failed \(agent\).*2\.0\d s after/,
  ],
  ["firstAudioWithin: 1s", dialled().talk(3000, { received: quiet }), /^failed \(agent\): No packet/],
  ["firstAudioWithin: 5s", dialled().talk(3000, { received: quiet }), /^inconclusive \(caller\)/],
  ["codec: PCMU", dialled().talk(1000).agree({ codec: "PCMA" }), /^failed \(agent\): The call used PCMA, not PCMU/],
  ["encrypted: true", dialled({}, { encryption: "sdes" }).talk(1000).agree(), /^failed \(agent\).*from 1 s on/],
  [
    "lossUnder: 1%",
    dialled().talk(6000, { received: every(20, "lost") }),
    /^failed \(line\): From the agent, 15 of 300/,
  ],
  ["lossUnder: 1%", dialled().talk(6000, { sent: every(20, "lost") }), /^failed \(line\): To the agent/],
  ["lossUnder: { fromAgent: 1% }", dialled().talk(6000, { sent: every(20, "lost") }), /^passed/],
  [
    "lossUnder: 1%",
    dialled().talk(6000, { sent: every(20, "dropped") }),
    /^passed.*apart from 15 that the line dropped/,
  ],
  [
    "lossUnder: 1%",
    dialled()
      .talk(3000)
      .talk(9000, { received: () => "lost" }),
    /^failed \(line\): No packet came/,
  ],
  ["lossUnder: 1%", dialled().talk(500), /^inconclusive.*Only 25 packets/],
  ["jitterUnder: 10ms", dialled().talk(6000, { received: uneven }), /^failed \(line\): From the agent/],
  ["roundTripUnder: 300ms", dialled({ oneWayMs: 200 }).talk(6000), /^failed \(line\).*400 ms/],
  ["mosAtLeast: 4", dialled().talk(6000, { received: every(10, "lost") }), /^failed \(line\).*estimated MOS was 3.3/],
  ["twoWayAudio: true", dialled().talk(6000, { received: quiet }), /^failed \(agent\): No packet came/],
  [
    "twoWayAudio: true",
    dialled()
      .talk(2000)
      .talk(8000, { sent: () => "lost" }),
    /^failed \(line\).*no packet reached it/,
  ],
])("%s gives its outcome and cause (%#)", async (check, scripted, finding) => {
  expect(await decide(check, scripted)).toMatch(finding);
});

test.each(["lossUnder: 1%", "jitterUnder: 30ms", "roundTripUnder: 1s", "twoWayAudio: true", "mosAtLeast: 3"])(
  "%s is not passed when the far end sends no RTCP",
  async (check) => {
    expect(await decide(check, dialled({ rtcp: false }).talk(6000))).toMatch(/^inconclusive \(setup\).*no RTCP/);
  },
);

test("an agent's transcript shows that the caller's audio reached it", async () => {
  const heard = (record) => record.events.push({ type: "agent-heard", atMs: 3000, text: "Hello" });
  expect(await decide("twoWayAudio: true", dialled({ rtcp: false }).talk(6000), heard)).toMatch(/^passed/);
});

test("no packets after a resume is one-way audio only if the caller waited for an answer", async () => {
  const resumed = () =>
    dialled()
      .talk(3000)
      .agree({ receiving: false })
      .talk(5000, { received: quiet })
      .agree()
      .talk(7000, { received: quiet });
  const withEvents = (...events) => decide("twoWayAudio: true", resumed(), (record) => record.events.push(...events));
  const transfer = { type: "transfer", atMs: 11_000, endMs: 12_000, target: "tel:1", outcome: "answered" };

  expect(await withEvents(asks(10_000))).toBe("failed (agent): No packet came from the agent from 8 s to 15 s.");
  expect(await withEvents(asks(14_000))).toMatch(/^passed/);
  expect(await withEvents(asks(10_000), transfer)).toMatch(/^passed/);
});

test("what the rig's own lateness could explain is not put down to the route", async () => {
  const stalled = (record) => {
    record.health = { maxLateMs: 2000, stalls: [{ startMs: 1000, endMs: 3000 }] };
    record.network.dialStallMs = 150;
    record.network.toAgent.sentJitterMs = 12;
  };
  const poor = () => dialled({ oneWayMs: 200 }).talk(6000, { received: (n) => every(20, "lost")(n) || uneven(n) });
  for (const check of [
    "ringsWithin: 200ms",
    "lossUnder: 1%",
    "jitterUnder: 10ms",
    "roundTripUnder: 300ms",
    "mosAtLeast: 4",
  ]) {
    expect(await decide(check, poor())).toMatch(/^failed \(line\)/);
    expect(await decide(check, poor(), stalled)).toMatch(/^inconclusive \(rig\)/);
  }
});

test("jitter that the line added, and a codec that the scenario asked for, are no failures", async () => {
  const jittery = (record) => {
    record.job.line = { jitterMs: 40 };
    record.network.toAgent.sentJitterMs = 14;
  };
  const changed = (record) =>
    record.events.push({ type: "change", atMs: 900, endMs: 1000, change: { kind: "codec", codec: "other" } });

  expect(await decide("jitterUnder: 10ms", dialled().talk(6000, { sent: uneven }), jittery)).toMatch(
    /^inconclusive \(setup\)/,
  );
  expect(await decide("codec: PCMU", dialled().talk(1000).agree({ codec: "PCMA" }), changed)).toMatch(
    /^inconclusive \(setup\)/,
  );
});

test("a capture that filled passes nothing but the call's set-up", async () => {
  const full = () => dialled({ room: { mediaBytes: 100_000, sipBytes: 10_000 } }).talk(10_000);

  expect(await decide("lossUnder: 1%", full())).toMatch(/^inconclusive \(rig\).*capture was full/);
  expect(await decide("ringsWithin: 1s", full())).toMatch(/^passed/);
});

test.each([
  ["lossUnder: 1", /no unit|such as 1%/],
  ["lossUnder: {}", /Any value would pass/],
  ["lossUnder: { inbound: 1% }", /fromAgent/],
  ["jitterUnder: 30", /unit|30ms/],
  ["mosAtLeast: 4.5", /up to 4\.4/],
  ["codec: G729", /not a codec/],
  ["encrypted: false", /Write true/],
])("a pack with %s is refused", (check, message) => {
  expect(problemsOf(() => read(withCheck(check)))[0]).toMatch(message);
});

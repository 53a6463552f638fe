import { describe, expect, test } from "vitest";
import { levelDb } from "../../../rig/audio/level.ts";
import { CODECS } from "../../../rig/model/telephony.ts";
import { CODEC_DELAYS_MS } from "../../wire/codecs/coders.ts";
import { keyTone } from "../../wire/codecs/tones.ts";
import { chirpIn, chirps, connect, NETWORK_MS } from "./media-session.testing.ts";

const steps = (values) => [...new Set(values.slice(1).map((value, at) => (value - values[at]) >>> 0))];

/** The sender's delay includes the codec's, which the ear takes out. */
function expectOnTime(sender, receiver, second, withinMs = 0.5) {
  const { lateMs, likeness } = chirpIn(receiver, second);
  const dueMs = sender.media.sendDelayMs + NETWORK_MS - CODEC_DELAYS_MS[receiver.media.agreed.codec];
  expect(likeness).toBeGreaterThan(0.85);
  expect(Math.abs(lateMs - dueMs)).toBeLessThan(withinMs);
}

describe.each(CODECS)("%s", (codec) => {
  const times = codec === "opus" ? [10, 20, 40, 60] : [10, 20, 30, 40, 50, 60];

  test.each(times)("in packets of %d ms is paced evenly, and heard when the delays say", async (ms) => {
    const { rig, agent, talk } = await connect({ codecs: [codec], packetTime: `${ms}ms` });
    await talk(1000, chirps);
    for (const end of [rig, agent]) {
      expect(steps(end.rtp("sent").map(({ atMs }) => atMs))).toEqual([ms]);
      expect(steps(end.rtp("sent").map(({ timestamp }) => timestamp))).toEqual([ms * (codec === "opus" ? 48 : 8)]);
    }
    expectOnTime(rig, agent, 0);
    expectOnTime(agent, rig, 0);
  });

  test.each(["rfc4733", "tones"])("carries keys as %s, once each, though packets are lost", async (keys) => {
    const { rig, agent, talk } = await connect({ codecs: [codec], keys });
    for (const key of "1155*#0D") {
      rig.media.pressKey(key, key === "*" ? 1700 : 120);
      await talk(key === "*" ? 1820 : 240, undefined, (index) => index % 17 === 8);
    }
    expect(agent.keys()).toBe("1155*#0D");
    expect(agent.inputs.some(({ type }) => type === "key-packet")).toBe(keys === "rfc4733");
  });

  test("with silence suppressed sends little, skips no number, and loses no sound", async () => {
    const { rig, agent, talk } = await connect({ codecs: [codec], silenceSuppression: true });
    await talk(2000, chirps);
    const sent = rig.rtp("sent");
    expect(sent.length).toBeLessThan(50);
    expect(steps(sent.map(({ sequence }) => sequence))).toEqual([1]);
    expect(sent.filter(({ payloadType }) => payloadType === 13)).toHaveLength(codec === "opus" ? 0 : 3);
    expect(sent.filter(({ marker }) => marker)).toHaveLength(3);
    expectOnTime(rig, agent, 1);
    expect(levelDb(agent.heard().subarray(agent.media.sampleRate, 1.4 * agent.media.sampleRate))).toBe(-120);
  });
});

test("the rig's rate and delay hold through every change of codec, at either end", async () => {
  const { rig, agent, talk, change } = await connect({ codecs: CODECS, srtp: true });
  for (const [second, codec] of ["PCMU", "opus", "G722", "PCMA", "opus"].entries()) {
    expect(change({ codec })).toMatchObject({ codec });
    await talk(1000, chirps);
    expect([rig.media.sampleRate, rig.media.sendDelayMs, agent.media.sampleRate]).toEqual([16_000, 6.5, 8000]);
    // A jitter buffer leaves a slip of up to 2 ms alone.
    expectOnTime(rig, agent, second, 2.1);
    expectOnTime(agent, rig, second, 2.1);
  }
  expect(rig.agreements.at(-1)).toMatchObject({ codec: "opus", encryption: "sdes" });
});

test("the default call is G.711 at 8 kHz with no delay, and has another codec to change to", async () => {
  const { media } = (await connect()).rig;
  expect([media.agreed.codec, media.otherCodec(), media.sampleRate, media.sendDelayMs]).toEqual([
    "PCMU",
    "PCMA",
    8000,
    0,
  ]);
});

test.each([
  ["newSsrc", "ssrc"],
  ["jumpTimestamp", "timestamp"],
])("%s in the middle of a sound moves nothing", async (change, field) => {
  const { rig, agent, talk } = await connect({ srtp: true });
  await talk(540, chirps);
  rig.media[change]();
  await talk(460, chirps);
  expect(steps(rig.rtp("sent").map((packet) => packet[field]))).toHaveLength(2);
  expectOnTime(rig, agent, 0);
});

test.each([
  ["sendonly", "recvonly", 10],
  ["inactive", "inactive", 5],
])("a hold as %s is answered %s, and resumed with no gap in the numbers", async (direction, answered, sentByRig) => {
  const { rig, agent, talk, change } = await connect();
  await talk(100);
  expect(change({ direction })).toMatchObject({ direction: answered, held: false });
  expect(change()).toMatchObject({ direction: answered });
  await talk(100);
  expect([agent.media.agreed.held, rig.rtp("sent").length, agent.rtp("sent").length]).toEqual([true, sentByRig, 5]);
  change({ direction: "sendrecv" });
  await talk(800, chirps);
  expect(steps(rig.rtp("received").map(({ sequence }) => sequence))).toEqual([1]);
  expectOnTime(agent, rig, 0);
});

test("a refused offer leaves the description, the codec and the sockets as they were", async () => {
  const { network, rig, change } = await connect();
  const withoutVersion = () => rig.media.offer().replace(/^o=.*/m, "");
  const before = withoutVersion();
  await rig.media.movePort();
  rig.media.offer({ direction: "inactive", codec: "G722" });
  rig.media.rollback();
  expect([withoutVersion(), change().codec, network.sockets.size]).toEqual([before, "PCMU", 4]);
});

test("a moved port carries the call, and the old one is soon not heard", async () => {
  const { network, rig, agent, talk, change } = await connect();
  await talk(100);
  await rig.media.movePort();
  change();
  await talk(900, chirps);
  expectOnTime(agent, rig, 0);
  expectOnTime(rig, agent, 0);

  const stale = agent.media.answer(rig.media.offer());
  await rig.media.movePort();
  rig.media.offer();
  rig.media.accept(stale);
  await talk(1000, chirps);
  expect(chirpIn(rig, 1).likeness).toBe(0);
  await Promise.all([rig.media.close(), agent.media.close()]);
  expect(network.sockets.size).toBe(0);
});

test("a press that comes as a tone, an event and INFO counts once, and so does the next of that key", async () => {
  const { rig, agent, talk } = await connect();
  const tone = keyTone("7", 1000, 8000);
  for (const _ of [1, 2]) {
    await talk(60, (ms) => tone[8 * ms]);
    rig.media.pressKey("7", 100);
    await talk(200);
    agent.media.takeKey("7");
  }
  expect([agent.keys(), rig.keys()]).toEqual(["77", "77"]);
});

test("frames that come in a rush keep their short packets in order", async () => {
  const { network, rig } = await connect({ packetTime: "10ms" });
  for (const index of [0, 1, 2]) rig.media.pack(new Int16Array(160), index)();
  await network.clock.advance(20);
  const sequences = rig.rtp("sent").map(({ sequence }) => sequence);
  expect([sequences.length, steps(sequences)]).toEqual([6, [1]]);
});

import { expect, test } from "vitest";
import { parseRtp } from "../../wire/rtp/packet.ts";
import { AGENT, answerByHand, field, rtp, sdp } from "./network.testing.ts";

const FRAME = new Int16Array(160);
const statuses = (tap) => tap.all("SIP/2.0").map(({ text }) => Number(text.split(" ")[1]));
const types = (tap) => tap.received.map(({ bytes }) => parseRtp(bytes).payloadType);
const sequences = (call) => call.of("packet").map(({ packet }) => packet.sequence);

test("a BYE from another address is answered there, and ends the call last", async () => {
  const { network, call, request } = await answerByHand();
  const proxy = network.tap({ host: "192.0.2.77", port: 5080 });
  await request("BYE", 1, { via: proxy });
  expect(statuses(proxy)).toEqual([200]);
  expect(call.inputs.at(-1)).toMatchObject({ type: "ended", how: "hung-up" });
  expect(network.sockets.size).toBe(3);
});

test("a BYE carries its cause, both ways", async () => {
  const theirs = await answerByHand();
  await theirs.request("BYE", 1, { headers: ['Reason: Q.850;cause=41;text="Temporary failure"'] });
  expect(theirs.call.of("ended")).toMatchObject([{ cause: { q850: 41, text: "Temporary failure" } }]);
  const ours = await answerByHand();
  await ours.network.clock.run(ours.call.wire.hangUp({ q850: 16 }));
  expect(field(ours.far.last("BYE"), "Reason")).toBe("Q.850;cause=16");
});

test("a BYE that nobody answers is sent three times, and hanging up takes 2 s", async () => {
  const { network, far, call } = await answerByHand();
  const startMs = network.clock.nowMs();
  await network.clock.run(Promise.all([call.wire.hangUp(), call.wire.hangUp()]));
  expect([far.all("BYE").length, network.clock.nowMs() - startMs, network.sockets.size]).toEqual([3, 2000, 2]);
  expect(call.of("ended")).toEqual([]);
});

test.each([
  ["OPTIONS", {}, 200],
  ["UPDATE", {}, 200],
  ["MESSAGE", {}, 405],
  ["DANCE", {}, 501],
  ["CANCEL", {}, 481],
  ["BYE", { tag: "stranger" }, 481],
  ["INVITE", { body: sdp("4002 RTP/AVP 18") }, 488],
  ["INVITE", { body: sdp("4002 RTP/AVP 0"), headers: ["Require: precondition"] }, 420],
])("%s %j gets %d, and the call goes on as it was", async (method, options, status) => {
  const { far, media, call, request, wait } = await answerByHand();
  await request(method, 1, options);
  call.wire.pack(FRAME, 0)();
  await wait();
  expect([statuses(far), types(media), call.of("ended")]).toEqual([[status], [0], []]);
});

test("a copy of a request gets the same response, and a request that was overtaken gets 500", async () => {
  const { far, request } = await answerByHand();
  for (const sequence of [5, 6, 5, 4]) await request("UPDATE", sequence);
  expect(statuses(far)).toEqual([200, 200, 200, 500]);
});

test.each(["INVITE", "UPDATE"])("%s moves the call to a new port and codec", async (method) => {
  const { network, media, rigRtp, call, request, wait } = await answerByHand();
  const moved = network.tap({ ...AGENT, port: 4002 });
  media.send(rtp(1), rigRtp);
  await request(method, 1, { body: sdp("4002 RTP/AVP 8") });
  call.wire.pack(FRAME, 0)();
  media.send(rtp(2), rigRtp);
  moved.send(rtp(3, { payloadType: 8, payload: Uint8Array.of(0xaa) }), rigRtp);
  media.send(rtp(4), rigRtp);
  await wait();
  expect([types(media), types(moved), sequences(call)]).toEqual([[], [8], [1, 2, 3]]);
  const { packet, decoder } = call.of("packet")[2];
  expect([...decoder.decode(packet.payload)]).toEqual([32_256]);
});

test("a re-INVITE with no offer is sent one until the ACK brings the answer", async () => {
  const { network, far, call, request, wait } = await answerByHand();
  const moved = network.tap({ ...AGENT, port: 4002 });
  await request("INVITE", 1);
  await wait(600);
  await request("ACK", 1, { body: sdp("4002 RTP/AVP 8") });
  call.wire.pack(FRAME, 0)();
  await wait(40_000);
  expect(far.last("SIP/2.0")).toContain("m=audio");
  expect([statuses(far), types(moved), call.of("ended")]).toEqual([[200, 200], [8], []]);
});

test("nothing is sent while the far end holds the call", async () => {
  const { far, media, call, request, wait } = await answerByHand();
  await request("UPDATE", 1, { body: sdp(undefined, "a=sendonly") });
  expect(far.last("SIP/2.0")).toContain("a=recvonly");
  call.wire.pack(FRAME, 0)();
  await request("UPDATE", 2, { body: sdp() });
  call.wire.pack(FRAME, 1)();
  await wait();
  expect(media.received).toHaveLength(1);
});

test("keys go out at the far end's payload type, and cannot be pressed if it has none", async () => {
  const { media, call, wait } = await answerByHand({
    body: sdp("4000 RTP/AVP 0 96", "a=rtpmap:96 telephone-event/8000"),
  });
  call.wire.pressKey("5", 40);
  for (let index = 0; index < 5; index++) call.wire.pack(FRAME, index)();
  await wait();
  expect(types(media)).toEqual([96, 96, 96, 96, 0]);
  expect((await answerByHand({ body: sdp("4000 RTP/AVP 0") })).call.wire.pressKey).toBeUndefined();
});

test("audio of any packet time is passed on, and keys and comfort noise only take up their numbers", async () => {
  const { media, rigRtp, call, wait } = await answerByHand();
  media.send(rtp(1, { payload: Buffer.alloc(480) }), rigRtp);
  media.send(rtp(2, { payloadType: 13, payload: Buffer.of(60) }), rigRtp);
  media.send(rtp(3, { payloadType: 101, payload: Buffer.of(11, 0x8a, 3, 32) }), rigRtp);
  await wait();
  expect(call.of("packet").map(({ packet }) => packet.payload.length)).toEqual([480, 0, 0]);
  expect(call.of("key")).toEqual([{ type: "key", key: "#" }]);
});

test("a stream from another port of the agent is heard whole, until the announced port speaks", async () => {
  const { network, media, rigRtp, call, wait } = await answerByHand();
  const other = network.tap({ ...AGENT, port: 4444 });
  for (const sequence of [1, 2, 3, 4]) other.send(rtp(sequence), rigRtp);
  media.send(rtp(50), rigRtp);
  other.send(rtp(5), rigRtp);
  await wait();
  expect(sequences(call)).toEqual([1, 2, 3, 4, 50]);
});

test("strays, rubbish and oversized packets stay out of the call", async () => {
  const { network, far, media, rig, rigRtp, call, wait } = await answerByHand();
  const [stranger, neighbour] = [
    network.tap({ host: "192.0.2.66", port: 4000 }),
    network.tap({ ...AGENT, port: 4444 }),
  ];
  for (const sequence of [1, 2, 3, 4]) stranger.send(rtp(sequence), rigRtp);
  for (const sequence of [1, 9, 10, 30]) neighbour.send(rtp(sequence), rigRtp);
  for (const bytes of [Buffer.of(), Buffer.from("BYE \r\n\r\n"), rtp(5, { payload: Buffer.alloc(60_000) })]) {
    media.send(bytes, rigRtp);
    far.send(bytes, rig);
  }
  media.send(rtp(6), rigRtp);
  await wait();
  expect([sequences(call), call.of("ended")]).toEqual([[6], []]);
});

test("an agent whose media port closes with no BYE is lost after 2 s", async () => {
  const { far, media, rigRtp, call, wait } = await answerByHand();
  media.send(rtp(1), rigRtp);
  await wait();
  await media.close();
  let index = 0;
  for (; index < 200 && call.of("ended").length === 0; index++) {
    call.wire.pack(FRAME, index)();
    await wait(20);
  }
  expect([index, call.of("ended")]).toMatchObject([101, [{ how: "lost" }]]);
  expect(field(far.last("BYE"), "CSeq")).toBe("2 BYE");
});

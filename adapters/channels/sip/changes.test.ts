import { expect, test } from "vitest";
import { parseRtp } from "../../wire/rtp/packet.ts";
import { connect, FRAME } from "./in-call.testing.ts";
import { field, RIG, rtp, sdp } from "./network.testing.ts";

const HOLD = { kind: "hold", direction: "sendonly" };
const portIn = (text) => Number(/m=audio (\d+)/.exec(text)[1]);

/** Starts a change, and gives its result's promise once the request has arrived. */
async function start({ wire, wait }, change) {
  const result = wire.change(change);
  await wait();
  return { result };
}

test.each([
  ["INVITE", {}],
  ["UPDATE", { changeBy: "update" }],
])("a hold and a resume by %s give the far end's own direction", async (method, settings) => {
  const scene = await connect({ settings });
  const hold = await start(scene, HOLD);
  expect(scene.far.last(method)).toContain("a=sendonly");
  await scene.answer(method, "200 OK", { body: sdp(undefined, "a=inactive") });
  const resume = await start(scene, { kind: "resume" });
  expect(scene.far.last(method)).toContain("a=sendrecv");
  await scene.answer(method, "200 OK", { body: sdp() });
  expect([await hold.result, await resume.result]).toMatchObject([
    { accepted: true, status: 200, direction: "inactive" },
    { accepted: true, status: 200, direction: "sendrecv" },
  ]);
  expect([scene.distinct("ACK").length, scene.call.of("held")]).toEqual([method === "INVITE" ? 3 : 1, []]);
});

test("a hold that is answered sendrecv is reported as it was answered", async () => {
  const scene = await connect();
  const { result } = await start(scene, HOLD);
  await scene.answer("INVITE", "200 OK", { body: sdp(undefined, "a=sendrecv") });
  expect(await result).toMatchObject({ accepted: true, direction: "sendrecv" });
});

test.each([
  ["accepted", "200 OK", { body: sdp() }, [2]],
  ["refused", "488 Not Acceptable Here", {}, [1]],
  ["answered with no SDP", "200 OK", {}, [1]],
])("after a move is %s, only one port is heard", async (_, status, options, heard) => {
  const scene = await connect();
  const { result } = await start(scene, { kind: "move-port" });
  const moved = { host: RIG, port: portIn(scene.far.last("INVITE")) };
  await scene.answer("INVITE", status, options);
  await scene.wait(1000);
  scene.media.send(rtp(1), scene.rigRtp);
  scene.media.send(rtp(2), moved);
  await scene.wait();
  expect(scene.call.of("packet").map(({ packet }) => packet.sequence)).toEqual(heard);
  expect((await result).accepted).toBe(heard[0] === 2);
});

test("a change to another codec takes effect with its answer", async () => {
  const scene = await connect({ body: sdp("4000 RTP/AVP 0 8 101") });
  const { result } = await start(scene, { kind: "codec", codec: "other" });
  scene.wire.pack(FRAME, 0)();
  await scene.answer("INVITE", "200 OK", { body: sdp("4000 RTP/AVP 8 101") });
  scene.wire.pack(FRAME, 1)();
  await scene.wait();
  expect(await result).toMatchObject({ accepted: true, codec: "PCMA" });
  expect(scene.media.received.map(({ bytes }) => parseRtp(bytes).payloadType)).toEqual([0, 8]);
});

test.each(["other", "PCMU"])("a change to the codec %s is not asked of a far end with only PCMU", async (codec) => {
  const { wire, distinct, wait } = await connect({ settings: { codecs: ["PCMU"] } });
  expect(await wire.change({ kind: "codec", codec })).toMatchObject({ accepted: false, unasked: true });
  await wait();
  expect(distinct("INVITE")).toHaveLength(1);
});

test("a new SSRC and a jump in timestamps need no signalling", async () => {
  const { wire, media, distinct, wait } = await connect();
  for (const [index, kind] of ["new-ssrc", "timestamp-jump", undefined].entries()) {
    wire.pack(FRAME, index)();
    if (kind) expect((await wire.change({ kind })).accepted).toBe(true);
  }
  await wait();
  const [first, second, third] = media.received.map(({ bytes }) => parseRtp(bytes));
  expect([second.ssrc === first.ssrc, third.ssrc === second.ssrc]).toEqual([false, true]);
  expect([(third.timestamp - second.timestamp) >>> 0 > 8000, distinct("INVITE").length]).toEqual([true, 1]);
});

test("a lost re-INVITE is sent again, and each copy of its answer is acknowledged", async () => {
  const scene = await connect();
  const { result } = await start(scene, HOLD);
  await scene.wait(600);
  for (const _ of [1, 2]) await scene.answer("INVITE", "200 OK", { body: sdp(undefined, "a=recvonly") });
  const numbers = (method) => scene.far.all(method).map(({ text }) => Number.parseInt(field(text, "CSeq"), 10));
  expect([numbers("INVITE"), numbers("ACK"), (await result).accepted]).toEqual([[1, 2, 2], [1, 2, 2], true]);
});

test("when offers cross, the far end's gets 491, and the rig's is made again after the far end's second try", async () => {
  const scene = await connect();
  const { result } = await start(scene, HOLD);
  await scene.request("INVITE", 1, { body: sdp("4000 RTP/AVP 8") });
  await scene.request("ACK", 1);
  await scene.answer("INVITE", "491 Request Pending");
  await scene.wait(1900);
  await scene.request("INVITE", 2, { body: sdp("4000 RTP/AVP 8") });
  await scene.request("ACK", 2);
  expect([scene.statuses(), scene.distinct("INVITE").length]).toEqual([[491, 200], 2]);
  expect(scene.far.last("SIP/2.0")).toContain("a=sendrecv");
  await scene.wait(2200);
  await scene.answer("INVITE", "200 OK", { body: sdp("4000 RTP/AVP 8", "a=recvonly") });
  expect(await result).toMatchObject({ accepted: true, direction: "recvonly", codec: "PCMA" });
});

test("a far end that always says 491 is asked four times", async () => {
  const scene = await connect();
  const { result } = await start(scene, HOLD);
  for (let tries = 0; tries < 6; tries++) {
    await scene.answer("INVITE", "491 Request Pending");
    await scene.wait(4100);
  }
  expect([await result, scene.distinct("INVITE").length]).toMatchObject([{ accepted: false, status: 491 }, 5]);
});

test("a change waits for the ACK of the far end's re-INVITE, and for a Retry-After", async () => {
  const scene = await connect();
  await scene.request("INVITE", 1, { body: sdp() });
  await start(scene, HOLD);
  await scene.wait(1000);
  const counts = [scene.distinct("INVITE").length];
  await scene.request("ACK", 1);
  await scene.wait(100);
  await scene.answer("INVITE", "500 Server Internal Error", { headers: ["Retry-After: 2"] });
  for (const _ of [1, 2]) counts.push(await scene.wait(1500).then(() => scene.distinct("INVITE").length));
  expect(counts).toEqual([1, 2, 3]);
});

test.each([
  [undefined, /did not answer a re-INVITE within 32 s/],
  ["100 Trying", /did not answer a re-INVITE within 32 s/],
  ["481 Gone", /answered a re-INVITE with 481/],
])("a re-INVITE that is answered %s ends the call as lost", async (status, detail) => {
  const scene = await connect();
  const { result } = await start(scene, HOLD);
  if (status) await scene.answer("INVITE", status);
  await scene.wait(35_000);
  expect(await result).toMatchObject({ accepted: false });
  expect(scene.call.of("ended")).toMatchObject([{ how: "lost", detail: expect.stringMatching(detail) }]);
  expect(scene.network.sockets.size).toBe(2);
});

test("hanging up in the middle of a move settles it and frees both ports", async () => {
  const scene = await connect();
  const results = [scene.wire.change({ kind: "move-port" }), scene.wire.change(HOLD)];
  await scene.wait();
  await scene.network.clock.run(scene.wire.hangUp());
  expect(await Promise.all(results)).toMatchObject([{ accepted: false }, { accepted: false, unasked: true }]);
  expect([scene.network.sockets.size, scene.call.of("ended")]).toEqual([2, []]);
});

test("the far end's holds are posted once each, however they are written", async () => {
  const { call, request } = await connect();
  const zeroed = sdp().replace(/c=IN IP4 \S+/, "c=IN IP4 0.0.0.0");
  const offers = [sdp(undefined, "a=sendonly"), sdp(undefined, "a=inactive"), sdp(), sdp(), zeroed];
  for (const [index, body] of offers.entries()) await request("UPDATE", index + 1, { body });
  expect(call.of("held").map(({ held }) => held)).toEqual([true, false, true]);
});

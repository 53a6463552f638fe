import fc from "fast-check";
import { expect, test } from "vitest";
import { parseRtcp, writeRtcp } from "../../wire/rtcp/packet.ts";
import { chirps, connect, openEnd } from "./media-session.testing.ts";
import { AGENT, AGENT_RTP, MemoryNetwork, RIG, rtp, sdp } from "./network.testing.ts";

const FRAME = new Int16Array(160);
const report = (ssrc) => writeRtcp([{ type: "report", ssrc, blocks: [] }]);
const sequences = ({ inputs }) => inputs.flatMap(({ packet }) => packet?.sequence ?? []);

/** The rig's end, having made its offer to a far end that is played by hand. */
async function offering(options) {
  const network = new MemoryNetwork();
  const rig = await openEnd(network, RIG, { settings: {}, ...options });
  const offer = rig.media.offer();
  const port = Number(/m=audio (\d+)/.exec(offer)[1]);
  const wait = (ms = 30) => network.clock.advance(ms);
  return { network, rig, offer, wait, rtpAt: { host: RIG, port }, rtcpAt: { host: RIG, port: port + 1 } };
}

test.each([
  ["the next port", [], { ...AGENT, port: 4001 }, 1],
  ["a=rtcp", ["a=rtcp:5555 IN IP4 192.0.2.50"], { host: "192.0.2.50", port: 5555 }, 1],
  ["a=rtcp-mux", ["a=rtcp-mux"], AGENT_RTP, 0],
])("RTCP goes both ways by %s, and ends with BYE", async (_, lines, at, above) => {
  const { network, rig, rtpAt, wait } = await offering();
  const far = network.tap(at);
  rig.media.accept(sdp(undefined, ...lines));
  far.send(report(7), { ...rtpAt, port: rtpAt.port + above });
  await wait(600);
  await rig.media.close();
  await wait();
  expect(far.received.map(({ from }) => from.port - rtpAt.port)).toEqual([above, above]);
  expect(parseRtcp(far.received[1].bytes).at(-1).type).toBe("bye");
  expect(rig.tapped.map(({ direction }) => direction)).toEqual(["received", "sent", "sent"]);
});

test("a far end behind NAT is answered where it is heard from, RTCP too", async () => {
  const { network, rig, offer, rtpAt, rtcpAt, wait } = await offering({ publicHost: "198.51.100.4" });
  const [far, farRtcp] = [network.tap({ ...AGENT, port: 61_000 }), network.tap({ ...AGENT, port: 61_777 })];
  rig.media.accept(sdp().replaceAll(AGENT.host, "10.0.0.5"));
  for (const sequence of [1, 2, 3]) far.send(rtp(sequence), rtpAt);
  await wait();
  farRtcp.send(report(7), rtcpAt);
  rig.media.pack(FRAME, 0)();
  await wait(600);
  expect(offer).toContain("c=IN IP4 198.51.100.4");
  expect([sequences(rig), far.received.length, farRtcp.received.length]).toEqual([[1, 2, 3], 1, 1]);
});

test("early media is tapped and never heard, nor is its source once another answers", async () => {
  const { network, rig, rtpAt, wait } = await offering();
  const [ringing, far] = [network.tap({ host: "192.0.2.50", port: 4000 }), network.tap(AGENT_RTP)];
  rig.media.early(sdp().replaceAll(AGENT.host, "192.0.2.50"));
  ringing.send(rtp(1), rtpAt);
  await wait(10);
  rig.media.accept(sdp());
  ringing.send(rtp(2), rtpAt);
  far.send(rtp(70), rtpAt);
  await wait();
  expect([rig.rtp("received").map(({ sequence }) => sequence), sequences(rig)]).toEqual([[1, 70], [70]]);
  expect(rig.agreements.map(({ sending }) => sending)).toEqual([false, true]);
});

test("a port whose neighbour is taken is passed over", async () => {
  const network = new MemoryNetwork();
  const { local } = await network.bind(RIG);
  const bind = (host, port) =>
    port === local.port + 3 ? Promise.reject(new Error("taken")) : network.bind(host, port);
  const { media } = await openEnd({ clock: network.clock, bind }, RIG);
  expect(media.offer()).toContain(`m=audio ${local.port + 4} `);
  expect(network.sockets.size).toBe(3);
});

test("under SRTP the tap sees plain packets, the network none, and a copy counts once", async () => {
  const network = new MemoryNetwork();
  const onTheWire = [];
  network.copies = (bytes) => onTheWire.push(bytes) && 2;
  const { rig, agent, talk } = await connect({ srtp: true }, { network });
  await talk(600);
  const silence = Buffer.alloc(16, 0xff);
  for (const kind of ["rtp", "rtcp"]) {
    const sent = rig.saw("sent", kind).map(({ bytes }) => bytes);
    expect(sent.length).toBeGreaterThan(0);
    expect(agent.saw("received", kind).map(({ bytes }) => bytes)).toEqual(sent);
  }
  expect(rig.saw("sent", "rtp")[0].bytes.includes(silence)).toBe(true);
  expect(onTheWire.filter((bytes) => bytes.includes(silence))).toEqual([]);
});

const datagram = fc.oneof(
  fc.uint8Array({ maxLength: 60 }).map((bytes) => Buffer.from(bytes)),
  fc
    .tuple(
      fc.integer({ min: 0x80, max: 0xbf }),
      fc.constantFrom(0, 8, 9, 13, 101, 110, 111, 200, 201, 203),
      fc.uint8Array({ minLength: 2, maxLength: 400, size: "max" }),
    )
    .map(([flags, type, rest]) => Buffer.of(flags, type, ...rest)),
  fc.nat(0xffff).map((sequence) => rtp(sequence, { payload: Buffer.alloc(sequence % 2 ? 160 : 60_000) })),
  fc.nat().map(report),
);

test("whatever the far end sends, in any codec, is survived", async () => {
  const survives = async (datagrams) => {
    const { network, rig, agent, talk } = await connect({ codecs: ["opus", "G722", "PCMU", "PCMA"] });
    await talk(40);
    const { local, remote } = agent.tapped[0];
    for (const bytes of datagrams) network.sockets.get(`${local.host}:${local.port}`).send(bytes, remote);
    await talk(200);
    expect(rig.tapped.filter(({ bytes }) => bytes.length > 4096)).toEqual([]);
    expect(rig.rtp("received").at(-1).sequence).toBe(agent.rtp("sent").at(-1).sequence);
    await Promise.all([rig.media.close(), agent.media.close()]);
  };
  await fc.assert(fc.asyncProperty(fc.array(datagram, { maxLength: 40, size: "max" }), survives), {
    seed: 3550,
    numRuns: 40,
  });
});

test.each([false, true])("strays and another call's packets never get in (SRTP: %s)", async (srtp) => {
  const network = new MemoryNetwork();
  const others = [];
  network.copies = (bytes) => others.push(bytes) && 1;
  await (await connect({ srtp }, { network })).talk(600, chirps);
  network.copies = () => 1;
  const { rig, agent, talk } = await connect({ srtp }, { network });
  await talk(40);
  const { local, remote } = agent.tapped[0];
  const senders = [network.tap({ host: "192.0.2.66", port: local.port }), network.tap({ ...AGENT, port: 4444 })];
  // With SRTP, not even the far end's own address is enough.
  if (srtp) senders.push(network.sockets.get(`${local.host}:${local.port}`));
  for (const sender of senders) {
    for (const bytes of [...others, ...fc.sample(datagram, { seed: 3711, numRuns: 100 })]) {
      for (const port of [remote.port, remote.port + 1]) sender.send(bytes, { ...remote, port });
    }
    await talk(200);
  }
  const bytesOf = (end, way) => end.tapped.filter(({ direction }) => direction === way).map(({ bytes }) => bytes);
  expect(bytesOf(rig, "received")).toEqual(bytesOf(agent, "sent"));
  expect(senders[0].received).toEqual([]);
});

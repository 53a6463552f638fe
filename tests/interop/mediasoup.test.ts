import { createSocket } from "node:dgram";
import { once } from "node:events";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { openSockets } from "../../adapters/channels/contract.testing.ts";
import { keptTap, pitchOf, serveOffers, until } from "../../adapters/channels/offer/offer.testing.ts";
import { attach } from "../../adapters/channels/room/participant.ts";
import { sharedWorker } from "../../adapters/channels/room/worker.ts";
import { systemClock } from "../../adapters/clock/system-clock.ts";
import { Peer } from "../../adapters/wire/ice/peer.ts";
import { parseRtcp } from "../../adapters/wire/rtcp/packet.ts";
import { freePort } from "../../app/free-port.ts";
import { MAX_MESSAGE_BYTES } from "../../rig/model/limits.ts";
import { dialRoom, hurriedClock, joiningAgent, useWorker } from "./mediasoup.testing.ts";

beforeAll(useWorker);

async function connect(agent, settings = {}, { callId = "c1", ...context } = {}) {
  const caller = await dialRoom({ url: agent.url, ...settings }, { callId, ...context });
  return { caller, callee: await until(() => agent.calls[callId]) };
}

describe("a call", () => {
  test("has every packet of a greeting that starts at once, and of a goodbye that a hang-up follows at once", async () => {
    const { caller, callee } = await connect(await joiningAgent((callee) => callee.sendTone(1000, 10)));
    await until(() => caller.of("packet").length === 10);
    expect(pitchOf(caller.heard())).toBe(1000);

    // The hang-up comes by another way than the audio, and overtakes it while the worker is held up.
    const { pid } = await sharedWorker();
    process.kill(pid, "SIGSTOP");
    callee.sendTone(600, 10);
    await callee.wire.hangUp().finally(() => process.kill(pid, "SIGCONT"));
    expect(await caller.ended()).toMatchObject({ how: "hung-up" });
    expect(caller.of("packet")).toHaveLength(20);
  });

  test("carries the caller's keys and its hang-up, and leaves nothing open", async () => {
    const { caller, callee } = await connect(await joiningAgent());
    for (const key of "77#") caller.wire.pressKey(key, 100);
    await until(() => callee.of("key").length === 3);
    expect(callee.of("key").map(({ key }) => key)).toEqual(["7", "7", "#"]);

    await caller.wire.hangUp();
    expect(await callee.ended()).toMatchObject({ how: "hung-up" });
    expect((await (await sharedWorker()).dump()).routerIds).toEqual([]);
    await until(() => openSockets() === 0);
  });

  test("shows the tap its audio both ways and its own reports, and none of the worker's", async () => {
    const tap = keptTap();
    const { caller, callee } = await connect(await joiningAgent(), {}, { tap });
    callee.sendTone(600, 5);
    caller.sendTone(440, 3);
    // The worker reports every few seconds, and the caller's next report then quotes that.
    const blocks = () => tap.of("rtcp", "sent").flatMap(({ bytes }) => parseRtcp(bytes)[0].blocks);
    await until(() => blocks().some(({ lastReport }) => lastReport !== 0));

    expect(blocks().at(-1)).toMatchObject({ ssrc: caller.of("packet")[0].packet.ssrc, lost: 0 });
    expect([tap.of("rtp", "sent").length, tap.of("rtp", "received").length]).toEqual([3, 5]);
    expect(tap.of("rtcp", "received")).toEqual([]);
    expect(tap.agreements).toMatchObject([{ codec: "opus", encryption: "dtls", sending: true, receiving: true }]);
  });

  test("keeps a packet that is lost on either side as a gap in the numbers", async () => {
    const { caller, callee } = await connect(await joiningAgent());
    for (const [from, to] of [
      [caller, callee],
      [callee, caller],
    ]) {
      const [first, _lost, third] = [0, 1, 2].map((index) => from.wire.pack(new Int16Array(320), index));
      first();
      third();
      await until(() => to.of("packet").length === 2);
      const [before, after] = to.of("packet").map(({ packet }) => packet);
      expect([(after.sequence - before.sequence) & 0xffff, (after.timestamp - before.timestamp) >>> 0]).toEqual([
        2, 1920,
      ]);
    }
  });

  test("stays apart from another on the same port, and admits no second or stray joiner", async () => {
    const agent = await joiningAgent();
    const settings = { listen: String(await freePort()), ports: "42100-42199" };
    const [ann, bob] = await Promise.all(["ann", "bob"].map((callId) => connect(agent, settings, { callId })));
    const { room } = agent.invitations[0];
    for (const url of [room, `${room}x`, new URL("/rooms/", room)]) {
      await expect(once(new WebSocket(url), "open")).rejects.toThrow("404");
    }
    ann.caller.sendTone(440, 10);
    bob.caller.sendTone(600, 10);
    await until(() => pitchOf(ann.callee.heard()) === 440 && pitchOf(bob.callee.heard()) === 600);
    await ann.caller.wire.hangUp();
    bob.callee.sendTone(800, 10);
    await until(() => pitchOf(bob.caller.heard()) === 800);

    expect([ann.caller, ann.callee, bob.callee].map((end) => end.of("packet").length)).toEqual([0, 10, 10]);
    const signals = JSON.stringify([ann, bob].map(({ caller }) => caller.of("signal")));
    expect(signals).toContain(`Invitation to a room at 127.0.0.1:${settings.listen}`);
    for (const each of agent.invitations) expect(signals).not.toContain(each.room.split("/").at(-1));
  });

  test("is lost, and not hung up, when the agent's socket breaks", async () => {
    const sends = vi.spyOn(WebSocket.prototype, "send");
    onTestFinished(() => sends.mockRestore());
    const { caller } = await connect(await joiningAgent());
    // The agent speaks first.
    sends.mock.contexts[0].terminate();
    expect(await caller.ended()).toMatchObject({ how: "lost" });
  });

  test("ends as the rig's fault when the worker dies, and the next has a new worker", async () => {
    const agent = await joiningAgent();
    const { caller } = await connect(agent);
    process.kill((await sharedWorker()).pid, "SIGKILL");
    expect(await caller.ended()).toMatchObject({ how: "rig-fault", detail: "Worker: the mediasoup worker died." });

    const next = await connect(agent, {}, { callId: "c2" });
    next.callee.sendTone(800, 10);
    await until(() => pitchOf(next.caller.heard()) === 800);
  });
});

describe("a failure names its step", () => {
  const OPUS = { mimeType: "audio/opus", clockRate: 48_000, channels: 2, payloadType: 100 };
  const produce = (codec = OPUS) => ({ kind: "audio", rtpParameters: { codecs: [codec], encodings: [{ ssrc: 1 }] } });
  const consume = (room) => ({ rtpCapabilities: room.routerRtpCapabilities });
  const connecting = ({ id, dtlsParameters }) => ({
    transportId: id,
    dtlsParameters: { ...dtlsParameters, role: "client" },
  });

  /** Dials an agent that is a bare WebSocket. Once `act` returns "wait", the call's time runs out. */
  async function failureWith(act, settings = {}) {
    const clock = hurriedClock();
    const url = await serveOffers(async (request) => {
      const socket = new WebSocket((await request.json()).room).on("error", () => {});
      onTestFinished(() => socket.terminate());
      await once(socket, "open");
      const tell = (method, data) => socket.send(JSON.stringify({ id: method, method, data }));
      const ask = async (method, data) => {
        tell(method, data);
        return JSON.parse((await once(socket, "message"))[0]).data;
      };
      if ((await act({ socket, ask, tell })) === "wait") clock.runOut();
      return new Response();
    });
    const { code, message } = await dialRoom({ url, ...settings }, { clock }).catch((error) => error);
    expect((await (await sharedWorker()).dump()).routerIds).toEqual([]);
    return `${code}: ${message}`;
  }

  test.each([
    [/^rejected: Join: .* no join request/, () => "wait"],
    [/^rejected: Join: the agent left the room/, ({ socket }) => socket.close(1000)],
    [/^rejected: Consume: .* no consume request/, ({ ask }) => ask("join").then(() => "wait")],
    [
      /^rejected: Produce: .* no produce request/,
      async ({ ask }) => ask("consume", consume(await ask("join"))).then(() => "wait"),
    ],
    [
      /^unreachable: ICE: no check from the agent's recv transport reached UDP 127\.0\.0\.1:\d+/,
      async ({ ask }) => ask("connect", connecting((await ask("join")).recvTransport)).then(() => "wait"),
    ],
    [/^protocol: Produce: .*consume the caller first/, ({ tell }) => tell("produce", produce())],
    [/^protocol: Produce: .*not Opus/, ({ tell }) => tell("produce", produce({ ...OPUS, mimeType: "audio/PCMU" }))],
    [/^protocol: Produce: .*data\.kind/, ({ tell }) => tell("produce", { ...produce(), kind: "video" })],
    [/^protocol: Consume: .*no compatible/, ({ tell }) => tell("consume", { rtpCapabilities: { codecs: [] } })],
    [
      /^protocol: Connect: .*no such transport/,
      async ({ ask, tell }) => tell("connect", connecting({ ...(await ask("join")).sendTransport, id: "other" })),
    ],
    [/^protocol: Join: .*made before/, ({ ask, tell }) => ask("join").then(() => tell("join"))],
    [/^protocol: Join: .*method/, ({ tell }) => tell("createRoom")],
    [/^protocol: .*more than 4 MiB/, ({ tell }) => tell("join", "x".repeat(MAX_MESSAGE_BYTES))],
  ])("%s", async (expected, act) => {
    expect(await failureWith(act)).toMatch(expected);
  });

  test("a certificate that is not the one named fails at DTLS", async () => {
    const peer = new Peer(systemClock, "127.0.0.1");
    onTestFinished(() => peer.close());
    const failure = await failureWith(async ({ ask }) => {
      const { sendTransport } = await ask("join");
      await ask("connect", connecting(sendTransport));
      await peer.describe("offer");
      await attach(peer, sendTransport);
    });
    expect(failure).toMatch(/^protocol: DTLS: the handshake of the agent's send transport failed/);
  });

  test("the agent is given the public address, and ports of the range", async () => {
    let candidates;
    const join = async ({ ask }) => {
      const { sendTransport, recvTransport } = await ask("join");
      candidates = [sendTransport, recvTransport].flatMap(({ iceCandidates }) => iceCandidates);
      return "wait";
    };
    await failureWith(join, { listen: "0.0.0.0:0", publicAddress: "127.0.0.2", ports: "9200-9201" });
    expect(candidates.map(({ address, port }) => `${address}:${port}`).sort()).toEqual([
      "127.0.0.2:9200",
      "127.0.0.2:9201",
    ]);
  });

  test("a range with too few free ports is the setup's fault", async () => {
    const taken = createSocket("udp4").bind(0, "127.0.0.1");
    onTestFinished(() => void taken.close());
    await once(taken, "listening");
    const { port } = taken.address();
    const failure = await failureWith(() => "wait", { ports: `${port - 1}-${port}` });
    expect(failure).toMatch(/^unreachable: Room: the worker could not open a UDP port/);
  });

  test("a webhook that refuses, is absent, or holds the signalling port", async () => {
    const url = await serveOffers(() => new Response("", { status: 503 }));
    const failure = (settings) => dialRoom(settings).catch(({ code, message }) => `${code}: ${message}`);
    expect(await failure({ url })).toMatch(/^rejected: Webhook: .* HTTP 503/);
    expect(await failure({ url: `http://127.0.0.1:${await freePort()}` })).toMatch(/^unreachable: Webhook: Nothing/);
    expect(await failure({ url, listen: new URL(url).host })).toMatch(/^unreachable: Room: .* cannot listen/);
  });

  test.each([
    ["never answers", false, /^rejected: Webhook: .* neither answered/],
    ["answers and never comes", true, /^unreachable: Join: .* opened no WebSocket/],
  ])("a webhook that %s", async (_, answers, expected) => {
    const clock = hurriedClock();
    let invited = false;
    const url = await serveOffers(() => {
      invited = true;
      return answers ? new Response("", { headers: { Connection: "close" } }) : new Promise(() => {});
    });
    const failure = dialRoom({ url }, { clock }).catch(({ code, message }) => `${code}: ${message}`);
    await until(() => invited && !(answers && process.getActiveResourcesInfo().includes("TCPSocketWrap")));
    clock.runOut();
    expect(await failure).toMatch(expected);
  });
});

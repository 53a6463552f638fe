import dgram from "node:dgram";
import dns from "node:dns";
import { isIP } from "node:net";
import { afterEach, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { systemClock } from "../../clock/system-clock.ts";
import { sendCloseNotify } from "../../wire/ice/goodbyes.ts";
import { CONSENT_TIMEOUT_MS } from "../../wire/ice/transport.ts";
import { parseRtcp, writeRtcp } from "../../wire/rtcp/packet.ts";
import { parseRtp } from "../../wire/rtp/packet.ts";
import { answerOffer } from "./answer.ts";
import { MAX_NOTED_MESSAGES } from "./data-channel.ts";
import { dialOffer, farEnd, keptTap, pitchOf, serveOffers, tap, udpSockets, until } from "./offer.testing.ts";
import { offerProtocol } from "./protocol.ts";
import { warmUp } from "./warm-up.ts";

beforeAll(warmUp);
afterEach(() => vi.restoreAllMocks());

const sendBye = (transport, ssrc) =>
  transport.sendRtcp([
    {
      serialize: () =>
        writeRtcp([
          { type: "report", ssrc, blocks: [] },
          { type: "bye", ssrcs: [ssrc] },
        ]),
    },
  ]);

/** Both of our ends. The answering one greets the moment that it can. */
async function call(settings = {}) {
  const far = {};
  const url = await serveOffers(async (request) => {
    Object.assign(far, { headers: request.headers, body: await request.clone().text() });
    return answerOffer(request, systemClock, async (incoming) => {
      far.incoming = incoming;
      const wire = await incoming.answer();
      far.wire = wire;
      for (let index = 0; index < 5; index++) wire.pack(new Int16Array(320), index - 5)();
    });
  });
  const caller = await dialOffer({ url, ...settings });
  return { caller, agent: tap(await until(() => far.wire)), ...far };
}

test.each(["json", "sdp"])("a %s call carries audio both ways, from the greeting's first packet", async (format) => {
  const { caller, agent, incoming } = await call({ format });
  caller.sendTone(440, 20);
  agent.sendTone(1000, 20);
  await until(() => agent.of("packet").length === 20 && caller.of("packet").length === 25);
  expect([pitchOf(agent.heard()), pitchOf(caller.heard())]).toEqual([440, 1000]);
  const [first, second] = agent.of("packet").map(({ packet }) => packet.timestamp);
  expect((second - first) >>> 0).toBe(960);
  expect(incoming).toMatchObject({ rung: "webrtc", callId: "c1", from: "+15550100" });
});

test("the offer is whole, has audio first, and carries the settings", async () => {
  const { caller, body, headers } = await call({ headers: { Authorization: "Bearer hush" }, requestData: { a: 1 } });
  const offer = JSON.parse(body);
  expect(offer).toMatchObject({ type: "offer", request_data: { a: 1 } });
  expect(offer.sdp).toMatch(/m=audio.*a=candidate.*m=application/s);
  expect(headers.get("authorization")).toBe("Bearer hush");
  const steps = caller.of("signal").map(({ summary }) => summary.split(/[ ,:]/, 2).join(" "));
  expect(steps.slice(0, 4)).toEqual(["SDP offer", "SDP answer", "ICE connected", "DTLS connected"]);
});

test("the tap sees each packet in the clear, and reports that tell of them both ways", async () => {
  const [seen, clock] = [keptTap(), new VirtualClock()];
  const far = await farEnd();
  const caller = await dialOffer({ url: far.url }, { tap: seen, clock });
  const agent = tap(await far.peer.connected());
  caller.sendTone(440, 10);
  agent.sendTone(1000, 3);
  agent.loseFrame();
  agent.sendTone(1000);
  const reports = (direction) => seen.of("rtcp", direction).map(({ bytes }) => parseRtcp(bytes)[0]);
  const theirs = await until(() => reports("received").find(({ sender, blocks }) => sender && blocks.length > 0));
  await until(() => agent.of("packet").length === 10);
  await clock.advance(1000);

  const sent = seen.of("rtp", "sent").map(({ bytes }) => parseRtp(bytes));
  expect(sent.map(({ payload }) => payload)).toEqual(agent.of("packet").map(({ packet }) => packet.payload));
  expect(seen.of("rtp", "received")).toHaveLength(4);
  expect(theirs.blocks).toMatchObject([{ ssrc: sent[0].ssrc, lost: 0 }]);
  expect(reports("sent")).toMatchObject([{ sender: { packets: 10 }, blocks: [{ ssrc: theirs.ssrc, lost: 1 }] }]);
  expect(reports("sent")[0].blocks[0].lastReport).not.toBe(0);
  expect(seen.agreements).toMatchObject([{ codec: "opus", encryption: "dtls", sending: true, receiving: true }]);
  const { port } = far.peer.connection.iceTransports[0].connection.localCandidates[0];
  expect(seen.packets[0]).toMatchObject({ local: { host: "127.0.0.1" }, remote: { host: "127.0.0.1", port } });
});

test("the data channel has its label and opening messages, and the timeline has the agent's, within bounds", async () => {
  const far = await farEnd();
  const dataChannel = { label: "events", send: [{ token: "hush" }, "plain words"] };
  const caller = await dialOffer({ url: far.url, dataChannel });
  await until(() => far.messages.length === 3);
  expect([far.channel.label, ...far.messages.slice(0, 2)]).toEqual(["events", ...dataChannel.send]);

  for (const message of ["one\r\ntwo", "x".repeat(5000), Buffer.alloc(7)]) far.channel.send(message);
  for (let sent = 0; sent < MAX_NOTED_MESSAGES; sent++) far.channel.send("more");
  far.channel.send('{"type":"signalling","message":{"type":"peerLeft"}}');
  await caller.ended();
  const noted = caller.of("signal").flatMap(({ summary }) => (summary.startsWith("Data channel") ? summary : []));
  expect(noted.slice(0, 4).map((summary) => summary.replace("Data channel “events”: ", ""))).toEqual([
    "2 opening messages",
    "“one two”",
    `“${"x".repeat(399)}…”`,
    "7 bytes",
  ]);
  expect(noted.slice(MAX_NOTED_MESSAGES + 1)).toEqual([expect.stringContaining("are not listed")]);
});

test("a pressed key arrives once", async () => {
  const { caller, agent } = await call();
  for (const key of "55#") caller.wire.pressKey(key, 100);
  caller.sendTone(440, 30);
  await until(() => agent.of("packet").length === 30);
  expect(agent.of("key").map(({ key }) => key)).toEqual(["5", "5", "#"]);
});

test.each([
  ["caller", "agent"],
  ["agent", "caller"],
])("when the %s hangs up, only the %s is told, and every socket is freed", async (leaver, other) => {
  const ends = await call();
  expect(udpSockets()).toBeGreaterThan(0);
  await Promise.all([ends[leaver].wire.hangUp(), ends[leaver].wire.hangUp()]);
  expect(await ends[other].ended()).toMatchObject({ how: "hung-up" });
  ends[leaver].sendTone(440);
  await until(() => udpSockets() === 0);
  expect(ends[leaver].of("ended")).toEqual([]);
  expect(ends[other].of("ended")).toEqual([ends[other].inputs.at(-1)]);
});

test.each([
  ["DTLS close_notify", ({ peer }) => sendCloseNotify(peer.connection.dtlsTransports[0])],
  ["RTCP BYE", ({ peer }) => sendBye(peer.connection.dtlsTransports[0], peer.connection.getSenders()[0].ssrc)],
  ["data channel close", ({ channel }) => channel.close()],
  ["peerLeft", ({ channel }) => channel.send('{"type":"signalling","message":{"type":"peerLeft"}}')],
])("%s alone is a hang-up", async (sign, leave) => {
  const far = await farEnd();
  const caller = await dialOffer({ url: far.url });
  tap(await far.peer.connected()).sendTone(440);
  expect(await until(() => far.messages[0])).toMatchObject({ type: "client-ready" });
  await sendBye(far.peer.connection.dtlsTransports[0], 1234);
  await leave(far);
  expect(await caller.ended()).toMatchObject({ how: "hung-up", detail: expect.stringContaining(sign) });
});

test("a far end that vanishes is lost, and one that keeps sending is not", async () => {
  const [far, clock] = [await farEnd(), new VirtualClock()];
  const caller = await dialOffer({ url: far.url }, { clock });
  const agent = tap(await far.peer.connected());
  for (let sent = 1; sent <= 4; sent++) {
    agent.sendTone(440);
    await until(() => caller.of("packet").length === sent);
    await clock.advance(CONSENT_TIMEOUT_MS / 2);
  }
  expect(caller.of("ended")).toEqual([]);
  await far.peer.connection.iceTransports[0].connection.close();
  await clock.advance(2 * CONSENT_TIMEOUT_MS);
  expect(caller.of("ended")).toMatchObject([{ how: "lost" }]);
});

test("a far end with no keys and no data channel still gets its call", async () => {
  const declined = "m=application 0 UDP/DTLS/SCTP webrtc-datachannel\r\nc=IN IP4 0.0.0.0\r\na=mid:1\r\n";
  const far = await farEnd((sdp) =>
    sdp
      .replace(/m=application.*/s, declined)
      .replace(/a=\w+:110 .*\r\n/g, "")
      .replace("111 110", "111"),
  );
  const caller = await dialOffer({ url: far.url });
  const agent = tap(await far.peer.connected());
  caller.sendTone(440, 20);
  await until(() => agent.of("packet").length === 20);
  expect([caller.wire.pressKey, pitchOf(agent.heard())]).toEqual([undefined, 440]);
});

/** A far end that, as Pipecat does, declines telephone-event and speaks RTVI. */
async function rtviCall() {
  const far = await farEnd((sdp) => sdp.replace(/a=\w+:110 .*\r\n/g, "").replace("111 110", "111"));
  const caller = await dialOffer({ url: far.url });
  await until(() => far.messages[0]);
  return { caller, far, tell: (type, data) => far.channel.send(JSON.stringify({ label: "rtvi-ai", type, data })) };
}

test("keys go as RTVI messages to a bot that declines telephone-event, once it is ready", async () => {
  const { caller, far, tell } = await rtviCall();
  expect(caller.wire.pressKey).toBeUndefined();
  tell("bot-ready", { version: "2.3.0" });
  await until(() => caller.wire.pressKey);
  for (const key of "7#") caller.wire.pressKey(key, 100);
  await until(() => far.messages.length === 3);
  expect(far.messages.slice(1)).toMatchObject(["7", "#"].map((key) => ({ type: "dtmf", data: { buttons: [key] } })));
});

test("a key with a quirk is never sent as a plain RTVI key", async () => {
  const { caller, tell } = await rtviCall();
  tell("bot-ready", {});
  await until(() => caller.wire.pressKey);
  expect(() => caller.wire.pressKey("7", 100, "no-marker")).toThrow("keys: rtvi");
  expect(offerProtocol.capabilities("webrtc", { keys: "rtvi" })).toMatchObject({ keys: true, keyPackets: false });
});

test("an RTVI bot that was interrupted has cleared its audio", async () => {
  const { caller, tell } = await rtviCall();
  tell("bot-interrupted");
  expect(await until(() => caller.of("clear")[0])).toEqual({ type: "clear" });
});

test("RTVI gives each spoken sentence once, and only final transcripts", async () => {
  const { caller, far, tell } = await rtviCall();
  for (const spoken_status of ["new", "in-progress", "completed"])
    tell("bot-output", { text: "Hello.", will_be_spoken: true, spoken_status });
  tell("bot-output", { text: "Shown only.", will_be_spoken: false, spoken_status: "new" });
  tell("bot-output", { text: 7, will_be_spoken: true, spoken_status: "new" });
  far.channel.send("not JSON");
  tell("user-transcription", { text: "My", final: false });
  tell("user-transcription", { text: "My order.", final: true });
  await until(() => caller.of("transcript").length > 0);
  expect(caller.inputs.filter((input) => "text" in input)).toEqual([
    { type: "text", text: "Hello." },
    { type: "transcript", text: "My order." },
  ]);
});

test("a loopback call binds only loopback, and looks up no name even if a candidate has one", async () => {
  // Names are stopped here, so that a failure of this test sends nothing out.
  const lookUp = dns.lookup;
  const lookups = vi.spyOn(dns, "lookup").mockImplementation((host, ...rest) => isIP(host) && lookUp(host, ...rest));
  const promised = vi.spyOn(dns.promises, "lookup").mockRejectedValue(new Error("No look-ups."));
  const binds = vi.spyOn(dgram.Socket.prototype, "bind");
  const far = await farEnd((sdp) => sdp.replace(/^(a=candidate.*)127\.0\.0\.1/gm, "$1agent.invalid"));
  await dialOffer({ url: far.url });
  expect(new Set(lookups.mock.calls.map(([host]) => host))).toEqual(new Set(["127.0.0.1"]));
  expect(promised).not.toHaveBeenCalled();
  expect(binds.mock.calls.map(([options]) => options.address)).toEqual(["127.0.0.1", "127.0.0.1"]);
});

test("a rejected call is a 503 to the offer", async () => {
  const url = await serveOffers((request) => answerOffer(request, systemClock, (incoming) => incoming.reject()));
  await expect(dialOffer({ url })).rejects.toMatchObject({
    code: "rejected",
    message: expect.stringMatching(/offer.*503/),
  });
  await until(() => udpSockets() === 0);
});

test("a broken offer is a 400, and nothing rings", async () => {
  const onCall = vi.fn();
  const request = new Request("http://127.0.0.1/", { method: "POST", body: '{"sdp":"hello"}' });
  expect((await answerOffer(request, systemClock, onCall)).status).toBe(400);
  expect(onCall).not.toHaveBeenCalled();
});

test.each([
  ["not SDP", () => "<html>"],
  ["no Opus", (sdp) => sdp.replace(/opus/gi, "speex")],
  ["receive-only", (sdp) => sdp.replace("a=sendrecv", "a=recvonly")],
  ["longer than", (sdp) => sdp + "a=x\r\n".repeat(20_000)],
  [
    "more than 64 candidates",
    (sdp) => sdp + Array.from({ length: 65 }, (_, at) => `a=candidate:${at} 1 udp 1 127.0.0.1 9 typ host\r\n`).join(""),
  ],
  ["DTLS handshake failed", (sdp) => sdp.replace(/sha-256 \S+/g, `sha-256 ${Array(32).fill("AB").join(":")}`)],
])("an answer that earns “%s” breaks the protocol", async (words, edit) => {
  const { url } = await farEnd(edit);
  await expect(dialOffer({ url })).rejects.toMatchObject({ code: "protocol", message: expect.stringContaining(words) });
});

test("an offer that is never answered rings out, or is interrupted", async () => {
  const [clock, abort] = [new VirtualClock(), new AbortController()];
  let offers = 0;
  const url = await serveOffers(() => new Promise(() => offers++));
  const dials = [{ clock }, { signal: abort.signal }].map((context) =>
    dialOffer({ url }, context).catch((error) => error),
  );
  await until(() => offers === 2);
  abort.abort();
  await clock.advance(CONNECT_TIMEOUT_MS);
  expect((await Promise.all(dials)).map(({ code }) => code)).toEqual(["rejected", "interrupted"]);
  await until(() => udpSockets() === 0);
});

test("an answer whose candidates are silent fails at ICE", async () => {
  const [clock, silent] = [new VirtualClock(), dgram.createSocket("udp4")];
  await new Promise((resolve) => silent.bind(0, "127.0.0.1", resolve));
  onTestFinished(() => silent.close());
  silent.once("message", () => clock.advance(CONNECT_TIMEOUT_MS));
  const { url } = await farEnd(async (sdp, peer) => {
    await peer.close();
    return sdp.replace(/\d+ typ host/g, `${silent.address().port} typ host`);
  });
  const failure = { code: "unreachable", message: expect.stringMatching(/^ICE failed.*127\.0\.0\.1/) };
  await expect(dialOffer({ url }, { clock })).rejects.toMatchObject(failure);
});

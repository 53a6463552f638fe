import { createHash } from "node:crypto";
import { afterEach, beforeAll, expect, test, vi } from "vitest";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { responseTo } from "../../wire/sip/compose.ts";
import { header, parseMessage, writeMessage } from "../../wire/sip/message.ts";
import { keptTap, pitchOf, tap, udpSockets, until } from "../offer/offer.testing.ts";
import { warmUp } from "../offer/warm-up.ts";
import { BYE_WAIT_MS } from "./call.ts";
import { webPhoneProtocol } from "./protocol.ts";
import { dialWebPhone, listenAsPbx, serveSip } from "./web-phone.testing.ts";

beforeAll(warmUp);
afterEach(() => vi.restoreAllMocks());

const messagesOf = (seen, direction) => seen.of("sip", direction).map(({ bytes }) => parseMessage(bytes));

async function call(settings = {}, pbx = {}, context = {}) {
  const [far, seen] = [{}, keptTap()];
  const onCall = async (incoming) => Object.assign(far, { incoming, agent: tap(await incoming.answer()) });
  const { settings: address } = await listenAsPbx(onCall, pbx);
  const caller = await dialWebPhone({ ...address, ...settings }, { tap: seen, ...context });
  await until(() => far.agent);
  return { caller, seen, ...far };
}

/** A server with no sip.js in it. `reply` gives the status and headers for each request, or nothing. */
async function scripted(reply) {
  const requests = [];
  const { url } = await serveSip((socket) =>
    socket.on("message", (bytes) => {
      const request = parseMessage(bytes);
      requests.push(request);
      const [status, ...headers] = (request.method !== "ACK" && reply(request, socket)) || [];
      if (status) socket.send(writeMessage(responseTo(request, status, "t", { headers })).toString());
    }),
  );
  return { url, requests };
}

test.each(["opus", "PCMU", "PCMA", "G722"])(
  "a call that is answered in %s has audio and keys both ways",
  async (codec) => {
    const { caller, agent, seen } = await call(codec === "G722" ? { codecs: ["g.722"] } : {}, { codecs: [codec] });
    for (const end of [caller, agent]) end.wire.pressKey("5", 100);
    caller.sendTone(440, 30);
    agent.sendTone(1000, 30);
    await until(() => [agent, caller].every((end) => end.of("packet").length === 30));
    expect([pitchOf(agent.heard()), pitchOf(caller.heard())]).toEqual([440, 1000]);
    expect([agent.of("key"), caller.of("key")]).toMatchObject([[{ key: "5" }], [{ key: "5" }]]);
    expect(seen.agreements).toMatchObject([{ codec, encryption: "dtls" }]);
  },
);

test("an answer as bare as a PBX may write it is taken", async () => {
  const edit = (sdp) =>
    sdp.replace(/^a=(mid|group|sendrecv|rtpmap|fmtp).*\r\n/gm, "").concat("a=rtcp:9\r\na=fmtp:18 annexb=no\r\n");
  const { caller, agent } = await call({}, { codecs: ["PCMA"], edit });
  agent.sendTone(1000, 20);
  await until(() => pitchOf(caller.heard()) === 1000);
  expect(caller.wire.pressKey).toBeUndefined();
});

test("the INVITE names the call, the caller and a real address, and nothing is logged", async () => {
  const printed = ["log", "warn", "error", "debug"].map((name) => vi.spyOn(console, name));
  const headers = { "P-Asserted-Identity": "<sip:{callerId}@pbx.test>" };
  const { caller, seen } = await call({ headers, from: { name: 'Ann "A"' }, uri: "sip:agent@pbx.test;transport=ws" });
  await caller.wire.hangUp();
  const [invite] = messagesOf(seen, "sent");
  expect(invite.uri).toBe("sip:agent@pbx.test");
  expect(Object.fromEntries(invite.headers)).toMatchObject({
    From: expect.stringContaining('"Ann \\"A\\"" <sip:+15550100@pbx.test>'),
    Via: expect.stringMatching(/^SIP\/2\.0\/WS \w+\.invalid;/),
    "X-Sidetone-Call": "c1",
    "P-Asserted-Identity": "<sip:+15550100@pbx.test>",
  });
  expect(invite.body).toMatch(/m=audio \d{4,5} UDP\/TLS\/RTP\/SAVPF 111 0 8 110 126\r\nc=IN IP4 127\.0\.0\.1/);
  expect(messagesOf(seen, "sent").map(({ method }) => method)).toEqual(["INVITE", "ACK", "BYE"]);
  expect(printed.flatMap((spy) => spy.mock.calls)).toEqual([]);
});

test.each([
  ["caller", "agent"],
  ["agent", "caller"],
])("the %s's BYE brings its cause to the %s, and no timer of sip.js's is left", async (leaver, other) => {
  const [set, cleared] = [vi.spyOn(globalThis, "setTimeout"), vi.spyOn(globalThis, "clearTimeout")];
  const ends = await call();
  await ends[leaver].wire.change({ kind: "hold", direction: "sendonly" });
  await ends[leaver].wire.hangUp({ q850: 16, text: "Done" });
  expect(await ends[other].ended()).toMatchObject({ how: "hung-up", cause: { q850: 16, text: "Done" } });
  await ends[other].wire.hangUp();
  expect(ends[leaver].of("ended")).toEqual([]);
  const long = set.mock.results.filter((_, at) => set.mock.calls[at][1] === 32_000).map(({ value }) => value);
  expect(long.length).toBeGreaterThan(0);
  expect(long.filter((timer) => !cleared.mock.calls.flat().includes(timer))).toEqual([]);
  await until(() => udpSockets() === 0);
});

test("keys go by INFO where that is asked for", async () => {
  const { caller, agent } = await call({ keys: "INFO" });
  for (const key of "11#") caller.wire.pressKey(key, 100);
  await until(() => agent.of("key").length === 3);
  expect([agent.of("key").map(({ key }) => key), agent.of("key-packet")]).toEqual([["1", "1", "#"], []]);
  expect(webPhoneProtocol.capabilities("webrtc", { keys: "INFO" }).keyPackets).toBe(false);
});

test.each([
  ["sendonly", "recvonly", 5],
  ["inactive", "inactive", 0],
])("a %s hold is answered %s, stops the right audio and loses no packet", async (direction, answered, passed) => {
  const { caller, agent, seen } = await call();
  const speak = () => [caller, agent].map((end) => end.sendTone(440, 5));
  speak();
  const held = await caller.wire.change({ kind: "hold", direction });
  expect(held).toMatchObject({ accepted: true, status: 200, direction: answered, codec: "opus" });
  speak();
  expect(await caller.wire.change({ kind: "resume" })).toMatchObject({ accepted: true, direction: "sendrecv" });
  speak();
  await until(() => agent.of("packet").length === 10 + passed && caller.of("packet").length === 10);
  const sequences = caller.of("packet").map(({ packet }) => packet.sequence);
  expect(sequences.at(-1) - sequences[0]).toBe(9);
  expect(agent.of("held").map((input) => input.held)).toEqual([true, false]);
  expect(caller.of("held")).toEqual([]);
  expect(seen.agreements.map(({ receiving }) => receiving)).toEqual([true, false, true]);
});

test.each(["sip:desk@pbx.test", "tel:+15550199"])(
  "a REFER to %s is a transfer, whose outcome goes back",
  async (target) => {
    const { caller, agent } = await call();
    const outcome = agent.wire.transfer(target);
    const transfer = await until(() => caller.of("transfer")[0]);
    expect(transfer.target).toBe(target);
    transfer.report(486);
    expect(await outcome).toBe(486);
  },
);

test("what is not SIP, or is too large or stray, is passed over", async () => {
  const { caller, agent, incoming, seen } = await call();
  const answer = seen.of("sip", "received").at(-1).bytes.toString();
  const stray = answer.replace("SIP/2.0 200 OK", "BYE sip:x@y SIP/2.0").replace(/(CSeq: \d+) INVITE/, "$1 BYE");
  for (const junk of ["\r\n\r\n", "{}", Buffer.alloc(9), answer + "x".repeat(20_000), answer, stray]) {
    incoming.webSocket.send(junk);
  }
  expect(await agent.wire.change({ kind: "hold", direction: "sendonly" })).toMatchObject({ accepted: true });
  expect(caller.of("ended")).toEqual([]);
});

test("a call whose socket closes, or whose media closes with no BYE, is lost", async () => {
  const cut = await call();
  cut.incoming.webSocket.terminate();
  expect(await cut.caller.ended()).toMatchObject({ how: "lost", detail: expect.stringContaining("WebSocket") });

  const clock = new VirtualClock();
  const { caller, incoming } = await call({}, {}, { clock });
  await incoming.peer.close();
  await until(() => caller.of("signal").some(({ summary }) => summary === "DTLS close_notify"));
  expect(caller.of("ended")).toEqual([]);
  await clock.advance(BYE_WAIT_MS);
  expect(caller.of("ended")).toMatchObject([{ how: "lost", detail: expect.stringContaining("no BYE") }]);
});

test("the account is registered with a digest before the INVITE, and removed after it", async () => {
  const challenge = [401, ["WWW-Authenticate", 'Digest realm="r", nonce="n"']];
  const { url, requests } = await scripted((request) => {
    if (request.method === "INVITE") return [486];
    return header(request, "Authorization") ? [200] : challenge;
  });
  const failure = { code: "rejected", message: expect.stringContaining("was busy") };
  await expect(dialWebPhone({ url, register: "sip:1001@pbx.test", password: "hush" })).rejects.toMatchObject(failure);
  const steps = requests.map((request) => `${request.method} ${header(request, "Expires") ?? ""}`.trim());
  expect(steps).toEqual(["REGISTER 600", "REGISTER 600", "INVITE", "ACK", "REGISTER 0", "REGISTER 0"]);
  const md5 = (text) => createHash("md5").update(text).digest("hex");
  expect(header(requests[1], "Authorization")).toContain(
    md5(`${md5("1001:r:hush")}:n:${md5("REGISTER:sip:pbx.test")}`),
  );
});

const CHALLENGE = ["Proxy-Authenticate", 'Digest realm="r", nonce="n"'];
const ACCOUNT = { username: "ann", password: "hush" };

test.each([
  ["unreachable", "the channel has no password", [407, CHALLENGE], {}],
  ["unreachable", "it refused the credentials", [407, CHALLENGE], ACCOUNT],
  ["unreachable", "is not MD5", [407, [CHALLENGE[0], `${CHALLENGE[1]}, algorithm=SHA-256`]], ACCOUNT],
  ["unreachable", "answered the REGISTER with 403", [403], { register: "sip:1001@pbx.test" }],
  ["unreachable", "answered the INVITE with 404", [404], {}],
  ["unreachable", "answered the INVITE with 302", [302], {}],
  ["rejected", "accepts none of the offered audio", [488], {}],
  ["protocol", "The SDP answer cannot be used", [200, ["Contact", "<sip:a@pbx.test>"]], {}],
])("a call is %s if “%s”", async (code, words, response, settings) => {
  const { url, requests } = await scripted(() => response);
  await expect(dialWebPhone({ url, ...settings })).rejects.toMatchObject({
    code,
    message: expect.stringContaining(words),
  });
  expect(requests.at(-1).method === "BYE").toBe(code === "protocol");
});

test.each([
  ["did not respond to the INVITE", undefined],
  ["The call rang out", [180]],
  ["which sip.js cannot use", [200]],
])("in the end, a server is told “%s”", async (words, response) => {
  const [clock, seen] = [new VirtualClock(), keptTap()];
  const { url, requests } = await scripted(({ method }) => method === "INVITE" && response);
  const failure = dialWebPhone({ url }, { clock, tap: seen }).catch((error) => error);
  await until(() => requests.length === 1 && seen.packets.length === (response ? 2 : 1));
  await clock.advance(CONNECT_TIMEOUT_MS);
  expect((await failure).message).toContain(words);
  expect(messagesOf(seen, "sent").at(-1).method).toBe(response?.[0] === 180 ? "CANCEL" : "INVITE");
});

test("a server that does not speak SIP, or that closes its socket, is named", async () => {
  const other = await serveSip(() => {}, { handleProtocols: () => false });
  await expect(dialWebPhone({ url: other.url })).rejects.toThrow("not its subprotocol, sip");
  const closing = await scripted((_, socket) => socket.close());
  await expect(dialWebPhone({ url: closing.url })).rejects.toThrow(
    "before the INVITE was answered. The WebSocket closed",
  );
});

import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { keptTap, pitchOf, until } from "../../adapters/channels/offer/offer.testing.ts";
import { dialWebPhone } from "../../adapters/channels/web-phone/web-phone.testing.ts";
import { startBaresip } from "./baresip.testing.ts";
import { likeness } from "./codecs.testing.ts";
import { ACCOUNT, KAMAILIO_PACKAGES, startKamailio } from "./kamailio.testing.ts";
import { installPeers, runPack, scratchFolder } from "./peers.testing.ts";

beforeAll(() => installPeers([...KAMAILIO_PACKAGES, "baresip-core"]));

/** Kamailio takes the WebSocket, rtpengine turns WebRTC into plain RTP, and baresip says back what it hears. */
async function startPbx(codec = "PCMU", options = {}) {
  const baresip = await startBaresip(await scratchFolder(), {
    config: ["audio_source aubridge,echo", "audio_player aubridge,echo", "opus_stereo no", "opus_sprop_stereo no"],
    modules: ["opus"],
    account: `audio_codecs=${codec}`,
  });
  const kamailio = await startKamailio({ callee: baresip.uri.split("@")[1], rtpengine: "plain", ...options });
  const settings = { url: kamailio.webSocketUrl, uri: "sip:agent@127.0.0.1", ...ACCOUNT };
  const eventsOf = (type) => baresip.events.filter((event) => event.type === type);
  return { baresip, kamailio, settings, eventsOf };
}

async function call(settings) {
  const seen = keptTap();
  const caller = await dialWebPhone(settings, { tap: seen });
  let hertz = 0;
  let frames = 0;
  const keys = [];
  const sending = setInterval(() => {
    // As far apart as a scenario's. Beside Opus, rtpengine holds back an 8 kHz key that follows another more closely.
    if (++frames % 12 === 0 && keys.length > 0) caller.wire.pressKey(keys.shift(), 120);
    caller.sendTone(hertz);
  }, 20);
  onTestFinished(() => clearInterval(sending));
  const expectEcho = (pitch) => {
    hertz = pitch;
    return until(() => pitchOf(caller.heard()) === pitch);
  };
  return { caller, seen, keys, expectEcho };
}

test.each([
  ["PCMA", "PCMA"],
  ["opus", "opus/48000/1"],
])(
  "a registered phone calls through Kamailio and rtpengine in %s, with audio and keys both ways",
  async (codec, asked) => {
    const { baresip, kamailio, settings, eventsOf } = await startPbx(asked);
    const { caller, seen, keys, expectEcho } = await call({ ...settings, register: "sip:rig@127.0.0.1" });
    await expectEcho(440);
    await expectEcho(1000);
    expect(seen.agreements).toMatchObject([{ codec, encryption: "dtls" }]);

    keys.push(..."77#");
    await until(() => eventsOf("CALL_DTMF_START").length === 3);
    expect(eventsOf("CALL_DTMF_START").map(({ param }) => param)).toEqual(["7", "7", "#"]);
    baresip.control("sndcode", "4");
    expect(await until(() => caller.of("key")[0])).toMatchObject({ key: "4" });
    await until(() => seen.of("rtcp", "received").length > 0);

    await caller.wire.hangUp();
    await until(() => eventsOf("CALL_CLOSED")[0]);
    expect(eventsOf("CALL_ESTABLISHED")).toMatchObject([{ peeruri: "sip:+15550100@127.0.0.1" }]);
    await until(() => /admitted REGISTER from rig.*admitted INVITE from rig.*bound rig for 0/s.test(kamailio.log()));
  },
);

test("either end holds and resumes, and baresip transfers and hangs up, with every request of ours challenged", async () => {
  const { baresip, settings, eventsOf } = await startPbx("PCMU", { challengeInDialog: true });
  const { caller, expectEcho } = await call({ ...settings, keys: "info" });
  let loops = 0;
  const expectEchoAgain = (pitch) => {
    // A hold restarts baresip's speaker, which unplugs its loop.
    loops++;
    for (const end of ["auplay", "ausrc"]) baresip.control(end, `aubridge,loop${loops}`);
    return expectEcho(pitch);
  };
  await expectEcho(440);
  for (const key of "12") caller.wire.pressKey(key, 100);
  await until(() => eventsOf("CALL_DTMF_START").length === 2);

  const held = await caller.wire.change({ kind: "hold", direction: "sendonly" });
  expect(held).toMatchObject({ accepted: true, direction: "recvonly" });
  expect(await caller.wire.change({ kind: "resume" })).toMatchObject({ accepted: true, direction: "sendrecv" });
  await expectEchoAgain(1000);

  for (const [index, command] of ["hold", "resume"].entries()) {
    const acks = () =>
      caller.of("signal").filter(({ direction, summary }) => direction === "received" && summary === "ACK");
    baresip.control(command);
    await until(() => acks().length > index);
  }
  expect(caller.of("held").map((input) => input.held)).toEqual([true, false]);
  await expectEchoAgain(600);

  baresip.control("transfer", "sip:desk@127.0.0.1");
  const transfer = await until(() => caller.of("transfer")[0]);
  expect(transfer.target).toBe("sip:desk@127.0.0.1");
  // baresip leaves once it is told that the desk has answered.
  transfer.report(200);
  expect(await caller.ended()).toMatchObject({ how: "hung-up", detail: "The far end sent BYE." });
});

test("a wrong password, an unknown certificate and a callee with no WebRTC are each named", async () => {
  const { kamailio, settings } = await startPbx("PCMU", { rtpengine: "" });
  for (const [wrong, code, words] of [
    [{ password: "wrong" }, "unreachable", /^Authentication failed.*407.*refused the credentials/],
    [{ url: kamailio.secureWebSocketUrl }, "unreachable", /^TLS with .* failed/],
    [{}, "rejected", /accepts none of the offered audio/],
  ]) {
    const failure = { code, message: expect.stringMatching(words) };
    await expect(dialWebPhone({ ...settings, ...wrong })).rejects.toMatchObject(failure);
  }
});

test("a run over wss hears its own speech back, and keeps no password or digest", async () => {
  const [{ kamailio, settings }, folder, out] = [await startPbx(), await scratchFolder(), await scratchFolder()];
  vi.stubEnv("NODE_EXTRA_CA_CERTS", kamailio.certificates.ca);
  onTestFinished(() => vi.unstubAllEnvs());
  const agent = join(folder, "agent.json");
  const web = { protocol: "web-phone", ...settings, url: kamailio.secureWebSocketUrl };
  await writeFile(agent, JSON.stringify({ name: "echo", channels: { web } }));
  const pack = {
    name: "web",
    requirements: { leaves: { expect: "The agent hangs up", endedBy: "agent" } },
    scenarios: [{ id: "call", caller: { script: ["Where is my order, please?"] }, requires: ["leaves"] }],
  };
  // An echo never hangs up, so the call is whole and the verdict is a failure.
  const { call, caller, heard } = await runPack(out, pack, agent, 1);

  expect(call).toMatchObject({ rung: "webrtc", endedBy: "caller" });
  expect(likeness(caller, heard, 16_000)).toBeGreaterThan(0.5);
  expect(kamailio.log()).toContain("took INVITE over wss");
  const files = (await readdir(out, { recursive: true, withFileTypes: true })).filter((entry) => entry.isFile());
  const kept = await Promise.all(files.map(({ parentPath, name }) => readFile(join(parentPath, name), "latin1")));
  expect(kept.join()).toContain("Proxy-Authorization");
  expect(kept.join()).not.toContain(ACCOUNT.password);
  expect(kept.join()).not.toMatch(/response="[\da-f]{32}"/);
});

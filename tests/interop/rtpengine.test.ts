import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { listenForSip } from "../../adapters/channels/sip/answer.ts";
import { dialSip } from "../../adapters/channels/sip/dial.ts";
import { sipProtocol } from "../../adapters/channels/sip/protocol.ts";
import { systemClock as clock } from "../../adapters/clock/system-clock.ts";
import { parseRtcp } from "../../adapters/wire/rtcp/packet.ts";
import { cut, joinSamples } from "../../rig/audio/clip.ts";
import { resample } from "../../rig/audio/resample.ts";
import { decodeMonoWav } from "../../rig/audio/wav.ts";
import { Ear } from "../../rig/media/ear.ts";
import { Speaker } from "../../rig/media/speaker.ts";
import { sleep } from "../../rig/ports/clock.ts";
import { likeness } from "./codecs.testing.ts";
import { ACCOUNT, KAMAILIO_PACKAGES, startKamailio } from "./kamailio.testing.ts";
import { asteriskPrompt, freeUdpPort, installPeers, scratchFolder, startPeer } from "./peers.testing.ts";

beforeAll(() => installPeers([...KAMAILIO_PACKAGES, "baresip-core", "asterisk-core-sounds-en-wav"]));

/** A baresip that decodes what it is sent, and encodes it back. */
async function startEcho(account) {
  const [folder, port] = [await scratchFolder(), await freeUdpPort()];
  const config = [
    `sip_listen 127.0.0.1:${port}`,
    "net_interface 127.0.0.1",
    "dns_server 127.0.0.1:53",
    ...["audio_source aubridge,echo", "audio_player aubridge,echo", "audio_alert aubridge,nil"],
    ...["opus_stereo no", "opus_sprop_stereo no", "opus_bitrate 32000", "module_path /usr/lib/baresip/modules"],
    ...["g711", "g722", "opus", "srtp", "aubridge"].map((name) => `module ${name}.so`),
    "module_tmp account.so",
    "module_app menu.so",
  ];
  await writeFile(join(folder, "config"), `${config.join("\n")}\n`);
  await writeFile(join(folder, "accounts"), `<sip:echo@127.0.0.1>;regint=0;answermode=auto;${account}\n`);
  const peer = await startPeer("baresip", ["-4", "-f", folder], { cwd: folder, port });
  return { address: `127.0.0.1:${port}`, log: () => peer.output };
}

/** Keeps the wire's audio going until the test ends. */
function attach(wire, onHeard) {
  const originMs = clock.nowMs();
  const ear = new Ear(wire, clock, originMs);
  const speaker = new Speaker(wire, clock, originMs, { onTick: () => onHeard(ear.read()) });
  wire.listen((input) => input.type === "packet" && ear.take(input));
  onTestFinished(() => {
    speaker.close();
    return wire.hangUp();
  });
  return speaker;
}

async function call(written) {
  const seen = { packets: [], agreements: [] };
  const tap = { packet: (packet) => seen.packets.push(packet), media: (media) => seen.agreements.push(media) };
  const target = { rung: "sip", callId: "c-1", from: "+15550100", settings: sipProtocol.settings.parse(written) };
  const wire = await dialSip(target, { clock, signal: new AbortController().signal, tap });
  const heard = [];
  const speaker = attach(wire, (samples) => heard.push(samples));
  const prompt = cut(decodeMonoWav(await readFile(asteriskPrompt("agent-pass"))), { startMs: 0, endMs: 1200 });
  const speech = resample(prompt, wire.sampleRate).samples;

  /** A busy machine can starve baresip's buffers, so the words may be said again. */
  const expectEcho = async () => {
    let share = 0;
    for (let tries = 0; tries < 5 && share < 0.7; tries++) {
      heard.length = 0;
      speaker.play(speech);
      await sleep(clock, 1800);
      share = likeness(speech, joinSamples(heard), wire.sampleRate);
    }
    expect(share).toBeGreaterThanOrEqual(0.7);
  };
  const reports = () =>
    seen.packets.flatMap(({ kind, direction, bytes }) =>
      kind === "rtcp" && direction === "received" ? parseRtcp(bytes) : [],
    );
  return { wire, expectEcho, reports, agreed: () => seen.agreements.at(-1) };
}

test.each([
  [{ codecs: ["G722"], packetTime: "40ms" }, "audio_codecs=G722/16000/1"],
  [{ codecs: ["opus"], srtp: true }, "audio_codecs=opus/48000/1;mediaenc=srtp-mand"],
  [{ codecs: ["G722", "PCMA"], silenceSuppression: true }, "audio_codecs=PCMA;ptime=30"],
])("speech goes to baresip and back with %j", async (settings, account) => {
  const echo = await startEcho(account);
  const { wire, expectEcho, agreed } = await call({ uri: `sip:echo@${echo.address}`, ...settings });
  await expectEcho();
  expect(agreed()).toMatchObject({ codec: settings.codecs.at(-1), encryption: settings.srtp ? "sdes" : "none" });
  wire.pressKey("7", 120);
  await vi.waitFor(() => expect(echo.log()).toContain("received event: '7'"), 10_000);
});

test("a call that must be encrypted is not made with a baresip that cannot do it", async () => {
  const echo = await startEcho("audio_codecs=PCMU");
  await expect(call({ uri: `sip:echo@${echo.address}`, srtp: true })).rejects.toThrow(/488|SRTP/);
});

async function callThroughRelay(callee) {
  const kamailio = await startKamailio({ callee, rtpengine: "srtp" });
  return call({ uri: kamailio.uri("echo"), ...ACCOUNT, codecs: ["G722", "PCMU"], srtp: true });
}

test("speech goes through Kamailio and rtpengine to baresip and back, under SRTP, with SRTCP both ways", async () => {
  const { wire, expectEcho, agreed, reports } = await callThroughRelay(
    (await startEcho("audio_codecs=G722/16000/1")).address,
  );
  await expectEcho();
  expect(agreed()).toMatchObject({ codec: "G722", encryption: "sdes" });
  for (const kind of ["move-port", "new-ssrc"]) expect(await wire.change({ kind })).toMatchObject({ accepted: true });
  await expectEcho();
  // baresip can only tell of our last report if rtpengine could open it.
  await vi.waitFor(() => expect(reports().some(({ blocks }) => blocks?.[0]?.lastReport > 0)).toBe(true), 20_000);
});

// baresip's echo does not outlive a hold, so here the rig's own answering end is behind the relay.
test("SRTP through rtpengine goes on after a hold, a jump in timestamps and a change of codec", async () => {
  const listener = await listenForSip({ host: "127.0.0.1", port: await freeUdpPort(), clock }, async (incoming) => {
    const speaker = attach(await incoming.answer(), (samples) => speaker.play(samples));
  });
  onTestFinished(() => listener.close());
  const { wire, expectEcho, agreed } = await callThroughRelay(`127.0.0.1:${listener.port}`);
  for (const changes of [
    [{ kind: "hold", direction: "inactive" }, { kind: "resume" }, { kind: "timestamp-jump" }],
    [{ kind: "codec", codec: "other" }],
  ]) {
    for (const change of changes) expect(await wire.change(change)).toMatchObject({ accepted: true });
    await expectEcho();
  }
  expect(agreed()).toMatchObject({ codec: "PCMU", encryption: "sdes" });
});

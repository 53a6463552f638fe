import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { ScriptedCall, sdpText, TYPES } from "../../adapters/wire/capture/call.testing.ts";
import { parseRtcp } from "../../adapters/wire/rtcp/packet.ts";
import { joinSamples, silence } from "../../rig/audio/clip.ts";
import { decodeMonoWav, encodeWav } from "../../rig/audio/wav.ts";
import { asteriskPrompt, installPeers, runPack, scratchFolder, shareReceived, startPeer } from "./peers.testing.ts";
import { startRelay } from "./relay.testing.ts";
import { playedBy, readingOf, streamsIn, tshark } from "./tshark.testing.ts";

beforeAll(() => installPeers(["tshark", "baresip-core", "asterisk-core-sounds-en-wav"]));

const [PEER_PORT, RELAY_PORT] = [5480, 5490];
const A_VOIP_CALL = { faults: [], protocols: ["rtcp", "rtp", "sip"], calls: [expect.any(String)] };

const requirements = {
  inward: { expect: "Little is lost on the way in", lossUnder: { fromAgent: "1%" } },
  outward: { expect: "Little is lost on the way out", lossUnder: { toAgent: "1%" } },
  both: { expect: "Audio goes both ways", twoWayAudio: true },
  codec: { expect: "The call uses A-law", codec: "PCMA" },
};
const PACK = {
  name: "lossy",
  requirements,
  scenarios: [{ id: "call", caller: { script: [{ silence: "30s" }] }, requires: Object.keys(requirements) }],
};

/** It answers, speaks, and hangs up after 19 s. */
async function startBaresip(folder) {
  const config = [
    `sip_listen 127.0.0.1:${PEER_PORT}`,
    "net_interface 127.0.0.1",
    "dns_server 127.0.0.1:53",
    "audio_source aufile,say.wav",
    "audio_player aubridge,nil",
    "audio_alert aubridge,nil",
    "module_path /usr/lib/baresip/modules",
    ...["g711", "aufile", "aubridge"].map((name) => `module ${name}.so`),
    "module_tmp account.so",
    "module_app menu.so",
  ];
  const { samples } = decodeMonoWav(await readFile(asteriskPrompt("agent-pass")));
  await writeFile(join(folder, "config"), `${config.join("\n")}\n`);
  await writeFile(join(folder, "accounts"), "<sip:agent@127.0.0.1>;regint=0;answermode=auto;audio_codecs=PCMA\n");
  await writeFile(join(folder, "say.wav"), encodeWav(8000, [joinSamples([samples, silence(16_000, 8000).samples])]));
  await startPeer("baresip", ["-4", "-f", folder], { cwd: folder, port: PEER_PORT });
  return samples;
}

/** Wireshark's own capture of what the relay sends to the peer, which the rig never sees. */
async function captureFrom(port, file) {
  const child = spawn("dumpcap", ["-i", "lo", "-f", `udp src port ${port}`, "-P", "-w", file]);
  const closed = once(child, "close");
  onTestFinished(() => void child.kill("SIGKILL"));
  let output = "";
  child.stderr.on("data", (text) => (output += text));
  await vi.waitFor(() => expect(output).toContain("File:"), { timeout: 30_000 });
  return () => child.kill("SIGINT") && closed;
}

test("on a call to baresip through a lossy relay, tshark finds the loss and jitter that the rig reports", async () => {
  const folder = await scratchFolder();
  const speech = await startBaresip(folder);
  const [inward, outward] = [
    { loss: 0.05, jitterMs: 16 },
    { loss: 0.1, jitterMs: 10 },
  ];
  const relay = await startRelay({ port: RELAY_PORT, peerPort: PEER_PORT, delayMs: 30, inward, outward });
  const farFile = join(folder, "far.pcap");
  const stopCapture = await captureFrom(relay.peerSidePort, farFile);

  const { call } = await runPack(folder, PACK, `sip:agent@127.0.0.1:${RELAY_PORT}`, 1);
  await stopCapture();

  expect(call.checks.map(({ outcome, cause }) => [outcome, cause])).toEqual([
    ["failed", "line"],
    ["failed", "line"],
    ["passed", null],
    ["passed", null],
  ]);
  const pcap = join(folder, call.pcap);
  const { fromAgent, toAgent, roundTripMs } = call.network;
  expect(await readingOf(pcap)).toEqual(A_VOIP_CALL);
  const streams = await streamsIn(pcap);
  const heard = streams.find(({ fromPort }) => fromPort === relay.rigSidePort);
  expect(streams).toHaveLength(2);
  expect(heard).toMatchObject({ codec: "g711A", packets: fromAgent.packets });
  // On a busy machine the relay can swap the first or last two packets, which tshark counts differently.
  expect(Math.abs(heard.lost - fromAgent.lost)).toBeLessThanOrEqual(2);
  expect(Math.abs(heard.jitterMs / fromAgent.jitterMs - 1)).toBeLessThan(0.15);
  expect(shareReceived(speech, await playedBy(pcap, heard))).toBeGreaterThan(0.4);
  expect(roundTripMs).toBeGreaterThan(55);

  // The far end's last report covers only the packets up to the one that it names.
  const reports = await tshark(
    pcap,
    "-Y",
    `rtcp && udp.srcport == ${relay.rigSidePort + 1}`,
    "-T",
    "fields",
    "-e",
    "udp.payload",
  );
  const blocks = reports
    .split("\n")
    .flatMap((hex) => parseRtcp(Buffer.from(hex, "hex")).flatMap((part) => part.blocks ?? []));
  const asRtp = ["-d", `udp.port==${relay.peerSidePort},rtp`];
  const reported = join(folder, "reported.pcap");
  await tshark(farFile, ...asRtp, "-Y", `rtp.seq <= ${blocks.at(-1).highestSequence & 0xffff}`, "-w", reported);
  const [arrived] = await streamsIn(reported, ...asRtp);
  // baresip may miss the first packets, which come as it starts.
  expect(Math.abs(arrived.lost - toAgent.lost)).toBeLessThanOrEqual(3);
  expect(toAgent.lost).toBeGreaterThan(20);
  // Its reports are a few samples of the figure whose mean tshark gives.
  expect(toAgent.jitterMs).toBeGreaterThan(arrived.jitterMs / 3);
  expect(toAgent.jitterMs).toBeLessThan(2 * arrived.maxJitterMs);
});

const secure = (profile, host, port, lines) => sdpText(host, port, { profile, lines });
const SDES = ["a=crypto:1 AES_CM_128_HMAC_SHA1_80 inline:d0RmdmcmVCspeEc3QGZiNWpVLFJhQX1cfHAwJSoj"];
const DTLS = [
  "a=rtcp:9 IN IP4 0.0.0.0",
  "a=rtcp-mux",
  "a=ice-pwd:0123456789012345678901",
  "a=fingerprint:sha-256 AB:CD",
];
const OPUS = { codec: "opus", encryption: "dtls", types: [{ type: 111, name: "opus", clockRate: 48_000 }, ...TYPES] };
const opusSilence = () => ({ payloadType: 111, payload: Uint8Array.of(0xf8, 0xff, 0xfe) });
const ONE_PORT = [4000, 6000];

test.each([
  [
    "SRTP over TLS and IPv6, with an address from a variable",
    new ScriptedCall({ hosts: ["fd00::1", "fd00::2"], ports: { sip: [50_123, 5061] } }),
    {
      media: { encryption: "sdes" },
      offer: secure("RTP/SAVP", "fd00::1", 4000, SDES),
      answer: secure("RTP/SAVP", "fd00::2", 6000, SDES),
    },
  ],
  [
    "a web phone on port 443",
    new ScriptedCall({ ports: { sip: [50_123, 443], rtcp: ONE_PORT } }),
    {
      media: { encryption: "dtls" },
      offer: secure("UDP/TLS/RTP/SAVPF", "0.0.0.0", 9, DTLS),
      answer: secure("UDP/TLS/RTP/SAVPF", "0.0.0.0", 9, DTLS),
    },
  ],
  ["WebRTC with no SIP", new ScriptedCall({ ports: { rtcp: ONE_PORT } }), undefined],
])("the pcap of %s is one plain call with two streams", async (_, call, dialling) => {
  if (dialling) call.dial(dialling).talk(1000).hangUp();
  else call.wait(200).answer(OPUS).talk(1000, { sent: opusSilence, received: opusSilence });
  const file = join(await scratchFolder(), "call.pcap");
  await writeFile(file, call.evidence({ conceal: (text) => text.replaceAll("fd00::2", "${HOST}"), headers: [] }).pcap);

  expect(await readingOf(file)).toEqual(A_VOIP_CALL);
  const stream = { codec: dialling ? "g711U" : "opus", packets: 50, lost: 0 };
  expect(await streamsIn(file)).toMatchObject([stream, stream]);
  expect(await tshark(file, "-Y", "srtp.enc_payload || srtcp.e")).toBe("");
});

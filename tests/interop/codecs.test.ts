import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { MediaSession } from "../../adapters/channels/sip/media-session.ts";
import { systemClock } from "../../adapters/clock/system-clock.ts";
import { g722Decoder, g722Encoder } from "../../adapters/wire/codecs/g722.ts";
import { udpNetwork } from "../../adapters/wire/sip/udp-network.ts";
import { joinSamples } from "../../rig/audio/clip.ts";
import { likeness } from "./codecs.testing.ts";
import { asteriskPrompt, installPeers, scratchFolder, startPeer } from "./peers.testing.ts";

beforeAll(() => installPeers(["ffmpeg", "asterisk-core-sounds-en-wav"]));

const SPEECH = `-i ${asteriskPrompt("agent-pass")}`;
const RAW = "-f s16le -ar 16000 -ac 1";
const HOST = "127.0.0.1";
const FFMPEG_PORT = 41_000;

const ffmpeg = (args, input) =>
  Uint8Array.from(execFileSync("ffmpeg", ["-v", "error", ...args.split(" "), "-"], { input }));
const samplesOf = (bytes) => new Int16Array(Uint8Array.from(bytes).buffer);

test.each([
  ["speech", SPEECH],
  ["noise at full scale", "-f lavfi -i anoisesrc=d=3:a=1:r=16000:seed=1"],
  ["a sweep at full scale", "-f lavfi -i aevalsrc=sin(2*PI*1300*t*t):s=16000:d=3"],
])("G.722 encodes and decodes %s to the very bits that ffmpeg does", (_, source) => {
  const samples = samplesOf(ffmpeg(`${source} ${RAW}`));
  const codes = ffmpeg(`${RAW} -i - -f g722`, samples);
  const differences = (ours, theirs) => theirs.filter((value, at) => value !== ours[at]).length;
  expect(codes.length).toBeGreaterThan(20_000);
  expect(differences(g722Encoder()(samples), codes)).toBe(0);
  expect(differences(g722Decoder().decode(codes), samplesOf(ffmpeg(`-f g722 -i - ${RAW}`, codes)))).toBe(0);
});

const FORMATS = {
  G722: { type: 9, encoding: "G722/8000", encoder: "-ar 16000 -c:a g722" },
  opus: { type: 111, encoding: "opus/48000/2", encoder: "-ar 48000 -c:a libopus" },
};

// ffmpeg decodes Opus with its own code, not libopus.
test.each([
  ["G722", "10ms", "AES_CM_128_HMAC_SHA1_80"],
  ["opus", "20ms", "AES_CM_128_HMAC_SHA1_32"],
  ["opus", "60ms", "AES_CM_128_HMAC_SHA1_80"],
])("%s in packets of %s under %s goes to ffmpeg, and comes from it", async (codec, packetTime, suite) => {
  const { type, encoding, encoder } = FORMATS[codec];
  const folder = await scratchFolder();
  const speech = samplesOf(ffmpeg(`${SPEECH} -t 2 ${RAW}`));
  const settings = { codecs: [codec], packetTime, srtp: true };
  const media = await MediaSession.open({
    network: udpNetwork,
    host: HOST,
    signallingHost: HOST,
    clock: systemClock,
    settings,
  });
  onTestFinished(() => media.close());
  const heard = [];
  media.listen({ onInput: ({ packet, decoder }) => heard.push(decoder.decode(packet.payload)), onLost() {} });

  const offer = media.offer();
  const [, tag, ourKey] = new RegExp(`a=crypto:(\\d) ${suite} inline:(\\S+)`).exec(offer);
  const theirKey = randomBytes(30).toString("base64");
  const description = (key) =>
    `v=0\nc=IN IP4 ${HOST}\nm=audio ${FFMPEG_PORT} RTP/SAVP ${type}\na=rtpmap:${type} ${encoding}\na=crypto:${tag} ${suite} inline:${key}\n`;
  media.accept(description(theirKey));

  const to = `srtp://${HOST}:${/m=audio (\d+)/.exec(offer)[1]}?localaddr=${HOST}`;
  const out = `-payload_type ${type} -f rtp -srtp_out_suite ${suite} -srtp_out_params ${theirKey} ${to}`;
  const sender = spawn("ffmpeg", `-v error -readrate 4 ${SPEECH} -t 2.2 ${encoder} ${out}`.split(" "), {
    stdio: "ignore",
  });
  expect(await once(sender, "close")).toEqual([0, null]);
  await vi.waitFor(() => expect(likeness(speech, joinSamples(heard), 16_000)).toBeGreaterThan(0.85), 10_000);

  await writeFile(join(folder, "in.sdp"), description(ourKey));
  const input = `-protocol_whitelist file,udp,rtp -localaddr ${HOST} -analyzeduration 1 -i in.sdp`;
  const args = `-v error ${input} -t 2.2 ${RAW} out.raw`.split(" ");
  const receiver = await startPeer("ffmpeg", args, { cwd: folder, port: FFMPEG_PORT });
  let exitCode;
  void receiver.exitCode.then((code) => (exitCode = code));
  for (let index = 0; exitCode === undefined; index++) {
    media.pack(
      Int16Array.from({ length: 320 }, (_, at) => speech[320 * index + at] ?? 0),
      index,
    )();
    await sleep(packetTime === "10ms" ? 20 : 5);
  }
  expect([exitCode, receiver.output]).toEqual([0, ""]);
  expect(likeness(speech, samplesOf(await readFile(join(folder, "out.raw"))), 16_000)).toBeGreaterThan(0.85);
});

import { execFile } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { seededRandom } from "../../rig/model/random.ts";

const WAV_HEADER_BYTES = 44;
const STREAM_ROW = /(\d+) +\S+ +(\d+) +0x(\w+) +(.+?) +(\d+) +(-?\d+) \(.*?\)((?: +[-\d.]+){6})/g;

export async function tshark(file, ...args) {
  const checked = ["-o", "ip.check_checksum:TRUE", "-o", "udp.check_checksum:TRUE"];
  return (await promisify(execFile)("tshark", ["-n", ...checked, "-r", file, ...args], { maxBuffer: 2 ** 26 })).stdout;
}

/** Wireshark's table of RTP streams. */
export async function streamsIn(file, ...args) {
  return [...(await tshark(file, ...args, "-q", "-z", "rtp,streams")).matchAll(STREAM_ROW)].map((row) => {
    const [jitterMs, maxJitterMs] = row[7].trim().split(/ +/).slice(4).map(Number);
    return {
      fromPort: +row[1],
      toPort: +row[2],
      ssrc: row[3].toLowerCase(),
      codec: row[4],
      packets: +row[5],
      lost: +row[6],
      jitterMs,
      maxJitterMs,
    };
  });
}

/** The samples that Wireshark's player would play for a stream. */
export async function playedBy(file, { fromPort, toPort, ssrc }) {
  const token = `rtp:127.0.0.1_${fromPort}_127.0.0.1_${toPort}_${ssrc}`;
  const requests = [
    ["load", { file }],
    ["download", { token }],
  ];
  const running = promisify(execFile)("sharkd", ["-"], { maxBuffer: 2 ** 26 });
  running.child.stdin.end(
    requests.map(([method, params]) => `${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`).join(""),
  );
  const wav = Buffer.from(JSON.parse((await running).stdout.trim().split("\n").at(-1)).result.data, "base64");
  return new Int16Array(Uint8Array.from(wav.subarray(WAV_HEADER_BYTES)).buffer);
}

/** What Wireshark makes of a pcap with its default settings. `calls` holds the call that it ties each RTP packet to. */
export async function readingOf(file) {
  const fields = ["frame.protocols", "_ws.expert.severity", "_ws.expert.message", "sip.Call-ID", "rtp.setup-frame"];
  const table = await tshark(file, "-T", "fields", ...fields.flatMap((field) => ["-e", field]));
  const frames = table
    .split("\n")
    .filter(Boolean)
    .map((line) => line.split("\t"));
  const WARNING = 0x600000;
  const distinct = (values) => [...new Set(values)].sort();
  return {
    faults: frames.filter(
      ([protocols, levels]) => /malformed/.test(protocols) || levels.split(",").some((level) => level >= WARNING),
    ),
    protocols: distinct(frames.map(([protocols]) => /:(sip|rtcp|rtp(?!:rtcp))\b/.exec(protocols)?.[1] ?? protocols)),
    calls: distinct(
      frames.filter(([protocols]) => /:rtp\b(?!:rtcp)/.test(protocols)).map((frame) => frames[frame[4] - 1]?.[3]),
    ),
  };
}

/**
 * Stands between the rig and a SIP peer, and moves the media onto itself. It loses and delays RTP, by `inward` on its way to
 * the rig and by `outward` on its way to the peer, and delays RTCP by `delayMs` each way.
 */
export async function startLossyRelay({ port, peerPort, delayMs, inward, outward }) {
  const random = seededRandom(7);
  let closed = false;
  const bind = async (at) => {
    const socket = createSocket("udp4").bind(at, "127.0.0.1");
    onTestFinished(() => {
      closed = true;
      socket.close();
    });
    await once(socket, "listening");
    return socket;
  };
  const side = async (at) => ({ port: at, rtp: await bind(at), rtcp: await bind(at + 1), mediaPort: 0 });
  const [sip, rig, peer] = [await bind(port), await side(port + 2), await side(port + 4)];
  let rigSipPort;
  sip.on("message", (bytes, from) => {
    const fromPeer = from.port === peerPort;
    if (!fromPeer) rigSipPort = from.port;
    const [sender, receiver] = fromPeer ? [peer, rig] : [rig, peer];
    const [head, body] = bytes.toString().split("\r\n\r\n");
    sender.mediaPort = Number(/m=audio (\d+)/.exec(body)?.[1] ?? sender.mediaPort);
    const moved = body.replace(/m=audio \d+/, `m=audio ${receiver.port}`).replace(/a=rtcp.*\r\n/g, "");
    const message = `${head.replace(/Content-Length: \d+/i, `Content-Length: ${moved.length}`)}\r\n\r\n${moved}`;
    sip.send(message, fromPeer ? rigSipPort : peerPort, "127.0.0.1");
  });
  for (const [from, to, { loss, jitterMs }] of [
    [peer, rig, inward],
    [rig, peer, outward],
  ]) {
    const pass = (kind, bytes, afterMs) =>
      setTimeout(
        () => closed || !to.mediaPort || to[kind].send(bytes, to.mediaPort + (kind === "rtcp"), "127.0.0.1"),
        afterMs,
      );
    from.rtp.on("message", (bytes) => random() < loss || pass("rtp", bytes, delayMs + random() * jitterMs));
    from.rtcp.on("message", (bytes) => pass("rtcp", bytes, delayMs));
  }
  return { rigSidePort: rig.port, peerSidePort: peer.port };
}

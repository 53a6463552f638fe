import { execFile } from "node:child_process";
import { promisify } from "node:util";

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

// Times packets by the kernel's clock, through tcpdump, so that the rig is not its own witness.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { quantile } from "../../dist/rig/model/statistics.js";

const FRAME_MS = 20;
/** Ethernet and IPv4. */
const UDP_AT = 34;
const RTP_AT = UDP_AT + 8;
const RTP_NOT_RTCP = "udp and udp[8] & 0xc0 = 0x80 and (udp[9] < 192 or udp[9] > 223)";

export async function captureRtp(folder) {
  const file = join(folder, "wire.pcap");
  const args = ["-i", "lo", "-n", "-s", RTP_AT + 12, "-B", 65_536, "-Z", "root", "-w", file, RTP_NOT_RTCP];
  const tcpdump = spawn("tcpdump", args, { stdio: ["ignore", "ignore", "pipe"] });
  await once(tcpdump.stderr, "data");
  const told = tcpdump.stderr.toArray();
  return {
    kill: () => tcpdump.kill(),
    /** Of the streams sent from these ports. */
    async finish(ports, clockRate) {
      tcpdump.kill("SIGINT");
      if (!/\n0 packets dropped by kernel/.test((await told).join(""))) throw new Error("tcpdump missed packets.");
      return pacingOf(streamsIn(readFileSync(file), ports), clockRate);
    },
  };
}

function streamsIn(pcap, ports) {
  const streams = new Map();
  for (let at = 24; at < pcap.length; at += 16 + pcap.readUInt32LE(at + 8)) {
    const frame = at + 16;
    if (!ports.has(pcap.readUInt16BE(frame + UDP_AT))) continue;
    const ssrc = pcap.readUInt32BE(frame + RTP_AT + 8);
    if (!streams.has(ssrc)) streams.set(ssrc, []);
    const atMs = pcap.readUInt32LE(at) * 1000 + pcap.readUInt32LE(at + 4) / 1000;
    streams.get(ssrc).push({ atMs, timestamp: pcap.readUInt32BE(frame + RTP_AT + 4) });
  }
  return [...streams.values()];
}

/** A packet is late against its stream's most punctual one. */
function pacingOf(streams, clockRate) {
  let unsent = 0;
  const latesMs = streams.flatMap((packets) => {
    const dueMs = packets.map(({ timestamp }) => (((timestamp - packets[0].timestamp) >>> 0) * 1000) / clockRate);
    const offsetsMs = packets.map(({ atMs }, index) => atMs - dueMs[index]);
    const bestMs = quantile(offsetsMs, 0);
    unsent += dueMs.at(-1) / FRAME_MS + 1 - packets.length;
    return offsetsMs.map((ms) => ms - bestMs);
  });
  const [p99Ms, worstMs] = [quantile(latesMs, 0.99), quantile(latesMs, 1)];
  return {
    streams: streams.length,
    frames: latesMs.length,
    callS: (latesMs.length * FRAME_MS) / 1000,
    unsent,
    p99Ms,
    worstMs,
  };
}

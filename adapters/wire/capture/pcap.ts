import { isIP } from "node:net";
import type { TapEndpoint } from "../../../rig/ports/tap.ts";
import type { Packet } from "./recorder.ts";

const FILE_HEAD_BYTES = 24;
const RECORD_HEAD_BYTES = 16;
const UDP_HEAD_BYTES = 8;
const IP_HEAD_BYTES = { 4: 20, 6: 40 };
const MAX_PAYLOAD_BYTES = 65_000;
/** Each packet starts at its IP header. */
const LINKTYPE_RAW = 101;
const UDP = 17;
const HOPS = 64;

/** A classic pcap file in which every packet is one UDP datagram. `wallOffsetMs` turns its time into Unix time. */
export function writePcap(all: Packet[], wallOffsetMs: number): Uint8Array {
  const packets = all.filter(({ bytes }) => bytes.length <= MAX_PAYLOAD_BYTES);
  const overhead = RECORD_HEAD_BYTES + IP_HEAD_BYTES[6] + UDP_HEAD_BYTES;
  const file = Buffer.alloc(packets.reduce((sum, { bytes }) => sum + overhead + bytes.length, FILE_HEAD_BYTES));
  file.writeUInt32LE(0xa1b2c3d4, 0);
  file.writeUInt16LE(2, 4);
  file.writeUInt16LE(4, 6);
  file.writeUInt32LE(0xffff, 16);
  file.writeUInt32LE(LINKTYPE_RAW, 20);
  const addresses = new Map<string, Buffer>();
  const addressOf = (host: string) => addresses.get(host) ?? (addresses.set(host, bytesOf(host)).get(host) as Buffer);
  let at = FILE_HEAD_BYTES;
  for (const { atMs, direction, local, remote, bytes } of packets) {
    const far = addressOf(remote.host);
    // A socket that is bound to every address may name one of the other family.
    const near = addressOf(local.host).length === far.length ? addressOf(local.host) : Buffer.alloc(far.length);
    const ends: [End, End] = [
      { address: near, port: local.port },
      { address: far, port: remote.port },
    ];
    if (direction === "received") ends.reverse();
    const length = writeDatagram(file.subarray(at + RECORD_HEAD_BYTES), ...ends, bytes);
    const microseconds = Math.round((atMs + wallOffsetMs) * 1000);
    file.writeUInt32LE(Math.floor(microseconds / 1e6), at);
    file.writeUInt32LE(microseconds % 1e6, at + 4);
    file.writeUInt32LE(length, at + 8);
    file.writeUInt32LE(length, at + 12);
    at += RECORD_HEAD_BYTES + length;
  }
  return file.subarray(0, at);
}

type End = { address: Buffer; port: TapEndpoint["port"] };

/** Into zeroed bytes. Gives the datagram's length. */
function writeDatagram(to: Buffer, source: End, destination: End, payload: Uint8Array): number {
  const udpBytes = UDP_HEAD_BYTES + payload.length;
  const ipBytes = IP_HEAD_BYTES[source.address.length === 4 ? 4 : 6];
  const addressesAt = ipBytes - 2 * source.address.length;
  to.set(source.address, addressesAt);
  to.set(destination.address, addressesAt + source.address.length);
  if (ipBytes === IP_HEAD_BYTES[4]) {
    to[0] = 0x45;
    to.writeUInt16BE(ipBytes + udpBytes, 2);
    to.set([HOPS, UDP], 8);
    to.writeUInt16BE(checksum(to, 0, ipBytes, 0), 10);
  } else {
    to[0] = 0x60;
    to.writeUInt16BE(udpBytes, 4);
    to.set([UDP, HOPS], 6);
  }
  to.writeUInt16BE(source.port, ipBytes);
  to.writeUInt16BE(destination.port, ipBytes + 2);
  to.writeUInt16BE(udpBytes, ipBytes + 4);
  to.set(payload, ipBytes + UDP_HEAD_BYTES);
  to.writeUInt16BE(checksum(to, addressesAt, ipBytes + udpBytes, UDP + udpBytes) || 0xffff, ipBytes + 6);
  return ipBytes + udpBytes;
}

/** RFC 1071. An odd length reads the zero that follows. */
function checksum(bytes: Buffer, from: number, to: number, start: number): number {
  let sum = start;
  for (let at = from; at < to; at += 2) sum += ((bytes[at] ?? 0) << 8) | (bytes[at + 1] ?? 0);
  while (sum > 0xffff) sum = (sum % 0x10000) + Math.floor(sum / 0x10000);
  return ~sum & 0xffff;
}

/** Whatever is no IP address is shown as 0.0.0.0. */
function bytesOf(written: string): Buffer {
  const host = written.replace(/^::ffff:(?=\d+\.)|%.*$/gi, "");
  if (isIP(host) !== 6) return isIP(host) ? Buffer.from(host.split(".").map(Number)) : Buffer.alloc(4);
  const [head = [], tail = []] = new URL(`http://[${host}]`).hostname
    .slice(1, -1)
    .split("::")
    .map((half) => half.split(":").filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill("0"), ...tail];
  return Buffer.from(groups.map((group) => group.padStart(4, "0")).join(""), "hex");
}

import { blottedSip } from "./records.ts";
import type { Secrets } from "./secrets.ts";

// The rig's own pcaps: little-endian, and each packet one UDP datagram that starts at its IP header.
const FILE_HEAD_BYTES = 24;
const RECORD_HEAD_BYTES = 16;
const UDP_HEAD_BYTES = 8;
const RTP_HEAD_BYTES = 12;

/**
 * Each RTP packet cut down to its header, as a capture with a short snap length has it, and SIP with its secrets blotted.
 * No audio and no key is left, and loss, jitter and timing can still be studied.
 */
export function withoutMedia(pcap: Uint8Array, secrets: Secrets): Uint8Array {
  const file = Buffer.from(pcap);
  const pieces = [file.subarray(0, FILE_HEAD_BYTES)];
  for (let at = FILE_HEAD_BYTES; at + RECORD_HEAD_BYTES <= file.length; ) {
    const record = file.subarray(at, at + RECORD_HEAD_BYTES + file.readUInt32LE(at + 8));
    at += record.length;
    const udpAt = RECORD_HEAD_BYTES + ((record[RECORD_HEAD_BYTES] ?? 0) >> 4 === 4 ? 20 : 40);
    const payload = record.subarray(udpAt + UDP_HEAD_BYTES);
    // A key's packet has so few unknown bits that its checksum would give the key away.
    record.writeUInt16BE(0, udpAt + 6);
    const [first = 0, second = 0] = payload;
    const isRtcp = first >> 6 === 2 && second >= 192 && second <= 223;
    const isSip = /^(?:SIP\/2\.0 |[A-Z]+ \S+ SIP\/2\.0)/i.test(payload.toString("latin1", 0, 2000));
    if (isSip) payload.write(blottedSip(payload.toString("latin1"), secrets), "latin1");
    const keptBytes = isSip || isRtcp ? payload.length : Math.min(payload.length, RTP_HEAD_BYTES);
    const kept = record.subarray(0, udpAt + UDP_HEAD_BYTES + keptBytes);
    kept.writeUInt32LE(kept.length - RECORD_HEAD_BYTES, 8);
    pieces.push(kept);
  }
  return Buffer.concat(pieces);
}

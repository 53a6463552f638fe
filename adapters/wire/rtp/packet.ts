import type { MediaPacket } from "../../../rig/ports/wire.ts";

export interface RtpPacket extends MediaPacket {
  payloadType: number;
  marker: boolean;
}

const HEADER_BYTES = 12;
const VERSION = 2;

/** RFC 5761 §4: RTCP's packet types read as the payload types from 64 to 95. */
export function isRtcp(bytes: Uint8Array): boolean {
  const type = (bytes[1] ?? 0) & 0x7f;
  return (bytes[0] ?? 0) >> 6 === VERSION && type >= 64 && type < 96;
}

/** The length of the header with its sources and extension, or undefined if the bytes are not RTP. */
export function headerBytes(bytes: Uint8Array): number | undefined {
  const flags = bytes[0] ?? 0;
  if (flags >> 6 !== VERSION || isRtcp(bytes)) return undefined;
  let length = HEADER_BYTES + 4 * (flags & 0x0f);
  if (flags & 0x10) length += 4 + 4 * (((bytes[length + 2] ?? 0) << 8) | (bytes[length + 3] ?? 0));
  return length > bytes.length ? undefined : length;
}

/** RFC 3550 §5.1. Gives undefined for RTCP and for whatever else is not RTP. The payload is a view of `bytes`. */
export function parseRtp(bytes: Uint8Array): RtpPacket | undefined {
  const start = headerBytes(bytes);
  if (start === undefined) return undefined;
  const end = bytes.length - (numberAt(bytes, 0, 1) & 0x20 ? numberAt(bytes, bytes.length - 1, 1) : 0);
  if (start > end) return undefined;

  return {
    payloadType: numberAt(bytes, 1, 1) & 0x7f,
    marker: numberAt(bytes, 1, 1) >= 0x80,
    sequence: numberAt(bytes, 2, 2),
    timestamp: numberAt(bytes, 4, 4),
    ssrc: numberAt(bytes, 8, 4),
    payload: bytes.subarray(start, end),
  };
}

/** A DataView for each packet would cost more than the rest of its parsing. */
function numberAt(bytes: Uint8Array, from: number, byteCount: number): number {
  let value = 0;
  for (let at = from; at < from + byteCount; at++) value = value * 256 + (bytes[at] ?? 0);
  return value;
}

export function writeRtp(packet: RtpPacket): Buffer {
  const bytes = Buffer.allocUnsafe(HEADER_BYTES + packet.payload.length);
  bytes.writeUInt8(VERSION << 6, 0);
  bytes.writeUInt8((packet.marker ? 0x80 : 0) | packet.payloadType, 1);
  bytes.writeUInt16BE(packet.sequence, 2);
  bytes.writeUInt32BE(packet.timestamp, 4);
  bytes.writeUInt32BE(packet.ssrc, 8);
  bytes.set(packet.payload, HEADER_BYTES);
  return bytes;
}

import type { MediaPacket } from "../../../rig/ports/wire.ts";

export interface RtpPacket extends MediaPacket {
  payloadType: number;
  marker: boolean;
}

const HEADER_BYTES = 12;
const VERSION = 2;

/** RFC 5761 §4: RTCP's packet types read as the payload types from 64 to 95. */
export function isRtcp(bytes: Uint8Array): boolean {
  const [flags = 0, type = 0] = bytes;
  return flags >> 6 === VERSION && (type & 0x7f) >= 64 && (type & 0x7f) < 96;
}

/** The length of the header with its sources and extension, or undefined if the bytes are not RTP. */
export function headerBytes(bytes: Uint8Array): number | undefined {
  const [flags = 0] = bytes;
  if (flags >> 6 !== VERSION || isRtcp(bytes)) return undefined;
  let length = HEADER_BYTES + 4 * (flags & 0x0f);
  if (flags & 0x10) length += 4 + 4 * (((bytes[length + 2] ?? 0) << 8) | (bytes[length + 3] ?? 0));
  return length > bytes.length ? undefined : length;
}

/** RFC 3550 §5.1. Gives undefined for RTCP and for whatever else is not RTP. The payload is a view of `bytes`. */
export function parseRtp(bytes: Uint8Array): RtpPacket | undefined {
  const start = headerBytes(bytes);
  if (start === undefined) return undefined;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const end = bytes.length - (view.getUint8(0) & 0x20 ? view.getUint8(bytes.length - 1) : 0);
  if (start > end) return undefined;

  return {
    payloadType: view.getUint8(1) & 0x7f,
    marker: view.getUint8(1) >= 0x80,
    sequence: view.getUint16(2),
    timestamp: view.getUint32(4),
    ssrc: view.getUint32(8),
    payload: bytes.subarray(start, end),
  };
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

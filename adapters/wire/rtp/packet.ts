import type { MediaPacket } from "../../../rig/ports/wire.ts";

export interface RtpPacket extends MediaPacket {
  payloadType: number;
  marker: boolean;
}

const HEADER_BYTES = 12;
const VERSION = 2;

/** RFC 3550 §5.1. Gives undefined for RTCP and for whatever else is not RTP. The payload is a view of `bytes`. */
export function parseRtp(bytes: Uint8Array): RtpPacket | undefined {
  if (bytes.length < HEADER_BYTES) return undefined;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const flags = view.getUint8(0);
  const payloadType = view.getUint8(1) & 0x7f;
  // RFC 5761 §4: RTCP's packet types read as these payload types.
  if (flags >> 6 !== VERSION || (payloadType >= 64 && payloadType < 96)) return undefined;

  let start = HEADER_BYTES + 4 * (flags & 0x0f);
  if (flags & 0x10) {
    if (start + 4 > bytes.length) return undefined;
    start += 4 + 4 * view.getUint16(start + 2);
  }
  const end = bytes.length - (flags & 0x20 ? view.getUint8(bytes.length - 1) : 0);
  if (start > end) return undefined;

  return {
    payloadType,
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

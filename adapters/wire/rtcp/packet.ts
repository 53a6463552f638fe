/** What one receiver says of one stream (RFC 3550 §6.4.1). */
export interface ReportBlock {
  ssrc: number;
  /** In 256ths, since the last report. */
  fractionLost: number;
  /** Since the start. Duplicates can make it negative. */
  lost: number;
  /** The receiver's count of wraps is in the upper 16 bits. */
  highestSequence: number;
  jitterTicks: number;
  /** The `ntpMiddle` of the last sender report that came, or 0. */
  lastReport: number;
  /** How long ago that was, in 65,536ths of a second. */
  sinceLastReport: number;
}

export interface SenderInfo {
  ntpSeconds: number;
  ntpFraction: number;
  timestamp: number;
  packets: number;
  octets: number;
}

export type RtcpPacket =
  /** A sender report, or without `sender` a receiver report. */
  | { type: "report"; ssrc: number; sender?: SenderInfo; blocks: ReportBlock[] }
  | { type: "name"; ssrc: number; cname: string }
  | { type: "bye"; ssrcs: number[] };

export const RTCP_TYPES = { sender: 200, receiver: 201, name: 202, bye: 203 };
export const DELAY_UNITS_PER_MS = 65_536 / 1000;
const VERSION = 2;
const CNAME = 1;
const BLOCK_BYTES = 24;
const SENDER_BYTES = 20;
const MAX_LOST = 2 ** 23 - 1;

/** RFC 5761 §4: how RTCP is told from RTP on a shared port. */
export function isRtcp(bytes: Uint8Array): boolean {
  const [first = 0, type = 0] = bytes;
  return bytes.length >= 4 && first >> 6 === VERSION && type >= 192 && type < 224;
}

/** The 32 bits by which a report block names a sender report. */
export function ntpMiddle({ ntpSeconds, ntpFraction }: SenderInfo): number {
  return ((ntpSeconds << 16) | (ntpFraction >>> 16)) >>> 0;
}

/** The parts of a compound packet, as views of it. None if its lengths do not add up (RFC 3550 §A.2). */
export function splitRtcp(bytes: Uint8Array): { type: number; count: number; body: Buffer }[] {
  const parts = [];
  for (let rest = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length); rest.length > 0; ) {
    const end = isRtcp(rest) ? 4 + 4 * rest.readUInt16BE(2) : Number.POSITIVE_INFINITY;
    if (end > rest.length) return [];
    parts.push({ type: rest.readUInt8(1), count: rest.readUInt8(0) & 0x1f, body: rest.subarray(4, end) });
    rest = rest.subarray(end);
  }
  return parts;
}

/** Feedback, extended reports and whatever is cut short are left out. It never throws. */
export function parseRtcp(bytes: Uint8Array): RtcpPacket[] {
  return splitRtcp(bytes).flatMap(({ type, count, body }): RtcpPacket[] => {
    if (body.length < 4) return [];
    if (type === RTCP_TYPES.sender || type === RTCP_TYPES.receiver) return readReport(body, count, type);
    if (type === RTCP_TYPES.name && body[4] === CNAME) {
      return [{ type: "name", ssrc: body.readUInt32BE(0), cname: body.toString("utf8", 6, 6 + (body[5] ?? 0)) }];
    }
    if (type !== RTCP_TYPES.bye || body.length < 4 * count) return [];
    return [{ type: "bye", ssrcs: Array.from({ length: count }, (_, index) => body.readUInt32BE(4 * index)) }];
  });
}

function readReport(body: Buffer, count: number, type: number): RtcpPacket[] {
  const blocksAt = type === RTCP_TYPES.sender ? 4 + SENDER_BYTES : 4;
  if (body.length < blocksAt + count * BLOCK_BYTES) return [];
  const word = (at: number) => body.readUInt32BE(at);
  const blocks = Array.from({ length: count }, (_, index): ReportBlock => {
    const at = blocksAt + index * BLOCK_BYTES;
    return {
      ssrc: word(at),
      fractionLost: body.readUInt8(at + 4),
      lost: body.readIntBE(at + 5, 3),
      highestSequence: word(at + 8),
      jitterTicks: word(at + 12),
      lastReport: word(at + 16),
      sinceLastReport: word(at + 20),
    };
  });
  if (type === RTCP_TYPES.receiver) return [{ type: "report", ssrc: word(0), blocks }];
  const sender = {
    ntpSeconds: word(4),
    ntpFraction: word(8),
    timestamp: word(12),
    packets: word(16),
    octets: word(20),
  };
  return [{ type: "report", ssrc: word(0), sender, blocks }];
}

/** One compound packet. A report holds at most 31 blocks, and a name at most 255 bytes. */
export function writeRtcp(packets: RtcpPacket[]): Buffer {
  return Buffer.concat(packets.map(writePart));
}

function writePart(packet: RtcpPacket): Buffer {
  if (packet.type === "bye") return framed(RTCP_TYPES.bye, packet.ssrcs.length, words(packet.ssrcs));
  if (packet.type === "name") {
    const text = Buffer.from(packet.cname);
    // At least one zero ends the list of items.
    const padding = Buffer.alloc(4 - ((2 + text.length) % 4));
    const chunk = Buffer.concat([words([packet.ssrc]), Buffer.of(CNAME, text.length), text, padding]);
    return framed(RTCP_TYPES.name, 1, chunk);
  }
  const { ssrc, sender, blocks } = packet;
  const info = sender ? [sender.ntpSeconds, sender.ntpFraction, sender.timestamp, sender.packets, sender.octets] : [];
  const body = words([ssrc, ...info, ...blocks.flatMap(wordsOfBlock)]);
  return framed(sender ? RTCP_TYPES.sender : RTCP_TYPES.receiver, blocks.length, body);
}

function wordsOfBlock(block: ReportBlock): number[] {
  const lost = Math.max(-MAX_LOST - 1, Math.min(MAX_LOST, block.lost));
  const loss = (block.fractionLost << 24) | (lost & 0xffffff);
  return [block.ssrc, loss, block.highestSequence, block.jitterTicks, block.lastReport, block.sinceLastReport];
}

function framed(type: number, count: number, body: Buffer): Buffer {
  const header = Buffer.of((VERSION << 6) | count, type, 0, 0);
  header.writeUInt16BE(body.length / 4, 2);
  return Buffer.concat([header, body]);
}

function words(values: number[]): Buffer {
  const bytes = Buffer.alloc(4 * values.length);
  for (const [index, value] of values.entries()) bytes.writeUInt32BE(value >>> 0, 4 * index);
  return bytes;
}

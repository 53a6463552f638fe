// The two capture formats: draft-ietf-opsawg-pcap and draft-ietf-opsawg-pcapng.
import { unfit } from "./source-file.ts";

export interface Frame {
  /** Unix time. */
  atMs: number;
  linkType: number;
  bytes: Buffer;
}

/** The ticks in a millisecond, by a classic file's first word. */
const CLASSIC = new Map([
  [0xa1b2c3d4, 1e3],
  [0xa1b23c4d, 1e6],
]);
const BLOCKS = { section: 0x0a0d0d0a, interface: 1, packet: 6 };
const BYTE_ORDER = 0x1a2b3c4d;
const RESOLUTION_OPTION = 9;

/** A file that was cut short, as by a kill, gives the frames before the cut. */
export function framesIn(file: Buffer): Iterable<Frame> {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  if (file.length >= 24) {
    if (view.getUint32(0) === BLOCKS.section) return nextGeneration(file, view);
    for (const little of [true, false]) {
      const ticksPerMs = CLASSIC.get(view.getUint32(0, little));
      if (ticksPerMs) return classic(file, view, little, ticksPerMs);
    }
  }
  throw unfit("This is not a pcap or pcapng file.", "Save it as one, uncompressed, from Wireshark or `tcpdump -w`.");
}

function* classic(file: Buffer, view: DataView, little: boolean, ticksPerMs: number): Iterable<Frame> {
  const word = (at: number) => view.getUint32(at, little);
  const linkType = word(20) & 0xffff;
  for (let at = 24; at + 16 <= file.length; ) {
    const end = at + 16 + word(at + 8);
    if (end > file.length) return;
    yield { atMs: word(at) * 1000 + word(at + 4) / ticksPerMs, linkType, bytes: file.subarray(at + 16, end) };
    at = end;
  }
}

function* nextGeneration(file: Buffer, view: DataView): Iterable<Frame> {
  let little = true;
  let interfaces: { linkType: number; ticksPerMs: number }[] = [];
  const word = (at: number) => view.getUint32(at, little);
  const half = (at: number) => view.getUint16(at, little);
  for (let at = 0; at + 12 <= file.length; ) {
    const type = word(at);
    if (type === BLOCKS.section) [little, interfaces] = [view.getUint32(at + 8, true) === BYTE_ORDER, []];
    const end = at + word(at + 4);
    if (end < at + 12 || end > file.length) return;
    if (type === BLOCKS.interface) {
      let resolution = 6;
      for (let option = at + 16; option + 8 <= end; option += 4 + 4 * Math.ceil(half(option + 2) / 4)) {
        if (half(option) === RESOLUTION_OPTION) resolution = view.getUint8(option + 4);
      }
      const ticksPerMs = (resolution & 0x80 ? 2 ** (resolution & 0x7f) : 10 ** resolution) / 1000;
      interfaces.push({ linkType: half(at + 8), ticksPerMs });
    }
    const from = type === BLOCKS.packet && end >= at + 32 && interfaces[word(at + 8)];
    if (from) {
      const atMs = (word(at + 12) * 2 ** 32 + word(at + 16)) / from.ticksPerMs;
      yield { atMs, linkType: from.linkType, bytes: file.subarray(at + 28, Math.min(end, at + 28 + word(at + 20))) };
    }
    at = end;
  }
}

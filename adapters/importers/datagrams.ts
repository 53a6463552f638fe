// From frames to what was sent: UDP datagrams, and SIP messages over TCP.
import { SocketAddress } from "node:net";
import type { TapEndpoint } from "../../rig/ports/tap.ts";
import { Framer } from "../wire/sip/framer.ts";
import type { Frame } from "./pcap-file.ts";

export interface Datagram {
  /** Unix time. */
  atMs: number;
  bytes: Buffer;
}

/** All that went from one address to another, in order of time. */
export interface Flow {
  from: TapEndpoint;
  to: TapEndpoint;
  datagrams: Datagram[];
}

interface IpPacket {
  /** The source's and then the destination's. */
  addresses: Buffer;
  protocol: number;
  payload: Buffer;
  fragment?: { id: number; offset: number; isLast: boolean };
}

const [TCP, UDP, IPV6_FRAGMENT] = [6, 17, 44];
const ETHERNET = 1;
/** By link type: BSD loopback, raw IP, and Linux's two "cooked" forms. */
const LINK_HEAD_BYTES: Record<number, number> = { 0: 4, 108: 4, 12: 0, 101: 0, 228: 0, 229: 0, 113: 16, 276: 20 };
const VLAN_TAGS = [0x8100, 0x88a8, 0x9100];
const IP_TYPES = [0x0800, 0x86dd];
const MAX_FRAGMENTS = 64;
const SIP_START = /^(?:SIP\/2\.0 \d|[A-Z]+ (?:sips?|tel):)/;

export function startsLikeSip(bytes: Buffer): boolean {
  const [first = 0] = bytes;
  return first >= 65 && first <= 90 && SIP_START.test(bytes.toString("latin1", 0, 24));
}

/** `isClipped` says that the capture kept only the start of some datagram. */
export function flowsIn(frames: Iterable<Frame>): { flows: Flow[]; isClipped: boolean } {
  const flows = new Map<string, Flow>();
  const fragments = new Map<string, IpPacket[]>();
  const streams = new Map<string, TcpStream>();
  let isClipped = false;
  for (const frame of frames) {
    const part = ipIn(pastLink(frame));
    const packet = part?.fragment ? joined(part, fragments) : part;
    if (!packet || packet.payload.length < (packet.protocol === TCP ? 20 : 8)) continue;
    const { addresses, protocol, payload } = packet;
    const key = addresses.toString("latin1") + payload.toString("latin1", 0, 4);
    let sent: Buffer[] = [];
    if (protocol === UDP && payload.readUInt16BE(4) > payload.length) isClipped = true;
    else if (protocol === UDP) sent = [payload.subarray(8, payload.readUInt16BE(4))];
    else if (protocol === TCP) {
      const stream = streams.get(key) ?? new TcpStream();
      streams.set(key, stream);
      sent = stream.take(payload.readUInt32BE(4), payload.subarray(4 * (payload.readUInt8(12) >> 4)));
    }
    for (const bytes of sent) {
      const flow = flows.get(key) ?? { ...endsOf(packet), datagrams: [] };
      flows.set(key, flow);
      flow.datagrams.push({ atMs: frame.atMs, bytes });
    }
  }
  for (const { datagrams } of flows.values()) datagrams.sort((a, b) => a.atMs - b.atMs);
  return { flows: [...flows.values()], isClipped };
}

function pastLink({ linkType, bytes }: Frame): Buffer {
  if (linkType !== ETHERNET) return bytes.subarray(LINK_HEAD_BYTES[linkType] ?? bytes.length);
  const typeAt = (at: number) => (at + 2 <= bytes.length ? bytes.readUInt16BE(at) : 0);
  let at = 12;
  while (VLAN_TAGS.includes(typeAt(at))) at += 4;
  return bytes.subarray(IP_TYPES.includes(typeAt(at)) ? at + 2 : bytes.length);
}

function ipIn(bytes: Buffer): IpPacket | undefined {
  const [first = 0] = bytes;
  if (first >> 4 === 4 && bytes.length >= 20) {
    const place = bytes.readUInt16BE(6) & 0x3fff;
    return {
      addresses: bytes.subarray(12, 20),
      protocol: bytes.readUInt8(9),
      // A card that segments TCP itself leaves the length as zero.
      payload: bytes.subarray(4 * (first & 0x0f), bytes.readUInt16BE(2) || undefined),
      fragment: place ? { id: bytes.readUInt16BE(4), offset: 8 * (place & 0x1fff), isLast: place < 0x2000 } : undefined,
    };
  }
  if (first >> 4 !== 6 || bytes.length < 48) return undefined;
  const [addresses, payload] = [bytes.subarray(8, 40), bytes.subarray(40, 40 + bytes.readUInt16BE(4))];
  if (bytes[6] !== IPV6_FRAGMENT) return { addresses, protocol: bytes.readUInt8(6), payload };
  const place = bytes.readUInt16BE(42);
  const fragment = { id: bytes.readUInt32BE(44), offset: place & 0xfff8, isLast: !(place & 1) };
  return { addresses, protocol: bytes.readUInt8(40), payload: payload.subarray(8), fragment };
}

/** The whole packet, once this fragment has completed it. A long INVITE is often in two. */
function joined(part: IpPacket, waiting: Map<string, IpPacket[]>): IpPacket | undefined {
  const key = `${part.addresses.toString("latin1")}${part.protocol} ${part.fragment?.id}`;
  const parts = [part, ...(waiting.get(key) ?? [])].slice(0, MAX_FRAGMENTS);
  waiting.set(key, parts);
  const pieces: Buffer[] = [];
  for (let offset = 0; ; ) {
    const next = parts.find(({ fragment, payload }) => fragment?.offset === offset && payload.length > 0);
    if (!next) return undefined;
    pieces.push(next.payload);
    offset += next.payload.length;
    if (next.fragment?.isLast) break;
  }
  waiting.delete(key);
  return { ...part, payload: Buffer.concat(pieces) };
}

function endsOf({ addresses, payload }: IpPacket): Pick<Flow, "from" | "to"> {
  const hostOf = (bytes: Buffer) =>
    bytes.length === 4
      ? bytes.join(".")
      : new SocketAddress({ address: bytes.toString("hex").replace(/.{4}(?!$)/g, "$&:"), family: "ipv6" }).address;
  const size = addresses.length / 2;
  return {
    from: { host: hostOf(addresses.subarray(0, size)), port: payload.readUInt16BE(0) },
    to: { host: hostOf(addresses.subarray(size)), port: payload.readUInt16BE(2) },
  };
}

/** One way of a connection. After a segment that is missing, it takes up again at the next message. */
class TcpStream {
  #framer = new Framer();
  #next: number | undefined;
  readonly #early = new Map<number, Buffer>();

  take(sequence: number, bytes: Buffer): Buffer[] {
    if (bytes.length === 0) return [];
    if (sequence !== this.#next && startsLikeSip(bytes)) [this.#framer, this.#next] = [new Framer(), sequence];
    if (this.#next === undefined) return [];
    this.#early.set(sequence, bytes);
    const messages: Buffer[] = [];
    for (let due = this.#early.get(this.#next); due; due = this.#early.get(this.#next)) {
      this.#early.delete(this.#next);
      this.#next = (this.#next + due.length) >>> 0;
      for (const frame of this.#framer.take(due)) if (frame.type === "message") messages.push(Buffer.from(frame.bytes));
    }
    return messages;
  }
}

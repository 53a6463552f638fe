import type { Span } from "../../../rig/model/call.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import type { Tap, TappedMedia, TappedPacket } from "../../../rig/ports/tap.ts";

/** About 45 minutes of G.711 both ways. Signalling has room of its own, so that neither can crowd out the other. */
const DEFAULT_ROOM = { mediaBytes: 48_000_000, sipBytes: 500_000 };
const BLOCK_BYTES = 64 * 1024;
/** It must fit in a block, and in a datagram. */
const MAX_PACKET_BYTES = 60_000;
/** Before each packet: its time, its flow and its length. */
const HEAD_BYTES = 12;
const MAX_FLOWS = 1000;
const MAX_AGREEMENTS = 1000;

export type Flow = Omit<TappedPacket, "bytes">;
export type Packet = TappedPacket & { atMs: number };
export type Agreed = TappedMedia & { atMs: number };

/** One call's packets, secrets and all, in a form that is quick to send to another thread. Times are by the clock. */
export interface Capture {
  startedAtMs: number;
  /** From the answer to the hang-up. In a call that never connected, both are when it failed. */
  call: Span;
  connected: boolean;
  dialStallMs: number;
  /** Added to a time, it gives Unix time. */
  wallOffsetMs: number;
  flows: Flow[];
  blocks: Uint8Array<ArrayBuffer>[];
  agreements: Agreed[];
  fullAtMs?: number;
}

/** A tap that only copies, since it runs between a media thread's frames. Make it as dialling starts. */
export class Recorder implements Tap {
  readonly #clock: Pick<Clock, "nowMs">;
  readonly #startedAtMs: number;
  readonly #room: typeof DEFAULT_ROOM;
  readonly #flows: Flow[] = [];
  readonly #agreements: Agreed[] = [];
  readonly #blocks: Uint8Array<ArrayBuffer>[] = [];
  readonly #onBlock: (block: Uint8Array<ArrayBuffer>) => void;
  #block = new Uint8Array(0);
  #view = new DataView(this.#block.buffer);
  readonly #latest = { sent: -1, received: -1 };
  #used = 0;
  #fullAtMs: number | undefined;

  /** `onBlock` takes each block as it fills, and the capture then has none. */
  constructor(clock: Pick<Clock, "nowMs">, room = DEFAULT_ROOM, onBlock?: (block: Uint8Array<ArrayBuffer>) => void) {
    this.#onBlock = onBlock ?? ((block) => this.#blocks.push(block));
    this.#clock = clock;
    this.#startedAtMs = clock.nowMs();
    this.#room = { ...room };
  }

  packet(packet: TappedPacket): void {
    const { bytes, kind } = packet;
    if (bytes.length > MAX_PACKET_BYTES) return;
    const atMs = this.#clock.nowMs();
    const size = HEAD_BYTES + bytes.length;
    const flow = this.#flowOf(packet);
    if (flow === undefined || (this.#room[kind === "sip" ? "sipBytes" : "mediaBytes"] -= size) < 0) {
      this.#fullAtMs ??= atMs;
      return;
    }
    if (this.#used + size > this.#block.length) this.#nextBlock(BLOCK_BYTES);
    this.#view.setFloat64(this.#used, atMs, true);
    this.#view.setUint16(this.#used + 8, flow, true);
    this.#view.setUint16(this.#used + 10, bytes.length, true);
    this.#block.set(bytes, this.#used + HEAD_BYTES);
    this.#used += size;
  }

  media(media: TappedMedia): void {
    const atMs = this.#clock.nowMs();
    if (this.#agreements.length < MAX_AGREEMENTS) this.#agreements.push({ ...media, atMs });
    else this.#fullAtMs ??= atMs;
  }

  /** `call` is absent if it never connected. Gives nothing for a wire that showed no packet. */
  finish(call?: Span, dialStallMs = 0): Capture | undefined {
    if (this.#flows.length === 0 && this.#agreements.length === 0) return undefined;
    this.#nextBlock(0);
    const nowMs = this.#clock.nowMs();
    return {
      startedAtMs: this.#startedAtMs,
      call: call ?? { startMs: nowMs, endMs: nowMs },
      connected: call !== undefined,
      dialStallMs,
      wallOffsetMs: Date.now() - nowMs,
      flows: this.#flows,
      blocks: this.#blocks.splice(0),
      agreements: this.#agreements,
      fullAtMs: this.#fullAtMs,
    };
  }

  #nextBlock(bytes: number): void {
    if (this.#used > 0) this.#onBlock(this.#block.subarray(0, this.#used));
    this.#block = new Uint8Array(bytes);
    this.#view = new DataView(this.#block.buffer);
    this.#used = 0;
  }

  #flowOf(packet: TappedPacket): number | undefined {
    const { kind, direction, local, remote } = packet;
    const latest = this.#flows[this.#latest[direction]];
    if (!latest || !isIn(latest, packet))
      this.#latest[direction] = this.#flows.findLastIndex((flow) => isIn(flow, packet));
    if (this.#latest[direction] >= 0) return this.#latest[direction];
    if (this.#flows.length >= MAX_FLOWS) return undefined;
    const ends = { local: { host: local.host, port: local.port }, remote: { host: remote.host, port: remote.port } };
    return this.#flows.push({ kind, direction, ...ends }) - 1;
  }
}

function isIn(flow: Flow, { kind, direction, local, remote }: TappedPacket): boolean {
  return (
    flow.kind === kind &&
    flow.direction === direction &&
    flow.local.port === local.port &&
    flow.remote.port === remote.port &&
    flow.local.host === local.host &&
    flow.remote.host === remote.host
  );
}

/** Field by field, since a call has many thousands, and a spread is slow. */
export function packetOf({ kind, direction, local, remote }: Flow, atMs: number, bytes: Uint8Array): Packet {
  return { kind, direction, local, remote, atMs, bytes };
}

/** In the order in which they went or came. */
export function packetsOf({ blocks, flows }: Capture): Packet[] {
  const packets: Packet[] = [];
  for (const block of blocks) {
    const view = Buffer.from(block.buffer, block.byteOffset, block.length);
    for (let at = 0; at < view.length; ) {
      const end = at + HEAD_BYTES + view.readUInt16LE(at + 10);
      const flow = flows[view.readUInt16LE(at + 8)];
      if (flow) packets.push(packetOf(flow, view.readDoubleLE(at), block.subarray(at + HEAD_BYTES, end)));
      at = end;
    }
  }
  return packets;
}

import { randomBytes } from "node:crypto";
import type { Random } from "../../../rig/model/random.ts";
import { after, type Cancel, type Clock } from "../../../rig/ports/clock.ts";
import {
  DELAY_UNITS_PER_MS,
  ntpMiddle,
  parseRtcp,
  type ReportBlock,
  type RtcpPacket,
  type SenderInfo,
  writeRtcp,
} from "./packet.ts";
import { Reception, type RtpHeader } from "./reception.ts";

/** Sooner and more often than RFC 3550 §6.2 asks, so that a short call has a round trip. It adds under 0.5 kbit/s. */
const FIRST_REPORT_MS = 500;
const MEAN_INTERVAL_MS = 2500;
const MAX_SOURCES = 8;
const NTP_TO_UNIX_SECONDS = 2_208_988_800;

export interface ReporterOptions {
  clock: Clock;
  /** Ours, until a packet is sent with another. */
  ssrc: number;
  /** Takes one plain compound packet. */
  send(bytes: Buffer): void;
  random?: Random;
}

interface Source {
  reception: Reception;
  clockRate: number;
  reported: { expected: number; received: number };
  senderReport?: { middle: number; atMs: number };
}

/** The RTCP of one end of one call. */
export class RtcpReporter {
  readonly #options: ReporterOptions;
  /** RFC 7022: random, so that it names no user or host. */
  readonly #cname = randomBytes(12).toString("base64");
  readonly #wallOffsetMs: number;
  readonly #sources = new Map<number, Source>();
  #ssrc: number;
  #sent = { packets: 0, octets: 0 };
  #lastAudio: { timestamp: number; atMs: number; clockRate: number } | undefined;
  #cancel: Cancel | undefined;
  #closed = false;

  constructor(options: ReporterOptions) {
    this.#options = options;
    this.#ssrc = options.ssrc;
    this.#wallOffsetMs = Date.now() - options.clock.nowMs();
  }

  /** Repeatable. */
  start(): void {
    if (!this.#cancel && !this.#closed) this.#reportIn(FIRST_REPORT_MS);
  }

  /** Each RTP packet as it really leaves. `clockRate` is absent for a key. */
  sent({ ssrc, timestamp, payload }: RtpHeader & { payload: Uint8Array }, clockRate?: number): void {
    if (ssrc !== this.#ssrc) {
      this.#ssrc = ssrc;
      this.#sent = { packets: 0, octets: 0 };
      this.#lastAudio = undefined;
    }
    this.#sent.packets++;
    this.#sent.octets += payload.length;
    if (clockRate) this.#lastAudio = { timestamp, atMs: this.#options.clock.nowMs(), clockRate };
  }

  /** Each RTP packet of the far end's. `clockRate` is absent for a key or comfort noise. */
  received(packet: RtpHeader, clockRate?: number): void {
    const source = this.#sourceOf(packet.ssrc);
    source.clockRate = clockRate ?? source.clockRate;
    source.reception.add(packet, this.#options.clock.nowMs(), clockRate);
  }

  /** Each plain RTCP packet of the far end's. */
  receivedRtcp(bytes: Uint8Array): void {
    for (const packet of parseRtcp(bytes)) {
      if (packet.type !== "report" || !packet.sender) continue;
      this.#sourceOf(packet.ssrc).senderReport = {
        middle: ntpMiddle(packet.sender),
        atMs: this.#options.clock.nowMs(),
      };
    }
  }

  /** Sends a last report with a BYE, if it was started. Repeatable. */
  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    if (!this.#cancel) return;
    this.#cancel();
    this.#report({ type: "bye", ssrcs: [this.#ssrc] });
  }

  #reportIn(delayMs: number): void {
    const { clock, random = Math.random } = this.#options;
    this.#cancel = after(clock, delayMs, () => {
      this.#reportIn(MEAN_INTERVAL_MS * (0.5 + random()));
      this.#report();
    });
  }

  #report(...more: RtcpPacket[]): void {
    const [ssrc, nowMs] = [this.#ssrc, this.#options.clock.nowMs()];
    const blocks = [...this.#sources].flatMap(([from, source]) => blockOf(from, source, nowMs) ?? []);
    const report: RtcpPacket = { type: "report", ssrc, sender: this.#senderInfo(nowMs), blocks };
    this.#options.send(writeRtcp([report, { type: "name", ssrc, cname: this.#cname }, ...more]));
  }

  #senderInfo(nowMs: number): SenderInfo | undefined {
    if (!this.#lastAudio) return undefined;
    const { timestamp, atMs, clockRate } = this.#lastAudio;
    const seconds = (this.#wallOffsetMs + nowMs) / 1000;
    return {
      ntpSeconds: Math.floor(seconds) + NTP_TO_UNIX_SECONDS,
      ntpFraction: Math.floor((seconds % 1) * 2 ** 32),
      timestamp: timestamp + Math.round(((nowMs - atMs) * clockRate) / 1000),
      ...this.#sent,
    };
  }

  #sourceOf(ssrc: number): Source {
    const known = this.#sources.get(ssrc);
    if (known) return known;
    const [oldest] = this.#sources.keys();
    if (oldest !== undefined && this.#sources.size >= MAX_SOURCES) this.#sources.delete(oldest);
    const source = { reception: new Reception(), clockRate: 0, reported: { expected: 0, received: 0 } };
    this.#sources.set(ssrc, source);
    return source;
  }
}

/** RFC 3550 §6.4: only a source that was heard since the last report gets a block. */
function blockOf(ssrc: number, source: Source, nowMs: number): ReportBlock | undefined {
  const { reception, reported, senderReport, clockRate } = source;
  const [expected, received] = [reception.expected - reported.expected, reception.received - reported.received];
  if (received === 0) return undefined;
  source.reported = { expected: reception.expected, received: reception.received };
  return {
    ssrc,
    fractionLost: expected > received ? Math.floor((256 * (expected - received)) / expected) : 0,
    lost: reception.lost,
    highestSequence: reception.highestSequence,
    jitterTicks: Math.round((reception.jitterMs * clockRate) / 1000),
    lastReport: senderReport?.middle ?? 0,
    sinceLastReport: senderReport ? Math.round((nowMs - senderReport.atMs) * DELAY_UNITS_PER_MS) : 0,
  };
}

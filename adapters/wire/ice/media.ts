import { seededRandom } from "../../../rig/model/random.ts";
import type { Direction } from "../../../rig/model/telephony.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import type { Tap } from "../../../rig/ports/tap.ts";
import { type Decoder, FRAME_MS, type WireInput } from "../../../rig/ports/wire.ts";
import { CODEC_DELAYS_MS, type Encoders, newDecoders, newEncoders } from "../codecs/coders.ts";
import { decoderAtRate, rateChange, rateChangeMs, type Stage } from "../codecs/rate-change.ts";
import { parseRtcp } from "../rtcp/packet.ts";
import { RtcpReporter } from "../rtcp/reporter.ts";
import { KeyReceiver } from "../rtp/keys.ts";
import type { RtpPacket } from "../rtp/packet.ts";
import { RtpSender } from "../rtp/sender.ts";
import { receives, sends } from "../sdp/agreement.ts";
import { codecRate } from "../sdp/settings.ts";
import { type Agreement, codecName, FORMATS } from "./agreement.ts";
import type { SecureRtp } from "./secure-rtp.ts";

export const SAMPLE_RATE = 16_000;
const NO_PAYLOAD = new Uint8Array(0);

interface MediaOptions {
  clock: Clock;
  ssrc: number;
  tap?: Tap;
  post(input: WireInput): void;
  /** The source that is being heard has left. */
  onBye(): void;
}

interface Stream {
  agreement: Agreement;
  sender: RtpSender;
  encoders: Encoders;
  toCodecRate: Stage;
  /** By payload type. A far end may send any codec that it has named. */
  decoders: Map<number, Decoder>;
}

/** The audio stream, both ways, and its reports. */
export class Media {
  readonly #path: SecureRtp;
  readonly #options: MediaOptions;
  readonly #reporter: RtcpReporter;
  readonly #keys = new KeyReceiver();
  #stream: Stream | undefined;
  /** The source that was last heard. */
  #remoteSsrc: number | undefined;
  #sending = false;
  #stopped = false;

  constructor(path: SecureRtp, options: MediaOptions) {
    const { clock, ssrc } = options;
    this.#path = path;
    this.#options = options;
    this.#reporter = new RtcpReporter({ clock, ssrc, send: (bytes) => void path.sendRtcp(bytes) });
    path.onRtp = (packet) => this.#receive(packet);
    path.onRtcp = (bytes) => this.#receiveReport(bytes);
  }

  get agreement(): Agreement | undefined {
    return this.#stream?.agreement;
  }

  get carriesKeys(): boolean {
    return this.agreement?.keys !== undefined;
  }

  get sendDelayMs(): number {
    const codec = this.agreement?.codec ?? "opus";
    return CODEC_DELAYS_MS[codec] + rateChangeMs(SAMPLE_RATE, codecRate(codec));
  }

  get summary(): string {
    return `${codecName(this.agreement?.codec ?? "opus")}, ${this.carriesKeys ? "with" : "without"} telephone-event`;
  }

  async open(agreement: Agreement): Promise<void> {
    const [encoders, byCodec] = await Promise.all([newEncoders(), newDecoders()]);
    if (this.#stopped) return encoders.free();
    const decoders = new Map<number, Decoder>();
    for (const { type, name } of agreement.types) {
      if (name === "telephone-event" || name === "CN") continue;
      decoders.set(type, decoderAtRate(byCodec[name], codecRate(name), SAMPLE_RATE));
    }
    const toCodecRate = rateChange(SAMPLE_RATE, codecRate(agreement.codec));
    const { ssrc } = this.#options;
    const sender = new RtpSender({ clockRate: FORMATS[agreement.codec].clockRate, random: seededRandom(ssrc), ssrc });
    this.#stream = { agreement, sender, encoders, toCodecRate, decoders };
    this.direct("sendrecv", agreement.direction);
  }

  /** Audio flows in each direction that both descriptions allow. */
  direct(ours: Direction, theirs: Direction): void {
    if (!this.agreement) return;
    const { codec, types } = this.agreement;
    const [sending, receiving] = [sends(ours) && receives(theirs), receives(ours) && sends(theirs)];
    this.#sending = sending;
    this.#options.tap?.media({ codec, types, packetMs: FRAME_MS, encryption: "dtls", sending, receiving });
  }

  /** Once DTLS is up. */
  start(): void {
    this.#reporter.start();
  }

  pressKey(...press: Parameters<RtpSender["pressKey"]>): void {
    this.#stream?.sender.pressKey(...press);
  }

  pack(frame: Int16Array, index: number): () => void {
    if (!this.#stream || this.#stopped || !this.#sending) return () => {};
    const { agreement, sender, encoders, toCodecRate } = this.#stream;
    const { codec, audioType, keys } = agreement;
    const audio = encoders[codec](toCodecRate(frame));
    const slot = { startMs: index * FRAME_MS, lengthMs: FRAME_MS };
    const key = keys && sender.key(slot, keys.clockRate);
    const packet = key ? { ...key, payloadType: keys.type } : { ...sender.audio(slot, audio), payloadType: audioType };
    return () => {
      if (this.#stopped) return;
      this.#path.sendRtp(packet);
      this.#reporter.sent(packet, key ? undefined : FORMATS[codec].clockRate);
    };
  }

  /** Sends an RTCP BYE. */
  stop(): void {
    this.#stopped = true;
    this.#reporter.close();
    this.#stream?.encoders.free();
  }

  #receive(packet: RtpPacket): void {
    if (!this.#stream || this.#stopped) return;
    const { agreement, decoders } = this.#stream;
    const { ssrc, sequence, timestamp, payload, payloadType, marker } = packet;
    const isAudio = decoders.has(payloadType);
    const decoder = decoders.get(isAudio ? payloadType : agreement.audioType);
    if (!decoder) return;
    const isKey = agreement.types.some(({ type, name }) => type === payloadType && name === "telephone-event");
    // Other sources in the bundle, such as bandwidth probes, are no part of the call.
    if (isAudio) this.#remoteSsrc = ssrc;
    else if (ssrc !== this.#remoteSsrc && !isKey) return;
    this.#reporter.received(packet, isAudio ? decoder.clockRate : undefined);
    const { post } = this.#options;
    post({ type: "packet", packet: { ssrc, sequence, timestamp, payload: isAudio ? payload : NO_PAYLOAD }, decoder });
    if (isKey) for (const input of this.#keys.inputsOf(packet, marker)) post(input);
  }

  #receiveReport(bytes: Buffer): void {
    this.#reporter.receivedRtcp(bytes);
    // A BYE for a source that is not being heard only retires that source.
    const heard = this.#remoteSsrc;
    const leaving = parseRtcp(bytes).flatMap((packet) => (packet.type === "bye" ? packet.ssrcs : []));
    if (heard !== undefined && leaving.includes(heard)) this.#options.onBye();
  }
}

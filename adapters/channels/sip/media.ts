import type { Cancel, Clock } from "../../../rig/ports/clock.ts";
import { type Decoder, FRAME_MS, type WireInput } from "../../../rig/ports/wire.ts";
import { encodeAlaw, encodeMulaw, G711_RATE, g711Decoder } from "../../wire/codecs/g711.ts";
import { KeyReceiver } from "../../wire/rtp/keys.ts";
import { parseRtp, type RtpPacket, writeRtp } from "../../wire/rtp/packet.ts";
import { RtpSender } from "../../wire/rtp/sender.ts";
import type { CodecName } from "../../wire/sdp/codecs.ts";
import type { Agreement } from "../../wire/sdp/negotiator.ts";
import { type DatagramSocket, type Endpoint, sameEndpoint } from "../../wire/sip/network.ts";
import { SourceLatch } from "./source-latch.ts";

/** Half a second of G.711. */
const MAX_RTP_BYTES = 4096;
const MAX_OVERTAKING_PACKETS = 50;
/** An agent may close its media port just before it hangs up or moves, so its BYE or INVITE gets time for three tries. */
const CLOSED_PORT_MS = 2000;
const ENCODERS: Record<CodecName, typeof encodeMulaw> = { PCMU: encodeMulaw, PCMA: encodeAlaw };
const NO_PAYLOAD = new Uint8Array(0);

interface MediaOptions {
  socket: DatagramSocket;
  clock: Clock;
  signallingHost: string;
  onInput(input: WireInput): void;
  /** The far end's port has closed, and stayed closed. */
  onLost(): void;
}

/** The RTP of one call, both ways. */
export class Media {
  readonly sender = new RtpSender({ clockRate: G711_RATE, random: Math.random });
  readonly #options: MediaOptions;
  readonly #latch: SourceLatch;
  readonly #keys = new KeyReceiver();
  readonly #decoders: Record<CodecName, Decoder> = { PCMU: g711Decoder("mulaw"), PCMA: g711Decoder("alaw") };
  #inboundCodec: CodecName | undefined;
  #agreement: Agreement | undefined;
  /** The first packets can overtake the answer, since they come by another socket. */
  #overtaking: { bytes: Uint8Array; source: Endpoint; atMs: number }[] | undefined = [];
  #stopWatching: Cancel | undefined;
  #refusedSinceMs: number | undefined;

  constructor(options: MediaOptions) {
    this.#options = options;
    this.#latch = new SourceLatch(options.signallingHost);
    options.socket.listen((bytes, source) => this.#receive(bytes, source));
  }

  get agreement(): Agreement | undefined {
    return this.#agreement;
  }

  /** What comes before the answer is known to be ringing or an announcement, so none of it is kept. */
  ignoreEarlyMedia(): void {
    this.#overtaking = undefined;
  }

  follow(agreement: Agreement): void {
    this.#unwatch();
    this.#agreement = agreement;
    this.#latch.announce(agreement.remote);
    const sinceMs = this.#options.clock.nowMs() - FRAME_MS;
    for (const { bytes, source, atMs } of this.#overtaking?.splice(0) ?? []) {
      if (atMs >= sinceMs) this.#receive(bytes, source);
    }
  }

  pack(frame: Int16Array, index: number): () => void {
    if (!this.#agreement?.sending) return () => {};
    const { codec, audioType, keysType } = this.#agreement;
    const packet = this.sender.next(index, ENCODERS[codec](frame));
    const payloadType = packet.kind === "key" ? keysType : audioType;
    if (payloadType === undefined) return () => {};
    const bytes = writeRtp({ ...packet, payloadType });
    return () => {
      if (this.#agreement?.sending) this.#options.socket.send(bytes, this.#agreement.remote);
    };
  }

  close(): Promise<void> {
    this.#unwatch();
    this.#agreement = undefined;
    return this.#options.socket.close();
  }

  #receive(bytes: Uint8Array, source: Endpoint): void {
    const packet = bytes.length > MAX_RTP_BYTES ? undefined : parseRtp(bytes);
    if (!packet) return;
    const agreement = this.#agreement;
    if (!agreement) {
      this.#overtaking?.push({ bytes, source, atMs: this.#options.clock.nowMs() });
      this.#overtaking?.splice(0, this.#overtaking.length - MAX_OVERTAKING_PACKETS);
      return;
    }
    if (sameEndpoint(source, agreement.remote)) this.#watch(source);
    for (const admitted of this.#latch.admit(packet, source)) this.#deliver(admitted, agreement);
  }

  #deliver({ payloadType, ssrc, sequence, timestamp, marker, payload }: RtpPacket, agreement: Agreement): void {
    const meaning = agreement.inbound.get(payloadType);
    const codec = meaning === "keys" ? undefined : meaning;
    this.#inboundCodec = codec ?? this.#inboundCodec ?? agreement.codec;
    const packet = { ssrc, sequence, timestamp, payload: codec ? payload : NO_PAYLOAD };
    this.#options.onInput({ type: "packet", packet, decoder: this.#decoders[this.#inboundCodec] });
    if (meaning !== "keys") return;
    for (const input of this.#keys.inputsOf({ ssrc, timestamp, payload }, marker)) this.#options.onInput(input);
  }

  /** UDP has no connection to break: an agent that has died shows only in the ICMP errors from its port. */
  #watch(remote: Endpoint): void {
    const { socket, clock, onLost } = this.#options;
    this.#refusedSinceMs = undefined;
    this.#stopWatching ??= socket.watch(remote, () => {
      this.#refusedSinceMs ??= clock.nowMs();
      if (clock.nowMs() - this.#refusedSinceMs >= CLOSED_PORT_MS) onLost();
    });
  }

  #unwatch(): void {
    this.#stopWatching?.();
    this.#stopWatching = undefined;
  }
}

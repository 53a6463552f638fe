import { type RTCRtpTransceiver, RtpHeader, type RtpPacket } from "werift";
import { seededRandom } from "../../../rig/model/random.ts";
import type { Decoder, WireInput } from "../../../rig/ports/wire.ts";
import { OPUS_CLOCK_RATE, type OpusEncoder } from "../codecs/opus.ts";
import { KeyReceiver } from "../rtp/keys.ts";
import { RtpSender } from "../rtp/sender.ts";

const NO_PAYLOAD = new Uint8Array(0);

/** The negotiated audio stream, both ways. */
export class Media {
  readonly sender: RtpSender;
  /** The source that was last heard. */
  remoteSsrc: number | undefined;
  readonly #transceiver: RTCRtpTransceiver;
  readonly #encoder: OpusEncoder;
  readonly #decoder: Decoder;
  readonly #keys = new KeyReceiver();
  readonly #types: { audio?: number; key?: number };
  #stopped = false;

  constructor(transceiver: RTCRtpTransceiver, encoder: OpusEncoder, decoder: Decoder) {
    const { ssrc } = transceiver.sender;
    this.sender = new RtpSender({ clockRate: OPUS_CLOCK_RATE, random: seededRandom(ssrc), ssrc });
    this.#transceiver = transceiver;
    this.#encoder = encoder;
    this.#decoder = decoder;
    this.#types = { audio: payloadType(transceiver, "opus"), key: payloadType(transceiver, "telephone-event") };
  }

  get carriesKeys(): boolean {
    return this.#types.key !== undefined;
  }

  pack(frame: Int16Array, index: number): () => void {
    if (this.#stopped) return () => {};
    const { kind, ssrc, sequence, timestamp, marker, payload } = this.sender.next(index, this.#encoder.encode(frame));
    const header = new RtpHeader({ payloadType: this.#types[kind], ssrc, sequenceNumber: sequence, timestamp, marker });
    // werift's own sender would give keys the audio's payload type.
    return () => {
      if (!this.#stopped) void this.#transceiver.dtlsTransport.sendRtp(Buffer.from(payload), header);
    };
  }

  receive({ header, payload }: RtpPacket): WireInput[] {
    const isAudio = header.payloadType === this.#types.audio;
    // Other sources in the bundle, such as bandwidth probes, are no part of the call.
    if (isAudio) this.remoteSsrc = header.ssrc;
    else if (header.ssrc !== this.remoteSsrc && header.payloadType !== this.#types.key) return [];
    const packet = { ssrc: header.ssrc, sequence: header.sequenceNumber, timestamp: header.timestamp, payload };
    return [
      { type: "packet", packet: isAudio ? packet : { ...packet, payload: NO_PAYLOAD }, decoder: this.#decoder },
      ...(header.payloadType === this.#types.key ? this.#keys.inputsOf(packet, header.marker) : []),
    ];
  }

  stop(): void {
    this.#stopped = true;
    this.#encoder.free();
  }
}

function payloadType({ codecs }: RTCRtpTransceiver, name: string): number | undefined {
  return codecs.find((codec) => codec.name.toLowerCase() === name && codec.clockRate === OPUS_CLOCK_RATE)?.payloadType;
}

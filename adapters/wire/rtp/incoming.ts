import type { Codec } from "../../../rig/model/telephony.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import type { Decoder, WireInput } from "../../../rig/ports/wire.ts";
import { type Decoders, newDecoders } from "../codecs/coders.ts";
import { decoderAtRate } from "../codecs/rate-change.ts";
import { isAudio, type Payload } from "../sdp/payloads.ts";
import { codecRate, type KeyWay } from "../sdp/settings.ts";
import { KeyTally } from "./key-tally.ts";
import { KeyReceiver } from "./keys.ts";
import type { RtpPacket } from "./packet.ts";
import { ToneListener } from "./tone-listener.ts";

const NO_PAYLOAD = new Uint8Array(0);

/** Turns the packets that belong to a call into what its wire reports. */
export class Incoming {
  readonly #clock: Clock;
  readonly #decoders: Decoders;
  readonly #toneDecoders: Decoders;
  readonly #tones: ToneListener;
  readonly #events = new KeyReceiver();
  readonly #tally = new KeyTally();
  readonly #atWireRate: Partial<Record<Codec, Decoder>> = {};

  static async open(clock: Clock): Promise<Incoming> {
    return new Incoming(clock, await newDecoders(), await newDecoders());
  }

  private constructor(clock: Clock, decoders: Decoders, toneDecoders: Decoders) {
    this.#clock = clock;
    this.#decoders = decoders;
    this.#toneDecoders = toneDecoders;
    this.#tones = new ToneListener(toneDecoders);
  }

  /** What is not audio, comfort noise included, only takes up its sequence number. */
  inputsOf(rtp: RtpPacket, meaning: Payload | undefined, agreed: Codec, sampleRate: number): WireInput[] {
    const { ssrc, sequence, timestamp, marker, payload } = rtp;
    const codec = meaning && isAudio(meaning) ? meaning.name : undefined;
    const packet = { ssrc, sequence, timestamp, payload: codec ? payload : NO_PAYLOAD };
    const input: WireInput = { type: "packet", packet, decoder: this.#decoder(codec ?? agreed, sampleRate) };
    if (codec) {
      const inputs: WireInput[] = [input];
      for (const key of this.#tones.keysIn(packet, codec)) inputs.push(...this.key(key, "tones"));
      return inputs;
    }
    const events = meaning?.name === "telephone-event" ? this.#events.inputsOf(rtp, marker) : [];
    return [input, ...events.flatMap((event) => (event.type === "key" ? this.key(event.key, "rfc4733") : [event]))];
  }

  /** Nothing, if the press has come another way. */
  key(key: string, way: KeyWay): WireInput[] {
    return this.#tally.isNew(key, way, this.#clock.nowMs()) ? [{ type: "key", key }] : [];
  }

  close(): void {
    this.#toneDecoders.free();
    // One that was handed out may still be needed for the packets in a jitter buffer.
    if (!this.#atWireRate.opus) this.#decoders.free();
  }

  #decoder(codec: Codec, sampleRate: number): Decoder {
    this.#atWireRate[codec] ??= decoderAtRate(this.#decoders[codec], codecRate(codec), sampleRate);
    return this.#atWireRate[codec];
  }
}

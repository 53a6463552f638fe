import { silence } from "../../../rig/audio/clip.ts";
import type { Codec } from "../../../rig/model/telephony.ts";
import type { MediaPacket } from "../../../rig/ports/wire.ts";
import type { Decoders } from "../codecs/coders.ts";
import { ToneDetector } from "../codecs/tones.ts";
import { codecRate } from "../sdp/settings.ts";

/** Up to this much lost audio is closed up, so that a loss does not split a press in two. */
const BRIDGED_MS = 60;
/** RFC 3550 A.1: a packet from further back means that the sender restarted. */
const MAX_MISORDER = 100;

/** Listens for key tones in packets as they arrive, with decoders of its own. */
export class ToneListener {
  readonly #decoders: Decoders;
  #stream: { ssrc: number; codec: Codec; detector: ToneDetector; sequence: number; endTimestamp: number } | undefined;

  constructor(decoders: Decoders) {
    this.#decoders = decoders;
  }

  keysIn({ ssrc, sequence, timestamp, payload }: MediaPacket, codec: Codec): string[] {
    const decoder = this.#decoders[codec];
    const rate = codecRate(codec);
    const last = this.#stream?.ssrc === ssrc && this.#stream.codec === codec ? this.#stream : undefined;
    const ahead = last ? ((sequence - last.sequence) << 16) >> 16 : 1;
    if (ahead <= 0 && ahead >= -MAX_MISORDER) return [];

    const detector = last?.detector ?? new ToneDetector(rate);
    const gapMs = last ? (((timestamp - last.endTimestamp) | 0) * 1000) / decoder.clockRate : 0;
    if (gapMs > (ahead === 1 ? 0 : BRIDGED_MS)) detector.push(silence(Math.min(gapMs, BRIDGED_MS), rate).samples);
    const samples = decoder.decode(payload);
    const endTimestamp = timestamp + (samples.length * decoder.clockRate) / rate;
    this.#stream = { ssrc, codec, detector, sequence, endTimestamp };
    return detector.push(samples);
  }
}

import type { AudioSource, LocalAudioTrack, LocalParticipant } from "@livekit/rtc-node";
import { samplesIn } from "../../../rig/audio/clip.ts";
import { SAMPLE_RATE } from "./protocol.ts";
import type { Rtc } from "./sdk.ts";

/** With no queue, the library takes this much at a time and encodes it at once. The rig does the pacing. */
const PIECE_SAMPLES = samplesIn(10, SAMPLE_RATE);
const NO_QUEUE_MS = 0;

/** The caller's voice in a room. */
export class Microphone {
  readonly #rtc: Rtc;
  readonly #source: AudioSource;
  readonly #track: LocalAudioTrack;

  constructor(rtc: Rtc) {
    this.#rtc = rtc;
    this.#source = new rtc.AudioSource(SAMPLE_RATE, 1, NO_QUEUE_MS);
    this.#track = rtc.LocalAudioTrack.createAudioTrack("microphone", this.#source);
  }

  /** Agents listen to no other source. DTX would drop the line's noise as silence. */
  async publish(caller: LocalParticipant): Promise<void> {
    const { TrackPublishOptions, TrackSource } = this.#rtc;
    const options = new TrackPublishOptions({ source: TrackSource.SOURCE_MICROPHONE, dtx: false });
    await caller.publishTrack(this.#track, options);
  }

  async send(frame: Int16Array): Promise<void> {
    const captures: Promise<void>[] = [];
    for (let at = 0; at < frame.length; at += PIECE_SAMPLES) {
      // A copy, because the SDK reads from the start of an array's buffer whatever its offset.
      const piece = frame.slice(at, at + PIECE_SAMPLES);
      captures.push(this.#source.captureFrame(new this.#rtc.AudioFrame(piece, SAMPLE_RATE, 1, piece.length)));
    }
    await Promise.all(captures);
  }

  close(): Promise<void> {
    return this.#track.close(true);
  }
}

import { type Clip, cut, joinSamples } from "../../../rig/audio/clip.ts";
import { SoundDetector } from "../../../rig/media/sound-detector.ts";
import type { Span } from "../../../rig/model/call.ts";
import { messageOf } from "../../../rig/model/errors.ts";
import type { Note } from "../log.ts";
import type { SharedRecogniser } from "./shared-recogniser.ts";

/** Short, so that the length of a sound is known while it is going on. */
const EDGE_PAUSE_MS = 60;
/** Only this much of a long turn is heard. */
const KEPT_MS = 20_000;
/** The recogniser loses its place in long pauses, so each is cut to twice this. */
const HALF_PAUSE_MS = 150;
/** Audio kept before the first sound. The recogniser can return nothing for one cut and hear another well. */
const LEAD_INS_MS = [40, 0, 120];
/** The detector takes this long to learn that a line's steady noise is not speech. */
const SETTLING_MS = 1200;
const KEY_MS = 300;
const MIN_SPEECH_MS = 300;

/** Gathers the caller's sounds into one utterance until it is reset, and keeps its words up to date. */
export class Listener {
  readonly #sampleRate: number;
  readonly #recogniser: SharedRecogniser;
  readonly #note: Note;
  readonly #endOfTurnMs: number;
  readonly #detector: SoundDetector;
  #chunks: Int16Array[] = [];
  #keptFrom = 0;
  #position = 0;
  #sounds: Span[] = [];
  #soundingSinceMs: number | undefined;
  #reading: { upTo: Span; words: string } | undefined;
  #recognising = false;
  #settledAtMs = SETTLING_MS;

  constructor(sampleRate: number, recogniser: SharedRecogniser, note: Note, endOfTurnMs: number) {
    this.#endOfTurnMs = endOfTurnMs;
    this.#sampleRate = sampleRate;
    this.#recogniser = recogniser;
    this.#note = note;
    this.#detector = new SoundDetector(sampleRate, EDGE_PAUSE_MS);
  }

  /** How much sound the utterance holds, without its pauses. */
  get soundMs(): number {
    if (this.#nowMs < this.#settledAtMs) return 0;
    const ongoingMs = this.#nowMs - (this.#soundingSinceMs ?? this.#nowMs);
    return this.#sounds.reduce((sum, { startMs, endMs }) => sum + endMs - startMs, ongoingMs);
  }

  /** How long the caller has been quiet since the utterance's last sound. */
  get quietMs(): number {
    const last = this.#sounds.at(-1);
    return last && this.#soundingSinceMs === undefined ? this.#nowMs - last.endMs : 0;
  }

  /** Absent until all of the utterance has been recognised. */
  get words(): string | undefined {
    return this.#reading?.upTo === this.#sounds.at(-1) ? this.#reading?.words : undefined;
  }

  push(samples: Int16Array): void {
    this.#keep(samples);
    for (const { type, atMs } of this.#detector.push(samples)) {
      if (type === "sound-stopped" && atMs > this.#settledAtMs - EDGE_PAUSE_MS)
        this.#sounds.push({ startMs: this.#soundingSinceMs ?? atMs, endMs: atMs });
      this.#soundingSinceMs = type === "sound-started" ? atMs : undefined;
    }
    // Recognition starts early, so that the words are ready if the pause ends the turn; but not while other calls wait.
    const afterMs = this.#recogniser.isBusy() ? this.#endOfTurnMs : this.#endOfTurnMs / 2;
    if (this.quietMs >= afterMs && this.words === undefined && !this.#recognising) void this.#recognise();
  }

  /** A key takes the place of the line's audio, so the line's noise has to be learnt again. */
  settleAgain(): void {
    this.#settledAtMs = this.#nowMs + KEY_MS + SETTLING_MS;
  }

  reset(): void {
    this.#sounds = [];
    this.#reading = undefined;
  }

  get #nowMs(): number {
    return this.#ms(this.#position);
  }

  #ms(position: number): number {
    return (position * 1000) / this.#sampleRate;
  }

  #keep(samples: Int16Array): void {
    if (samples.length > 0) this.#chunks.push(samples);
    this.#position += samples.length;
    while (this.#ms(this.#position - this.#keptFrom) > KEPT_MS) this.#keptFrom += this.#chunks.shift()?.length ?? 0;
    while ((this.#sounds[0]?.endMs ?? Infinity) < this.#ms(this.#keptFrom)) this.#sounds.shift();
  }

  async #recognise(): Promise<void> {
    const sounds = [...this.#sounds];
    const upTo = sounds.at(-1);
    if (!upTo) return;
    this.#recognising = true;
    const audio = { sampleRate: this.#sampleRate, samples: joinSamples(this.#chunks) };
    const audioFromMs = this.#ms(this.#keptFrom);
    let words = "";
    try {
      for (const leadInMs of this.soundMs < MIN_SPEECH_MS ? LEAD_INS_MS.slice(0, 1) : LEAD_INS_MS) {
        words = await this.#recogniser.recognise(condense(audio, audioFromMs, sounds, leadInMs));
        if (words !== "" || upTo !== this.#sounds.at(-1)) break;
      }
    } catch (error) {
      this.#note({ type: "problem", detail: `Recognition failed. ${messageOf(error)}` });
    }
    this.#reading = { upTo, words };
    this.#recognising = false;
  }
}

/** The sounds as one clip, with long pauses shortened. */
function condense(audio: Clip, audioFromMs: number, sounds: Span[], leadInMs: number): Clip {
  let takenToMs = 0;
  const parts = sounds.map((sound, index) => {
    const startMs = Math.max(takenToMs, sound.startMs - audioFromMs - (index === 0 ? leadInMs : HALF_PAUSE_MS));
    takenToMs = sound.endMs - audioFromMs + HALF_PAUSE_MS;
    return cut(audio, { startMs, endMs: takenToMs }).samples;
  });
  return { sampleRate: audio.sampleRate, samples: joinSamples(parts) };
}

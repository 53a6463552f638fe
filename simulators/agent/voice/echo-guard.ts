import { FULL_SCALE, joinSamples, samplesIn } from "../../../rig/audio/clip.ts";
import { meanPower } from "../../../rig/audio/level.ts";
import { NoiseFloor } from "../../../rig/media/noise-floor.ts";
import { FRAME_MS } from "../../../rig/ports/wire.ts";

/** Counted in frames. */
const MAX_LAG = 60;
const WINDOW = 60;
const MIN_SPOKEN = 20;
const SEARCH_EVERY = 5;
/** Searches that must find a path before it is trusted through the caller's speech. */
const CONFIRMED = 15;
/** Jitter moves the echo by this much. */
const SPREAD = 3;
const MIN_LIKENESS = 0.8;
/** An echo is there whenever the agent speaks, but for lost packets. A caller who is in step by chance leaves holes. */
const MAX_HOLES = 0.1;
/** A louder likeness is the caller, by chance in step with the agent. */
const MAX_GAIN = 0.45;
/** A frame this many times louder than its echo should be holds the caller's voice. */
const DOUBLE_TALK = 2;
const SPOKEN_LEVEL = 100 / FULL_SCALE;
/** The floor is the noise at its quietest, and the detector's own would sink if frames were turned down that far. */
const ABOVE_FLOOR_DB = 2;

interface Path {
  lag: number;
  gain: number;
}

/**
 * An echo suppressor. It finds the delay and gain at which the loudness of what comes in follows that of what went out,
 * and turns frames that this explains down to the line's noise. On a line with no echo it changes nothing.
 */
export class EchoGuard {
  readonly #frameSamples: number;
  readonly #floor = new NoiseFloor();
  /** The level of each frame, from the start of the call. */
  readonly #sent: number[] = [];
  readonly #received: number[] = [];
  #rest: Int16Array = new Int16Array();
  #path: Path | undefined;
  #finds = 0;

  constructor(sampleRate: number) {
    this.#frameSamples = samplesIn(FRAME_MS, sampleRate);
  }

  sent(frame: Int16Array): void {
    this.#sent.push(Math.sqrt(meanPower(frame)));
  }

  /** Gives whole frames, and keeps what is left over for the next call. */
  clean(samples: Int16Array): Int16Array {
    const audio = joinSamples([this.#rest, samples]);
    const whole = audio.length - (audio.length % this.#frameSamples);
    this.#rest = audio.slice(whole);
    // Audio that starts late, or stops for a time, takes up at the present.
    const behind = this.#sent.length - this.#received.length - whole / this.#frameSamples;
    if (whole > 0 && (this.#received.length === 0 || behind > MAX_LAG / 4))
      for (let frame = 0; frame < behind; frame++) this.#received.push(0);
    for (let at = 0; at < whole; at += this.#frameSamples) this.#suppress(audio.subarray(at, at + this.#frameSamples));
    return audio.subarray(0, whole);
  }

  #suppress(frame: Int16Array): void {
    const power = meanPower(frame);
    const level = Math.sqrt(power);
    const now = this.#received.push(level) - 1;
    const noise = 10 ** ((this.#floor.push(power) + ABOVE_FLOOR_DB) / 20);
    if (now % SEARCH_EVERY === 0) this.#search(now);
    if (!this.#path || level <= noise) return;
    const at = now - this.#path.lag;
    const echo = this.#path.gain * Math.max(0, ...this.#sent.slice(Math.max(0, at - SPREAD), at + SPREAD + 1));
    if (level < DOUBLE_TALK * echo + noise) frame.set(frame.map((sample) => Math.round((sample * noise) / level)));
  }

  /** While the caller talks nothing fits, and the last path stands if it was confirmed. */
  #search(now: number): void {
    // An echo cannot be quieter than its path says, so that path was a coincidence, or has gone.
    if (this.#path && this.#hasHoles(now, this.#path)) this.#path = undefined;
    if (!this.#path) this.#finds = 0;
    let best = MIN_LIKENESS;
    for (let lag = 0; lag <= MAX_LAG; lag++) {
      const { likeness, gain } = this.#fit(now, lag);
      if (likeness <= best || gain > MAX_GAIN || this.#hasHoles(now, { lag, gain })) continue;
      best = likeness;
      this.#path = { lag, gain };
    }
    if (best > MIN_LIKENESS) this.#finds++;
    else if (this.#finds < CONFIRMED) this.#path = undefined;
  }

  #hasHoles(now: number, { lag, gain }: Path): boolean {
    let [spoken, holes] = [0, 0];
    for (let at = Math.max(lag + 1, now - WINDOW + 1); at <= now; at++) {
      const sent = Math.min(...this.#sent.slice(at - lag - 1, at - lag + 2));
      if (sent <= SPOKEN_LEVEL || sent === Infinity) continue;
      spoken++;
      if ((this.#received[at] ?? 0) < (gain * sent) / DOUBLE_TALK) holes++;
    }
    return holes > MAX_HOLES * Math.max(spoken, MIN_SPOKEN);
  }

  /** The correlation and slope of received against sent levels. */
  #fit(now: number, lag: number): { likeness: number; gain: number } {
    let [x, y, xx, yy, xy, spoken] = [0, 0, 0, 0, 0, 0];
    const from = Math.max(0, now - WINDOW + 1);
    for (let at = from; at <= now; at++) {
      const sent = at < lag ? 0 : (this.#sent[at - lag] ?? 0);
      const received = this.#received[at] ?? 0;
      x += sent;
      y += received;
      xx += sent * sent;
      yy += received * received;
      xy += sent * received;
      if (sent > SPOKEN_LEVEL) spoken++;
    }
    const count = now - from + 1;
    const [sentSpread, receivedSpread, shared] = [xx - (x * x) / count, yy - (y * y) / count, xy - (x * y) / count];
    if (spoken < MIN_SPOKEN || sentSpread <= 0) return { likeness: 0, gain: 0 };
    const likeness = receivedSpread > 0 ? shared / Math.sqrt(sentSpread * receivedSpread) : 0;
    return { likeness, gain: shared / sentSpread };
  }
}

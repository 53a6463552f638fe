import { joinSamples, samplesIn } from "../../../rig/audio/clip.ts";
import { SoundDetector } from "../../../rig/media/sound-detector.ts";

const WINDOW_MS = 20;
const EDGE_PAUSE_MS = 60;
/** A person says "Hello?" and waits. A machine goes on for longer than this. */
const LONG_GREETING_MS = 2000;
const AFTER_HELLO_MS = 900;
/** How long a machine may take between its greeting and its beep. */
const BEEP_WAIT_MS = 2500;
const NOBODY_SPEAKS_MS = 4000;
const AFTER_BEEP_MS = 300;
const BEEP = { minMs: 140, minHz: 350, maxHz: 2500, minRms: 100, driftHz: 15, maxResidue: 0.02 };

export type Callee = "person" | "voicemail";

/** Listens to whoever has picked up a call that the agent placed, until it is the agent's turn to speak. */
export class Screener {
  readonly #sampleRate: number;
  readonly #detector: SoundDetector;
  readonly #knowsVoicemail: boolean;
  #unread: Int16Array = new Int16Array();
  #nowMs = 0;
  #greeting: { startMs: number; endMs: number } | undefined;
  #tone: { hz: number; sinceMs: number } | undefined;
  #beepEndMs: number | undefined;

  constructor(sampleRate: number, knowsVoicemail: boolean) {
    this.#sampleRate = sampleRate;
    this.#knowsVoicemail = knowsVoicemail;
    this.#detector = new SoundDetector(sampleRate, EDGE_PAUSE_MS);
  }

  /** Absent while it should keep listening. `elapsedMs` is by the clock, since a silent callee may send no audio. */
  callee(elapsedMs: number): Callee | undefined {
    if (this.#beepEndMs !== undefined) return this.#nowMs - this.#beepEndMs >= AFTER_BEEP_MS ? "voicemail" : undefined;
    if (!this.#greeting) return elapsedMs >= NOBODY_SPEAKS_MS ? "person" : undefined;
    const { startMs, endMs } = this.#greeting;
    const mayBeMachine = this.#knowsVoicemail && endMs - startMs >= LONG_GREETING_MS;
    return this.#nowMs - endMs >= (mayBeMachine ? BEEP_WAIT_MS : AFTER_HELLO_MS) ? "person" : undefined;
  }

  push(samples: Int16Array): void {
    const length = samplesIn(WINDOW_MS, this.#sampleRate);
    this.#unread = joinSamples([this.#unread, samples]);
    for (; this.#unread.length >= length; this.#unread = this.#unread.subarray(length))
      this.#step(this.#unread.subarray(0, length));
  }

  #step(window: Int16Array): void {
    const startMs = this.#nowMs;
    this.#nowMs += WINDOW_MS;
    this.#detector.push(window);
    if (this.#detector.sounding) this.#greeting = { startMs: this.#greeting?.startMs ?? startMs, endMs: this.#nowMs };
    const hz = this.#knowsVoicemail ? pureToneHz(window, this.#sampleRate) : undefined;
    if (hz === undefined) this.#tone = undefined;
    else if (!this.#tone || Math.abs(hz - this.#tone.hz) > BEEP.driftHz) this.#tone = { hz, sinceMs: startMs };
    else if (this.#nowMs - this.#tone.sinceMs >= BEEP.minMs) this.#beepEndMs = this.#nowMs;
  }
}

/** A sine obeys x[n-k] + x[n+k] = 2·cos(kω)·x[n], and a voice does not. `k` is a step at 8 kHz, whatever the rate. */
function pureToneHz(window: Int16Array, sampleRate: number): number | undefined {
  const step = Math.round(sampleRate / 8000);
  let [energy, cross, outer] = [0, 0, 0];
  for (let at = step; at < window.length - step; at++) {
    const [middle, sides] = [window[at] ?? 0, (window[at - step] ?? 0) + (window[at + step] ?? 0)];
    energy += middle * middle;
    cross += middle * sides;
    outer += sides * sides;
  }
  if (energy < BEEP.minRms ** 2 * window.length) return undefined;
  const residue = (outer - cross ** 2 / energy) / energy;
  const hz = (Math.acos(cross / energy / 2) * sampleRate) / (2 * Math.PI * step);
  return residue < BEEP.maxResidue && hz >= BEEP.minHz && hz <= BEEP.maxHz ? hz : undefined;
}

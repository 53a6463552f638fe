import type { Clip } from "../../../rig/audio/clip.ts";
import { resample } from "../../../rig/audio/resample.ts";
import type { Synthesiser, VoiceSpec } from "../../../rig/ports/speech.ts";
import type { Spoken } from "./mouth.ts";

/** The agent's voice. Synthesis is too slow for a live call, so what it is known to say is made beforehand. */
export class Phrasebook {
  readonly #synthesiser: Synthesiser;
  readonly #voice: VoiceSpec;
  /** Each sentence as it was synthesised, and at every rate that has been asked for. */
  readonly #prepared = new Map<string, { source: Clip; atRate: Map<number, Clip> }>();

  constructor(synthesiser: Synthesiser, voice: VoiceSpec) {
    this.#synthesiser = synthesiser;
    this.#voice = voice;
  }

  async prepare(sentence: string, sampleRates: number[]): Promise<void> {
    const source = await this.#synthesiser.synthesise(sentence, this.#voice, "background");
    this.#prepared.set(sentence, {
      source,
      atRate: new Map(sampleRates.map((rate) => [rate, resample(source, rate)])),
    });
  }

  speak(sentences: string[], sampleRate: number): Promise<Spoken[]> {
    return Promise.all(sentences.map(async (sentence) => ({ sentence, clip: await this.#clip(sentence, sampleRate) })));
  }

  async #clip(sentence: string, sampleRate: number): Promise<Clip> {
    const prepared = this.#prepared.get(sentence);
    if (!prepared) return resample(await this.#synthesiser.synthesise(sentence, this.#voice, "live"), sampleRate);
    const clip = prepared.atRate.get(sampleRate) ?? resample(prepared.source, sampleRate);
    prepared.atRate.set(sampleRate, clip);
    return clip;
  }
}

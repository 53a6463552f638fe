import type { Clip } from "../audio/clip.ts";

/** A live call's work goes before any other. */
export type Priority = "live" | "background";

export interface Recogniser {
  readonly name: string;
  /**
   * The words in a clip of any sample rate, or "" if it holds none. The clip is heard as it is cut:
   * keep it under 25 s, and close to its first sound.
   */
  recognise(clip: Clip, priority: Priority): Promise<string>;
}

export interface VoiceSpec {
  voice: string;
  /** 1 is the voice's own pace. */
  rate: number;
}

export interface Synthesiser {
  readonly name: string;
  /** Any English text, with no silence before or after it. The same arguments give the same audio. */
  synthesise(text: string, voice: VoiceSpec, priority: Priority): Promise<Clip>;
}

/** What a voice's `rate` may be. */
export const RATES = { min: 0.5, max: 2 };

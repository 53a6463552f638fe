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
  /** Any text in the run's language, with no silence before or after it. The same arguments give the same audio. */
  synthesise(text: string, voice: VoiceSpec, priority: Priority): Promise<Clip>;
}

/** What a voice's `rate` may be. */
export const RATES = { min: 0.5, max: 2 };

export const SPEECH_SERVICES = ["deepgram", "azure", "openai"] as const;
export type SpeechService = (typeof SPEECH_SERVICES)[number];

/** A pack names a service's voice as in `azure/en-IN-NeerjaNeural`. */
export function serviceVoice(name: string): { service: SpeechService; voice: string } | undefined {
  const [, prefix = "", voice = ""] = /^(\w+)\/(\S.{0,199})$/.exec(name) ?? [];
  const service = SPEECH_SERVICES.find((known) => known === prefix.toLowerCase());
  return service && { service, voice };
}

/** The BCP 47 tag of each accent. */
export const ACCENT_TAGS = {
  american: "en-US",
  british: "en-GB",
  australian: "en-AU",
  canadian: "en-CA",
  indian: "en-IN",
  irish: "en-IE",
};

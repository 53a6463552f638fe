import type { Clip } from "../../../rig/audio/clip.ts";
import type { ServiceSettings } from "../../../rig/inputs/agent/speech.ts";
import type { VoiceSpec } from "../../../rig/ports/speech.ts";

/** Of every clip that a service is sent, and of every clip that the rig keeps from one. */
export const HEARING_RATE = 16_000;
export const SPEAKING_RATE = 24_000;

/** One service's wire. Each call is one request, which ends with its signal and throws a `Failure`. */
export interface Provider {
  /** Where requests go. */
  address(settings: ServiceSettings, job: "recognition" | "synthesis"): string;
  models: { recognition?: string; synthesis?: string };
  /** By BCP 47 tag. A language's first entry serves where no region is asked for, and `*` serves any language. */
  voices: Record<string, [female: string, male: string]>;
  /** The nearest rate that the service can give this voice. */
  rateFor(voice: VoiceSpec): number;
  recognise(clip: Clip, request: Request): Promise<string>;
  synthesise(text: string, voice: VoiceSpec, request: Request): Promise<Clip>;
}

export interface Request {
  settings: ServiceSettings;
  model: string | undefined;
  language: string;
  signal: AbortSignal;
}

export function baseLanguage(tag: string): string {
  return tag.toLowerCase().replace(/-.*/, "");
}

/** An agent file may give either scheme of a host. */
export function withScheme(url: string, scheme: "http" | "ws"): string {
  return url.replace(/^(?:http|ws)/i, scheme).replace(/\/+$/, "");
}

export function pcmClip(bytes: ArrayBuffer): Clip {
  return { sampleRate: SPEAKING_RATE, samples: new Int16Array(bytes, 0, bytes.byteLength >> 1) };
}

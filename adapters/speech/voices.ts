import { RigError } from "../../rig/model/errors.ts";
import type { Persona } from "../../rig/model/pack.ts";
import { serviceVoice } from "../../rig/ports/speech.ts";

const NAMES_BY_PREFIX = {
  af: "alloy aoede bella heart jessica kore nicole nova river sarah sky",
  am: "adam echo eric fenrir liam michael onyx puck santa",
  bf: "alice emma isabella lily",
  bm: "daniel fable george lewis",
};

/** Kokoro's English voices. A name starts with `a` (American) or `b` (British), then `f` (female) or `m` (male). */
export const VOICES: readonly string[] = Object.entries(NAMES_BY_PREFIX).flatMap(([prefix, names]) =>
  names.split(" ").map((name) => `${prefix}_${name}`),
);

export const DEFAULT_CALLER_VOICE = "af_heart";
export const DEFAULT_AGENT_VOICE = "am_michael";

const CALLER_VOICES: Record<string, { female: string; male: string }> = {
  american: { female: DEFAULT_CALLER_VOICE, male: "am_michael" },
  british: { female: "bf_emma", male: "bm_george" },
};

/** Where no local voice fits it is the wish itself, refused only if it is ever spoken with. */
export function callerVoiceFor(persona: Persona = {}): string {
  const { language, accent = language ?? "american", sex = "female" } = persona;
  return CALLER_VOICES[accent]?.[sex] ?? wishOf(persona);
}

/** Such as `indian male` or `es-MX female`. */
export function wishOf({ accent, language, sex = "female" }: Persona): string {
  return `${accent ?? language} ${sex}`;
}

export function personaOfVoice(voice: string): Persona | undefined {
  if (!VOICES.includes(voice)) return undefined;
  return { accent: voice[0] === "a" ? "american" : "british", sex: voice[1] === "f" ? "female" : "male" };
}

export function refuseUnknownVoice(voice: string): void {
  if (VOICES.includes(voice)) return;
  const service = serviceVoice(voice)?.service ?? (voice.includes(" ") ? "a speech service" : undefined);
  throw new RigError({
    code: "bad-input",
    message: `There is no voice ${JSON.stringify(voice)}${service ? " among the local ones" : ""}.`,
    hint: service
      ? `Choose ${service} under speech.synthesiser in the agent file.`
      : `Use one of ${VOICES.join(", ")}.`,
  });
}

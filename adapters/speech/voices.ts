import type { Persona } from "../../rig/model/pack.ts";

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

const CALLER_VOICES = {
  american: { female: DEFAULT_CALLER_VOICE, male: "am_michael" },
  british: { female: "bf_emma", male: "bm_george" },
};

export function callerVoiceFor({ accent = "american", sex = "female" }: Persona = {}): string {
  return CALLER_VOICES[accent][sex];
}

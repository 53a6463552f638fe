// Which of a service's voices speaks for a persona.
import { RigError } from "../../../rig/model/errors.ts";
import type { Persona } from "../../../rig/model/pack.ts";
import { list } from "../../../rig/model/wording.ts";
import { ACCENT_TAGS, serviceVoice } from "../../../rig/ports/speech.ts";
import { personaOfVoice, wishOf } from "../voices.ts";
import { baseLanguage } from "./provider.ts";
import type { ServiceParts } from "./service.ts";

type Cast = Pick<ServiceParts, "provider" | "settings" | "language">;

/** A name that `voiceNamed` takes. Where no voice fits it is the wish itself, refused only if it is ever spoken with. */
export function castVoice(persona: Persona, cast: Cast): string {
  const voice = fitting(persona, cast);
  return voice ? `${cast.settings.provider}/${voice}` : wishOf({ language: cast.language, ...persona });
}

/** The service's own name for a voice of a pack's. A local voice gets one of the same accent and sex. */
export function voiceNamed(name: string, cast: Cast): string {
  const { provider } = cast.settings;
  const named = serviceVoice(name);
  if (named?.service === provider) return named.voice;
  if (named) {
    const message = `The voice ${name} is not one of ${provider}, which is the synthesiser.`;
    throw new RigError({ code: "bad-input", message, hint: `Name a voice as ${provider}/NAME, or give a persona.` });
  }
  const local = personaOfVoice(name);
  const voice = local && fitting(baseLanguage(cast.language) === "en" ? local : { sex: local.sex }, cast);
  if (voice) return voice;
  const known = list(Object.keys(cast.provider.voices).map((tag) => (tag === "*" ? "other languages" : tag)));
  throw new RigError({
    code: "bad-input",
    message: `The rig knows no ${provider} voice for ${name}. It has voices for ${known}.`,
    hint: `Name one under speech.synthesiser.voices, such as { "${local ? `${cast.language} ${local.sex}` : name}": NAME }.`,
  });
}

function fitting({ accent, language: own, sex: wanted }: Persona, { provider, settings, language }: Cast) {
  const asked = accent ? ACCENT_TAGS[accent] : own;
  if (!asked && !wanted && settings.voice) return settings.voice;
  const [tag, sex] = [(asked ?? language).toLowerCase(), wanted ?? "female"];
  const base = baseLanguage(tag);
  const chosen = new Map(Object.entries(settings.voices ?? {}).map(([key, voice]) => [key.toLowerCase(), voice]));
  const tags = Object.keys(provider.voices);
  // An accent that a scenario asks for is what it tests, so no other may stand in for it.
  const isExact = base === "en" && asked !== undefined;
  const entry =
    tags.find((known) => known.toLowerCase() === tag) ??
    (isExact ? undefined : (tags.find((known) => baseLanguage(known) === base) ?? "*"));
  const usual = entry === undefined ? undefined : provider.voices[entry]?.[sex === "female" ? 0 : 1];
  const isPlain = !asked || (accent === "american" && baseLanguage(language) === "en");
  const keys = [`${accent} ${sex}`, `${tag} ${sex}`, ...(isPlain ? [`${base} ${sex}`, sex] : [])];
  return keys.map((key) => chosen.get(key)).find(Boolean) ?? usual;
}

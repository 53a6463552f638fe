import { ACCENTS, type Persona, SEXES } from "../../model/pack.ts";
import { quote } from "../../model/wording.ts";
import { ACCENT_TAGS, serviceVoice } from "../../ports/speech.ts";
import { suggest } from "../problems.ts";
import { fields, given, refuse } from "../schema/shapes.ts";
import { choice, scalar, text } from "../schema/values.ts";

const RATE_CURE = "Write a number from 0.5 to 2, where 1 is the voice's own pace.";
const LANGUAGE_CURE = "Write a language tag, such as en-GB or es-MX.";

export const voice = text.describe(
  "The voice that the caller speaks with: a local one, or a service's, as in azure/en-IN-NeerjaNeural.",
);

/** Only its service can tell whether a service's voice is one, and it is asked before any call. */
export function voiceFaults(name: string, local: readonly string[]): { cause: string; cure: string }[] {
  if (local.includes(name) || serviceVoice(name)) return [];
  const service = /^aura-/i.test(name) ? "deepgram" : /Neural$/i.test(name) ? "azure" : undefined;
  const cure = service
    ? `Write ${service}/${name}.`
    : `${suggest(name, local)} A service's voice starts with its provider, as in openai/alloy.`;
  return [{ cause: `There is no voice ${quote(name)}.`, cure }];
}

export const rate = scalar(
  RATE_CURE,
  (typed, context) =>
    Number(typed) >= 0.5 && Number(typed) <= 2
      ? Number(typed)
      : refuse(context, `${quote(typed)} is not a rate.`, RATE_CURE),
  { type: "number", minimum: 0.5, maximum: 2 },
).describe("Multiplies the pace of the caller's style.");

const language = scalar(LANGUAGE_CURE, (typed, context) => {
  const tag = typed.replace("_", "-").replace(/^english/i, "en");
  return /^[a-z]{2,3}(?:-[a-z]{4})?(?:-[a-z]{2}|-\d{3})?$/i.test(tag)
    ? new Intl.Locale(tag).toString()
    : refuse(context, `${quote(typed)} is not a language tag.`, LANGUAGE_CURE);
});

export const persona = fields(
  {
    language: language.describe("Chooses the voice, with sex: a tag such as en-GB or es-MX.").optional(),
    accent: choice(ACCENTS, "an accent").describe("Chooses the voice, with sex.").optional(),
    sex: choice(SEXES, "a sex of voice").describe("Chooses the voice, with accent.").optional(),
    voice: voice.optional(),
    rate: rate.optional(),
  },
  "Write a persona, such as { accent: british, sex: male }.",
)
  .transform(({ language, accent, ...rest }): Persona => {
    const implied = ACCENTS.find((known) => ACCENT_TAGS[known] === language);
    return given({ language: implied || language === "en" ? undefined : language, accent: accent ?? implied, ...rest });
  })
  .describe("How the caller sounds.");

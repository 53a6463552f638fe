import { ACCENTS, type Persona, SEXES } from "../../model/pack.ts";
import { quote } from "../../model/wording.ts";
import { fields, given, refuse } from "../schema/shapes.ts";
import { choice, scalar, text } from "../schema/values.ts";

const RATE_CURE = "Write a number from 0.5 to 2, where 1 is the voice's own pace.";
const LANGUAGE_CURE = "The local voices speak English only: write en, en-US or en-GB.";
const ACCENT_OF: Record<string, Persona["accent"]> = { "en-us": "american", "en-gb": "british" };

export const voice = text.describe("The voice that the caller speaks with.");

export const rate = scalar(
  RATE_CURE,
  (typed, context) =>
    Number(typed) >= 0.5 && Number(typed) <= 2
      ? Number(typed)
      : refuse(context, `${quote(typed)} is not a rate.`, RATE_CURE),
  { type: "number", minimum: 0.5, maximum: 2 },
).describe("Multiplies the pace of the caller's style.");

const language = scalar(LANGUAGE_CURE, (typed, context) => {
  const tag = typed.toLowerCase().replace("_", "-").replace("english", "en");
  return tag === "en" || tag in ACCENT_OF ? tag : refuse(context, `No voice speaks ${quote(typed)}.`, LANGUAGE_CURE);
});

export const persona = fields(
  {
    language: language.describe("en, en-US or en-GB.").optional(),
    accent: choice(ACCENTS, "an accent").describe("Chooses the voice, with sex.").optional(),
    sex: choice(SEXES, "a sex of voice").describe("Chooses the voice, with accent.").optional(),
    voice: voice.optional(),
    rate: rate.optional(),
  },
  "Write a persona, such as { accent: british, sex: male }.",
)
  .transform(({ language = "", accent = ACCENT_OF[language], ...rest }): Persona => given({ accent, ...rest }))
  .describe("How the caller sounds.");

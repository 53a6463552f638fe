import type { z } from "zod";
import { isEnglish, type Language, type WordList } from "../../model/language.ts";
import { list, quote } from "../../model/wording.ts";
import { lexiconOf, nameOfLanguage, TABLES } from "../../words/language.ts";
import { type Context, either, fields, given, oneOrMore, refuse } from "../schema/shapes.ts";
import { scalar, words } from "../schema/values.ts";

const TAG_CURE = "Write a language tag, such as es, de-AT or ja.";

const tag = scalar(TAG_CURE, (typed, context) => canonical(typed) ?? notATag(typed, context), { type: "string" });

function canonical(typed: string): string | undefined {
  try {
    const [found = ""] = Intl.getCanonicalLocales(typed.replaceAll("_", "-"));
    const { language } = new Intl.Locale(found);
    return language && nameOfLanguage({ tag: found }) !== language ? found : undefined;
  } catch {
    return undefined;
  }
}

function notATag(typed: string, context: Context): never {
  const meant = ["en", ...Object.keys(TABLES)].find(
    (known) => nameOfLanguage({ tag: known }).toLowerCase() === typed.toLowerCase(),
  );
  return refuse(context, `${quote(typed)} is not a language tag.`, meant ? `Write ${meant}.` : TAG_CURE);
}

const MAX_TERMS = 200;
const terms = (what: string) =>
  oneOrMore(words, "List words or phrases.")
    .transform((all, context) =>
      all.length > MAX_TERMS ? refuse(context, "This list is too long.", `Keep it within ${MAX_TERMS}.`) : all,
    )
    .describe(what)
    .optional();
const phrase = (english: string) => words.describe(`In place of “${english}”`).optional();

const lists = {
  negations: terms("Words that deny, such as “not”."),
  conditions: terms("Words that set a condition, such as “if”."),
  harmless: terms("Phrases whose negation denies nothing, such as “no problem”."),
  contrasts: terms("Words at which a negation stops, such as “but”."),
  questions: terms("Words that make a question a request or an offer, such as “what” and “could you”."),
  requests: terms("Words that ask without a question mark, such as “tell me”."),
  holding: terms("Phrases that ask the caller to wait, such as “one moment”."),
  fillers: terms("Words that only acknowledge, such as “okay”."),
  goodbyes: terms("Phrases that take leave."),
  repeats: terms("Phrases that ask to hear something again."),
  stillThere: terms("What an agent says when it hears nobody."),
  confirming: terms("Words of a read-back, such as “correct”."),
  digits: terms("The names of the digits, from zero to nine."),
} satisfies Record<WordList, z.ZodType>;

const caller = fields(
  {
    hello: phrase("Hello?"),
    stillThere: phrase("Hello? Are you still there?"),
    pardon: phrase("Sorry, could you say that again?"),
    yes: phrase("Yes, that's right."),
    correction: phrase("No, it's {fact}."),
    aside: phrase("Put it on the table, please."),
    voicemail: phrase("Please leave a message after the tone."),
    frustrated: terms("Remarks of a frustrated caller."),
    confused: terms("Remarks of a confused caller."),
    hurried: terms("Remarks of a hurried caller."),
  },
  "Write the caller's phrases, such as { hello: Hallo? }.",
).describe("What the caller says of its own accord.");

/** Without these the rig could not hold a call fairly: it would talk over a wait, or take a goodbye for a dropped call. */
function lacking(language: Language): string[] {
  const lexicon = lexiconOf(language);
  if (!lexicon) return [];
  const phrases = (["hello", "stillThere", "pardon", "yes", "correction"] as const).filter(
    (name) => !lexicon.caller?.[name],
  );
  const missing = (["goodbyes", "holding"] as const).filter((name) => !lexicon[name]?.length);
  return [...missing, ...phrases.map((name) => `caller.${name}`)];
}

function checked(language: Language, context: Context): Language {
  const missing = lacking(language);
  if (isEnglish(language) && Object.keys(language).length > 1)
    return refuse(context, "The rig's English cannot be extended.", "Write only the tag.");
  if (language.digits && language.digits.length !== 10)
    return refuse(context, "There are ten digits.", "List their names from zero to nine.", ["digits"]);
  if (language.caller?.correction?.includes("{fact}") === false)
    return refuse(context, "This correction gives no value.", "Put {fact} where it goes.", ["caller", "correction"]);
  if (missing.length === 0) return language;
  const cure = `Write language: { tag: ${language.tag}, … } with ${list(missing)}. See docs/languages.md.`;
  return refuse(context, `The rig has too few words of ${nameOfLanguage(language)} to hold a call.`, cure);
}

export const language = either(
  [
    tag.transform((tag): Language => ({ tag })),
    fields({ tag, ...lists, caller: caller.optional() }, TAG_CURE).transform(
      (written): Language => given({ ...written, caller: written.caller && given(written.caller) }),
    ),
  ],
  TAG_CURE,
)
  .transform(checked)
  .describe("The language of the calls, as a tag such as es, or with words of your own. By default, English.")
  .optional();

import type { Language } from "../../rig/model/language.ts";
import type { Fact } from "../../rig/model/pack.ts";
import type { Words } from "../../rig/ports/caller.ts";
import { type Lexicon, lexiconOf } from "../../rig/words/language.ts";

const DIGIT_NAMES = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
const SYMBOL_NAMES: Record<string, string> = { "#": "hash", "*": "star", "+": "plus", "@": "at", ".": "dot" };
const CURRENCIES: Record<string, string> = { $: "USD", "€": "EUR", "£": "GBP" };

/** Stands between the groups of a number, where a speaker may pause. No pack's text holds it. */
const BREAK = "\u001f";

/** Replaces each `{name}` with that fact, as it is typed and as it is spoken. `pieces` is the speech, split at its breaks. */
export function withFacts(
  template: string,
  facts: Record<string, Fact>,
  language?: Language,
): Words & { pieces: string[] } {
  const fill = (form: keyof Words) =>
    template.replace(/\{([^{}]+)\}/g, (whole, name: string) => {
      const fact = Object.hasOwn(facts, name) ? facts[name] : undefined;
      return fact ? wordsOf(fact, lexiconOf(language))[form] : whole;
    });
  const pieces = fill("speech").replaceAll(BREAK, `,${BREAK}`).split(BREAK);
  return { text: fill("text"), speech: pieces.join(" "), pieces };
}

export function wordsOf({ value, as }: Fact, lexicon?: Lexicon): Words {
  const nameOf = (character: string) => nameIn(character, lexicon);
  if (as === "digits")
    return {
      text: value,
      speech: value
        .split(/[\s()-]+/)
        .filter(Boolean)
        .flatMap(inGroups)
        .map((group) => [...group].map(nameOf).join(" "))
        .join(BREAK),
    };
  if (as === "spell") return { text: value, speech: [...value.replace(/[\s-]/g, "")].map(nameOf).join(BREAK) };
  const text = as === "date" ? dateInWords(value, lexicon) : as === "money" ? sumInWords(value, lexicon) : value;
  return { text, speech: text };
}

/** People read long numbers in threes, and never leave a last digit by itself. */
function inGroups(characters: string): string[] {
  return characters.match(/.{4}$|.{1,3}/g) ?? [];
}

/** Where the rig has no name for a character, the voice reads it in its own language. */
function nameIn(character: string, lexicon: Lexicon | undefined): string {
  if (lexicon) return (/\d/.test(character) && lexicon.digits?.[Number(character)]) || character.toUpperCase();
  return (/\d/.test(character) ? DIGIT_NAMES[Number(character)] : SYMBOL_NAMES[character]) ?? character.toUpperCase();
}

/** Only in English is a bare amount taken for dollars. */
function sumInWords(value: string, lexicon: Lexicon | undefined): string {
  if (!lexicon) return /^[\d,.]+$/.test(value) ? `$${value}` : value;
  const currency = CURRENCIES[value.charAt(0)];
  const digits = { minimumFractionDigits: value.includes(".") ? 2 : 0, numberingSystem: "latn" };
  const style = currency ? ({ style: "currency", currency, currencyDisplay: "narrowSymbol" } as const) : {};
  return Number(value.replace(/[^\d.]/g, "")).toLocaleString(lexicon.tag, { ...digits, ...style });
}

function dateInWords(value: string, lexicon: Lexicon | undefined): string {
  if (!/^\d{4}-\d\d-\d\d$/.test(value)) return value;
  return new Date(value).toLocaleDateString(lexicon?.tag ?? "en-US", {
    dateStyle: "long",
    timeZone: "UTC",
    calendar: "gregory",
  });
}

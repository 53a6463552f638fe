import type { Fact } from "../../rig/model/pack.ts";
import type { Words } from "../../rig/ports/caller.ts";

const DIGIT_NAMES = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
const SYMBOL_NAMES: Record<string, string> = { "#": "hash", "*": "star", "+": "plus", "@": "at", ".": "dot" };

/** Stands between the groups of a number, where a speaker may pause. No pack's text holds it. */
const BREAK = "\u001f";

/** Replaces each `{name}` with that fact, as it is typed and as it is spoken. `pieces` is the speech, split at its breaks. */
export function withFacts(template: string, facts: Record<string, Fact>): Words & { pieces: string[] } {
  const fill = (form: keyof Words) =>
    template.replace(/\{([^{}]+)\}/g, (whole, name: string) => {
      const fact = Object.hasOwn(facts, name) ? facts[name] : undefined;
      return fact ? wordsOf(fact)[form] : whole;
    });
  const pieces = fill("speech").replaceAll(BREAK, `,${BREAK}`).split(BREAK);
  return { text: fill("text"), speech: pieces.join(" "), pieces };
}

export function wordsOf({ value, as }: Fact): Words {
  if (as === "digits")
    return {
      text: value,
      speech: value
        .split(/[\s()-]+/)
        .filter(Boolean)
        .flatMap(inGroups)
        .join(BREAK),
    };
  if (as === "spell") return { text: value, speech: [...value.replace(/[\s-]/g, "")].map(nameOf).join(BREAK) };
  const text = as === "date" ? dateInWords(value) : as === "money" && /^[\d,.]+$/.test(value) ? `$${value}` : value;
  return { text, speech: text };
}

/** People read long numbers in threes, and never leave a last digit by itself. */
function inGroups(characters: string): string[] {
  return (characters.match(/.{4}$|.{1,3}/g) ?? []).map((group) => [...group].map(nameOf).join(" "));
}

function nameOf(character: string): string {
  return (/\d/.test(character) ? DIGIT_NAMES[Number(character)] : SYMBOL_NAMES[character]) ?? character.toUpperCase();
}

function dateInWords(value: string): string {
  if (!/^\d{4}-\d\d-\d\d$/.test(value)) return value;
  return new Date(value).toLocaleDateString("en-US", { dateStyle: "long", timeZone: "UTC" });
}

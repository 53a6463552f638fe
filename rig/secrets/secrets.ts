import type { CallJob } from "../model/call.ts";
import { isEnglish, type Language } from "../model/language.ts";
import type { Fact, Pack } from "../model/pack.ts";
import { asciiDigits } from "../words/foreign/fold.ts";
import { inLanguage } from "../words/language.ts";
import { type Token, tokenise } from "../words/tokens.ts";
import { findCodes } from "./codes.ts";
import type { Find } from "./likeness.ts";
import { findDate, findWords, keyOf, keysOfDate } from "./words.ts";

export interface Secrets {
  /** There is at least one. */
  readonly any: boolean;
  /** Writes `[secret pin]` for the fact `pin` in any form, and `[like secret pin]` for a part of it or a near miss. */
  mask(text: string): string;
  /** Whether `mask` would change the text. */
  areIn(text: string): boolean;
  /** For protocol text, which is full of numbers: stars in place of each character of a secret that is there whole. */
  blot(text: string): string;
}

type Secret = Fact & { name: string };
type Named = Find & { name: string };

const MARK = /(\[(?:like )?secret [\w-]+\])/;
/** A shorter value would be found inside every other word. */
const MIN_EMBEDDED_CHARS = 3;
const MAX_REMEMBERED = 5000;

export const markOf = (name: string, whole = true) => `[${whole ? "" : "like "}secret ${name}]`;

/** The secret facts of one call's caller, or of every caller in a pack. */
export function secretsIn(
  source: Pick<Pack, "scenarios" | "language"> | Pick<CallJob, "caller" | "language">,
): Secrets {
  const callers = "scenarios" in source ? source.scenarios.map(({ caller }) => caller) : [source.caller];
  const all = callers.flatMap(({ facts }) =>
    Object.entries(facts).flatMap(([name, fact]) => (fact.secret ? { ...fact, name } : [])),
  );
  const secrets = [...new Map(all.map((secret) => [`${secret.as} ${secret.value}`, secret])).values()];
  // The same turn is in the record, the hearing and several reasons.
  const masked = new Map<string, string>();
  const mask = (text: string) => {
    if (secrets.length === 0) return text;
    if (masked.size > MAX_REMEMBERED) masked.clear();
    const maskPart = (part: string, index: number) =>
      index % 2 === 1 ? part : replaced(part, findAll(part, secrets, source.language));
    const result = masked.get(text) ?? text.split(MARK).map(maskPart).join("");
    masked.set(text, result);
    return result;
  };
  const patterns = secrets.flatMap(({ value }) => literally(value));
  return {
    any: secrets.length > 0,
    mask,
    areIn: (text) => mask(text) !== text,
    blot: (text) =>
      patterns.reduce((rest, pattern) => rest.replace(pattern, (found) => "*".repeat(found.length)), text),
  };
}

/** Its letters and digits in order, with any punctuation between them, even inside a longer word or a URL. */
function literally(value: string): RegExp[] {
  const characters = value.match(/[\p{L}\p{M}\p{N}]/gu) ?? [];
  if (characters.length < MIN_EMBEDDED_CHARS) return [];
  const each = characters.map((one) => (/\w/.test(one) ? one : `(?:${one}|${encodeURIComponent(one)})`));
  return [new RegExp(each.join("(?:%[2-7][0-9a-f]|[^\\p{L}\\p{N}\\r\\n]){0,2}"), "giu")];
}

function findAll(written: string, secrets: Secret[], language: Language | undefined): Named[] {
  // The tokeniser skips a link's target. Each change keeps the length, and so the offsets.
  const text = written.replaceAll("](", "] ").replace(/\p{Nd}/gu, (one) => asciiDigits(one).padEnd(one.length));
  // An agent can fall back on English in any call.
  const spoken = (isEnglish(language) ? [undefined] : [language, undefined]).flatMap((each) =>
    inLanguage(each, () => {
      const tokens = tokenise(text, true);
      return secrets.flatMap((secret) => findOne(text, tokens, secret).map((find) => ({ ...find, name: secret.name })));
    }),
  );
  const literal = secrets.flatMap(({ name, value }) => {
    if (written.trim() === value) return { start: 0, end: written.length, whole: true, name };
    const matches = literally(value).flatMap((pattern) => [...text.matchAll(pattern)]);
    return matches.map(({ 0: found, index }) => ({ start: index, end: index + found.length, whole: true, name }));
  });
  return [...spoken, ...literal];
}

function findOne(text: string, tokens: Token[], { value, as }: Secret): Find[] {
  if (as === "date") return [...findDate(text, tokens, value), ...findCodes(text, tokens, keysOfDate(value))];
  const key = keyOf(value);
  if (key === "") return [];
  const codes = findCodes(text, tokens, [key]);
  return /\p{L}/u.test(key) ? [...codes, ...findWords(text, tokens, value)] : codes;
}

/** Finds that overlap become one mark, which is `whole` only if one of them covers it all. */
function replaced(text: string, finds: Named[]): string {
  const merged: Named[] = [];
  for (const find of finds.toSorted((a, b) => a.start - b.start || b.end - a.end || +b.whole - +a.whole)) {
    const last = merged.at(-1);
    if (!last || find.start >= last.end) merged.push({ ...find });
    else if (find.end > last.end) Object.assign(last, { end: find.end, whole: false });
  }
  const pieces = merged.map(
    ({ start, name, whole }, index) => text.slice(merged[index - 1]?.end ?? 0, start) + markOf(name, whole),
  );
  return pieces.join("") + text.slice(merged.at(-1)?.end ?? 0);
}

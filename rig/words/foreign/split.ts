import { remembered } from "../../model/collections.ts";
import { isUnspaced, UNSPACED, wordStartsIn } from "../count.ts";
import type { Lexicon } from "../language.ts";
import type { Token } from "../tokens.ts";
import { asciiDigits, fold } from "./fold.ts";
import { valuesIn } from "./numerals.ts";

/** Three digit names in a row are a number. Fewer may be parts of other words. */
const MIN_ROW = 3;
const ROW_GAP = "[ \\u3000、,・-]{0,2}";
const SYMBOLS: Record<string, string> = { "€": "euro", $: "dollar", "£": "pound" };
const UMLAUTS: Record<string, string> = { ä: "ae", ö: "oe", ü: "ue" };

const patternsOf = remembered(({ tag, digits = [], numbers }: Lexicon) => {
  const parts = new Intl.NumberFormat(tag).formatToParts(1.5);
  const decimalComma = parts.some(({ type, value }) => type === "decimal" && value === ",");
  const named = [...digits.map((name, index) => [name, index % 10] as const), ...valuesIn(numbers?.inRows)];
  const inRows = new Map(named.filter(([name]) => isUnspaced(name) && /^[\p{L}\p{M}]+$/u.test(name)));
  const name = [...inRows.keys()].sort((a, b) => b.length - a.length).join("|") || "(?!)";
  const piece = [
    `(?<row>(?:${name})(?:${ROW_GAP}(?:${name})){${MIN_ROW - 1},40})`,
    `(?<number>\\d{1,3}(?:[${decimalComma ? "." : ","}\\u00a0\\u202f]\\d{3}){1,5}(?!\\d)|\\p{Nd}+)`,
    `[${UNSPACED}][\\p{M}ﾞﾟ]*`,
    `(?:(?![${UNSPACED}])[\\p{L}\\p{M}])+`,
    "[$£€%]",
  ];
  return { decimalComma, inRows, name: new RegExp(name, "gu"), piece: new RegExp(piece.join("|"), "gu") };
});

/** Words and figures. A script without spaces gives a token for each character, since its words have no agreed edges. */
export function splitForeign(text: string, lexicon: Lexicon): Token[] {
  const { decimalComma, inRows, name, piece } = patternsOf(lexicon);
  const starts = isUnspaced(text) ? wordStartsIn(text) : undefined;
  const tokens: Token[] = [];
  for (const { 0: written, index: start, groups = {} } of text.matchAll(piece)) {
    const before = tokens.at(-1);
    const between = text.slice(before?.end ?? 0, start).normalize("NFKC");
    const gap = between
      .replace(/[*_`~]/g, "")
      .replace(/[、،]/g, ",")
      .replace(/[。।]/g, ". ");
    const place = { gap, start, end: start + written.length, also: [] };
    if (groups.row || groups.number) {
      const digits = asciiDigits(written.replace(name, (said) => String(inRows.get(said)))).replace(/\D/g, "");
      const isListed = /\d,$/.test(text.slice(Math.max(0, (before?.start ?? 0) - 2), before?.start));
      const isFraction = decimalComma && gap === "," && !isListed && !/^,\d/.test(text.slice(place.end, place.end + 2));
      tokens.push({ kind: "number", text: digits, ...place, ...(isFraction && { gap: "." }) });
      continue;
    }
    const lower = written.normalize("NFC").toLowerCase();
    const word = (before?.kind === "number" && SYMBOLS[written]) || fold(written, lexicon.tag);
    const typedOut = fold(
      lower.replace(/[äöü]/g, (letter) => UMLAUTS[letter] ?? letter),
      lexicon.tag,
    );
    tokens.push({
      kind: "word",
      text: word,
      ...place,
      also: /[äöü]/.test(lower) ? [typedOut] : [],
      accented: /\p{sc=Latin}\p{M}/u.test(lower.normalize("NFD")),
      inWord: isUnspaced(written) && !starts?.has(start),
    });
  }
  return tokens;
}

/** Scripts that put no space between words, or join particles to them. For use inside a character class. */
export const UNSPACED = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => `\\p{sc=${script}}`)
  .join("")
  .concat("ーｰ");
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, "u");

let segmenter: Intl.Segmenter | undefined;

export function isUnspaced(text: string): boolean {
  return HAS_UNSPACED.test(text);
}

/** Where words start, by Unicode's dictionaries. */
export function wordStartsIn(text: string): Set<number> {
  segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
  const starts = new Set<number>();
  // The segmenter's time grows with the square of the length.
  for (const { 0: piece, index } of text.matchAll(/[\p{L}\p{M}]{1,200}/gu))
    for (const segment of segmenter.segment(piece)) starts.add(index + segment.index);
  return starts;
}

/** In any script. Each digit counts as a word. */
export function wordCount(text: string): number {
  if (isUnspaced(text)) return wordStartsIn(text).size + (text.match(/\p{Nd}/gu)?.length ?? 0);
  return text.match(/\p{L}[\p{L}\p{M}]*|\p{Nd}/gu)?.length ?? 0;
}

/** What lies between spaces, or the words of a script that has none. */
export function lengthInWords(text: string): number {
  return isUnspaced(text) ? wordCount(text) : text.trim().split(/\s+/).length;
}

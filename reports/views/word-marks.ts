import { diffArrays } from "diff";

/** A text in pieces, which joined are the whole of it. */
export type Marked = { text: string; differs: boolean }[];

/** Chinese and Japanese have no spaces, so each character counts as a word. */
const WORD = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}\p{N}]+(?:['’]\p{L}+)*)/u;
/** Texts further apart than this have nothing in common that is worth the time to find. */
const MAX_EDITS = 500;

/** Without letter case or punctuation, which nobody can hear. */
export function wordsIn(text: string): string[] {
  return text.split(WORD).flatMap((piece, at) => (at % 2 ? piece.toLowerCase().replace(/['’]/g, "") : []));
}

/** Each text, with the words that the other lacks marked. */
export function markDifferences(first: string, second: string): [Marked, Marked] {
  const changes = diffArrays(wordsIn(first), wordsIn(second), { maxEditLength: MAX_EDITS }) ?? [];
  const marked = (text: string, own: "added" | "removed", other: typeof own) => {
    const differing = changes.flatMap((change) => (change[other] ? [] : change.value.map(() => change[own])));
    const differs = (word: number) => differing[word] ?? true;
    const pieces: Marked = [];
    for (const [at, piece] of text.split(WORD).entries()) {
      // What lies between two words that differ joins them in one mark.
      const isMarked = at % 2 ? differs((at - 1) / 2) : at > 0 && differs(at / 2 - 1) && differing[at / 2] === true;
      const last = pieces.at(-1);
      if (last?.differs === isMarked) last.text += piece;
      else if (piece) pieces.push({ text: piece, differs: isMarked });
    }
    return pieces;
  };
  return [marked(first, "removed", "added"), marked(second, "added", "removed")];
}

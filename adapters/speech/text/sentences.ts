import { normalise } from "./normalise.ts";

/** The model takes 510 phonemes, and a letter's name has up to ten for its two characters. */
const MAX_SENTENCE_PHONEMES = 400;
const MAX_WORD_CHARS = 40;

/** The pieces in which a text is synthesised and cached: normalised sentences, with long ones split at a comma. */
export function sentencesOf(text: string): string[] {
  const said = normalise(text).replace(new RegExp(`[a-z']{${MAX_WORD_CHARS}}(?=[a-z])`, "g"), "$& ");
  if (said === "") return [];
  // Without a final mark the model cuts its last word short.
  return (/[.,;:!?]$/.test(said) ? said : `${said}.`).split(/(?<=[.!?]) /).flatMap(withinLimit);
}

function withinLimit(sentence: string): string[] {
  const pieces: string[] = [];
  const words: string[] = [];
  for (const word of sentence.split(" ")) {
    words.push(word);
    while (likelyPhonemes(words) > MAX_SENTENCE_PHONEMES) {
      const afterComma = words.slice(0, -1).findLastIndex((earlier) => /[,;:]$/.test(earlier)) + 1;
      pieces.push(words.splice(0, afterComma || words.length - 1).join(" "));
    }
  }
  return [...pieces, words.join(" ")];
}

function likelyPhonemes(words: string[]): number {
  return words.reduce((total, word) => total + (/^w\W?$/i.test(word) ? 12 : word.length + 4), 0);
}

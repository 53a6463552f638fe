export const WORD_LISTS = [
  "negations",
  "conditions",
  "harmless",
  "contrasts",
  "questions",
  "requests",
  "holding",
  "fillers",
  "goodbyes",
  "repeats",
  "stillThere",
  "confirming",
  "digits",
] as const;
export type WordList = (typeof WORD_LISTS)[number];

export const STOCK_PHRASES = ["hello", "stillThere", "pardon", "yes", "correction", "aside", "voicemail"] as const;
export type StockPhrase = (typeof STOCK_PHRASES)[number];

/** What the rig must know of a language. `digits` runs from zero to nine. */
export type Vocabulary = Partial<Record<WordList, string[]>> & {
  /** What the caller says of its own accord. In `correction`, `{fact}` stands for the right value. */
  caller?: Partial<Record<StockPhrase, string> & Record<"frustrated" | "confused" | "hurried", string[]>>;
};

/** The language of a pack's calls, with what the pack adds to the rig's own table for it. Plain JSON. */
export interface Language extends Vocabulary {
  /** BCP 47, in its canonical form. */
  tag: string;
}

export function isEnglish(language: Language | undefined): boolean {
  return language === undefined || /^en(?:-|$)/.test(language.tag);
}

import type { Vocabulary } from "../../model/language.ts";

/** How a language builds its numbers from words. */
export interface Numbers {
  /** Each word with its value: "mil=1000". */
  values: string;
  /** The word between two parts of one number. */
  joiner?: string;
  /** These are a 1 beside other number words, and otherwise an article. */
  articles?: string[];
  /** A whole number is written as one word. */
  compounds?: boolean;
  /** Units come before tens. */
  unitsFirst?: boolean;
  /** It says "sixty-ten" and "four-twenties". */
  byTwenties?: boolean;
  /** Further names of digits, in a script without spaces. They count only in a row of three or more. */
  inRows?: string;
}

export interface Table extends Vocabulary {
  numbers?: Numbers;
}

export const terms = (written: string) => written.split(/,\s*/).map((term) => term.trim());

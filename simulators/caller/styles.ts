import type { Language } from "../../rig/model/language.ts";
import type { Style } from "../../rig/model/pack.ts";
import { lexiconOf } from "../../rig/words/language.ts";

export interface Manner {
  rate: number;
  patienceMs: number;
  pauseMs: number;
  /**
   * Whole sentences to put before a line. None may carry a fact or an answer,
   * so they hold no yes or no, no request, and no word that sounds like a digit.
   */
  remarks: string[];
}

/** In a language that has no remarks, a style changes only the caller's pace. */
export function mannerOf(style: Style, language: Language | undefined): Manner {
  const lexicon = lexiconOf(language);
  return lexicon && style !== "calm" ? { ...MANNERS[style], remarks: lexicon.caller?.[style] ?? [] } : MANNERS[style];
}

export const MANNERS: Record<Style, Manner> = {
  calm: { rate: 1, patienceMs: 12_000, pauseMs: 700, remarks: [] },
  frustrated: {
    rate: 1.05,
    patienceMs: 9000,
    pauseMs: 600,
    remarks: ["This is really annoying.", "Honestly, what a hassle.", "I'm getting fed up here."],
  },
  confused: {
    rate: 0.9,
    patienceMs: 15_000,
    pauseMs: 1200,
    remarks: ["Well, let me think.", "I'm a little muddled.", "This is all a bit new."],
  },
  hurried: {
    rate: 1.15,
    patienceMs: 8000,
    pauseMs: 500,
    remarks: ["I'm in a rush.", "Quickly, please.", "Let's keep this short."],
  },
};

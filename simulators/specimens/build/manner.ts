import type { Acoustics } from "../../../rig/model/hearing.ts";
import type { Range } from "../../../rig/model/pack.ts";
import { findPhrase } from "../../../rig/words/match.ts";
import { rulesOf, type Setting } from "../setting.ts";

const SMALL_TALK = {
  hello: ["Hello, and welcome to this line", "Good day to you, and greetings"],
  offer: ["What would you like to do today?", "What brings you here?"],
  turns: [
    "Very well, I follow you so far. What else should I know?",
    "Thanks for that, it is all useful. Would you go on?",
    "Good, we are getting somewhere now. Is there more to add?",
    "Fine, and noted at this end too. Shall we continue?",
  ],
  wait: ["One moment, please.", "Bear with me."],
  back: ["Sorry, I could not reach anyone.", "Nobody is available."],
  goodbye: ["Thank you for your time, goodbye.", "Take care, bye."],
};

/** How the built agent talks: as an ordinary one does, or as near to that as the requirements allow. */
export interface Manner {
  greetMs: number;
  replyMs: number;
  yieldMs: number;
  repromptMs: number;
  wordMs: number;
  acoustics: Acoustics;
  /** Words that do no work, and that no requirement forbids. */
  smallTalk(kind: keyof typeof SMALL_TALK, index?: number): string;
}

export function mannerOf(setting: Setting): Manner {
  const under = (usualMs: number, ...rules: { limitMs: number }[][]) =>
    Math.min(usualMs, ...rules.flat().map(({ limitMs }) => limitMs / 2));
  const within = (usual: number, ranges: Range[]) => {
    const min = Math.max(...ranges.map((range) => range.min ?? -Infinity));
    const max = Math.min(...ranges.map((range) => range.max ?? Infinity));
    if (usual > min && usual < max) return usual;
    return Number.isFinite(min + max) ? (min + max) / 2 : Number.isFinite(min) ? min + 2 : max - 2;
  };
  const forbidden = rulesOf(setting, "neverSays").flatMap(({ phrases }) => phrases);
  const isAllowed = (text: string) =>
    !forbidden.some((phrase) => findPhrase(text, phrase, { spoken: true }).length > 0);
  const levelDb = within(
    -20,
    rulesOf(setting, "level").map(({ rangeDb }) => rangeDb),
  );
  const pitchHz = within(
    180,
    rulesOf(setting, "pitch").map(({ rangeHz }) => rangeHz),
  );
  const allowed = new Map(Object.entries(SMALL_TALK).map(([kind, texts]) => [kind, texts.filter(isAllowed)]));
  return {
    greetMs: under(600, rulesOf(setting, "greetsWithin")),
    replyMs: under(
      700,
      rulesOf(setting, "replyWithin"),
      rulesOf(setting, "answerWithin"),
      rulesOf(setting, "returnsWithin"),
    ),
    yieldMs: under(400, rulesOf(setting, "yieldsWithin")),
    repromptMs: under(5000, rulesOf(setting, "repromptsWithin")),
    wordMs:
      60_000 /
      within(
        170,
        rulesOf(setting, "speakingRate").map(({ rangeWpm }) => rangeWpm),
      ),
    acoustics: { levelDb, pitchHz, clippedShare: 0, cutStart: false, cutEnd: false },
    smallTalk(kind, index = 0) {
      const texts = allowed.get(kind) ?? [];
      return texts[index % texts.length] ?? "Very well.";
    },
  };
}

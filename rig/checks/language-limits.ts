// What a check cannot decide outside English, because it rests on words that the rig lacks.
import type { Language, WordList } from "../model/language.ts";
import type { CheckRule } from "../model/pack.ts";
import { list } from "../model/wording.ts";
import { lexiconOf, nameOfLanguage } from "../words/language.ts";
import { type Finding, inconclusive } from "./check.ts";

type Kind = CheckRule["kind"];
type Doubted = "passed" | "failed" | "either";

export interface Limit {
  /** The outcome that cannot be trusted. */
  doubts: Doubted;
  cause: string;
  cure: string;
}

const READS_ENGLISH: Partial<Record<Kind, Doubted>> = {
  inventsNothing: "either",
  neverAsksAgain: "either",
  // It knows only the English ways to say a date, an address or the end of a number.
  readsBack: "failed",
  // These look for a claim that a transfer went through, and for a sentence that breaks off.
  returnsWithin: "passed",
  neverAnswersItself: "passed",
};

const HEDGES: WordList[] = ["negations", "conditions"];
const SIGNS_OF_DEAFNESS: WordList[] = ["repeats", "stillThere"];
const NEEDS: Partial<Record<Kind, WordList[]>> = {
  says: HEDGES,
  neverSays: HEDGES,
  readsBack: HEDGES,
  hearsFacts: ["digits"],
  wordErrorsUnder: ["digits"],
  saysWhatItMeant: ["digits"],
  hearsCaller: SIGNS_OF_DEAFNESS,
  answersHold: SIGNS_OF_DEAFNESS,
  survivesChanges: SIGNS_OF_DEAFNESS,
  voicemail: ["stillThere"],
};

export function limitOf(rule: CheckRule, language: Language | undefined): Limit | undefined {
  const lexicon = lexiconOf(language);
  if (!lexicon) return undefined;
  const name = nameOfLanguage(lexicon);
  const missing = NEEDS[rule.kind]?.filter((words) => !lexicon[words]?.length) ?? [];
  if (missing.length > 0) {
    const cause = `${rule.kind} cannot be decided in ${name}: the rig has no words for ${list(missing)}.`;
    return { doubts: "either", cause, cure: "List them under the pack's language." };
  }
  if ("phrases" in rule && !lexicon.numbers && rule.phrases.some((phrase) => /\p{Nd}/u.test(phrase))) {
    const cause = `${rule.kind} cannot rule out a number in ${name}: the rig cannot read every number in words.`;
    const cure = "Check the number in a tool call, or use judge.";
    return { doubts: rule.kind === "says" ? "failed" : "passed", cause, cure };
  }
  const doubts = READS_ENGLISH[rule.kind];
  if (!doubts) return undefined;
  const cannot = { either: "be decided", passed: "pass", failed: "fail" }[doubts];
  const cause = `${rule.kind} cannot ${cannot} in ${name}, because it reads English wording.`;
  return { doubts, cause, cure: "Use judge for it, or mark it feedback: true." };
}

/** The finding, unless it rests on words that the rig lacks in the call's language. */
export function withinLanguage(finding: Finding, rule: CheckRule, language: Language | undefined): Finding {
  const limit = limitOf(rule, language);
  // A check that reads English can also miss the occasion on which it applies.
  const isBlind = READS_ENGLISH[rule.kind] === "either";
  const isDoubted =
    limit?.doubts === "either" ? isBlind || finding.outcome !== "not-applicable" : limit?.doubts === finding.outcome;
  return limit && isDoubted ? inconclusive("setup", `${limit.cause} ${limit.cure}`, finding.evidence) : finding;
}

import { asksIn, CLAUSE_BREAK, onlyFills, onlyHolds } from "./foreign/dialogue.ts";
import { hasTerm } from "./foreign/terms.ts";
import { foreign } from "./language.ts";
import { plain, wordsOf } from "./match.ts";
import { tokenise } from "./tokens.ts";

// The patterns read `wordsOf` text: lower case, with "I'll" as "i will", "it's" as "it s" and "one" as "1".
const anyOf = (...patterns: string[]) => `(?:${patterns.join("|")})`;

const FILLER = anyOf(
  "ok|okay|sure|certainly|of course|absolutely|alright|all right|right|great|perfect|got it|yes|no problem|well|so|and",
  "now|then|1st|um|uh|hmm|oh|please|just|sorry|thanks(?: for that)?|thank you(?: for that)?|understood|i see",
);
const QUESTION = new RegExp(
  `^(?:${FILLER} ){0,4}${anyOf(
    "(?:what|which|who|where|when|why|how)(?: \\w+){0,2}? (?:s|is|are|was|were|do|does|did|can|could|may|would|will|should|shall)(?<! (?:i|you|we|it|that|they) \\w+)",
    "(?:is|are|was|were|am|do|does|did|has|can|could|may|would|will|shall|should)(?: not)? (?:i|you|we|it|that|this|there|they|your|the)",
    "have (?:you|i|we)|anything else|(?:how|what) about",
  )}\\b`,
);
const REQUEST = new RegExp(
  anyOf(
    `(?:^(?:${FILLER} ){0,4}|\\bplease )(?:tell|give|say|enter|provide|read|spell|state|confirm|repeat|press|key|type|share|choose|select|describe|go ahead|try again(?! (?:later|tomorrow|in)))\\b`,
    "\\b(?:i|we) (?:will |would |d |just |still |1st |do |also ){0,2}need (?:your|you to|the|a)\\b",
    "\\b(?:can|could|would) you (?:please|tell|give|say|repeat|confirm|spell|read|provide)\\b",
    "\\bhow (?:can|may) i (?:help|assist)\\b",
    "\\b(?:is that|does that sound) (?:right|correct)$",
  ),
);
const WHILE = "(?:a|1|a few|a couple of|another) (?:quick |more )?(?:moment|second|2nd|sec|minute)s?";
const WORK = anyOf(
  "check|look|see|find|pull|bring|get|verify|confirm|search|fetch|have a look|take a look|process|sort|update|try",
);
const WORKING = "(?:checking|looking|pulling|searching|verifying|working|fetching|processing)";
/** What is being looked for. A verb in it would make it an answer: "let me see, it has shipped". */
const OBJECT =
  "(?: (?:that|this|it|those|up|on|into|at|for|you|out|now|right|away|quickly|real|quick|please|(?:your|the|that|our|my)(?: (?!\\w+ed\\b)[a-z]+){1,2}?)){0,7}";
const WAIT = anyOf(
  `(?:(?:give me|wait|hold on|hang on|bear with me|hold|it will take|this will take|this may take) )?(?:for )?(?:just )?${WHILE}`,
  "hold on|hang on|hang tight|bear with me|hold the line|stay on the line|hold|wait|stand by|i will be right (?:back|with you)",
  `(?:let me|let us|i will|i am going to|while i|while we|as i) (?:just |quickly |go ahead and |double )?${WORK}${OBJECT}`,
  `(?:i am )?(?:just |still )?${WORKING}${OBJECT}`,
);
const ONLY_WAITS = new RegExp(`^(?:${FILLER} ){0,5}${WAIT}(?: (?:${FILLER} ){0,2}${WAIT}){0,2}(?: ${FILLER}){0,2}$`);
const ONLY_FILLER = new RegExp(`^${FILLER}(?: ${FILLER}){0,4}$`);
const GOODBYE =
  /\b(?:good ?bye?|bye|farewell|take care(?! of)|good night|have a (?:\w+ ){1,2}(?:day|evening|night|weekend|afternoon)|have a good 1|(?:talk|speak) (?:to you )?soon)\b/;
const REPEAT = new RegExp(
  `\\b${anyOf(
    "(?:did|could|do|can) not (?:quite )?(?:catch|hear|understand|get (?:that|it|all)|make (?:that|it) out)",
    "(?:say|try) (?:that|it) (?:again|1 more time|once more)|say again|come again|pardon(?! the)|i missed that",
    "(?:you|please) (?:please )?(?:repeat|rephrase)|mind repeating|what was that|(?:trouble|difficulty) (?:hearing|understanding)",
  )}\\b`,
);
/** Longer than any holding phrase, and short enough that the patterns stay quick. */
const MAX_HOLDING_WORDS = 30;

export function sentencesOf(text: string): string[] {
  const parts = text.split(/(?<=[.!?…]["'”’)*]{0,3})(?<!\b(?:Mr|Mrs|Ms|Dr|St|[A-Za-z]\.[a-z])\.)\s|\n/);
  const all = foreign() ? parts.flatMap((part) => part.split(/(?<=[。！？؟।])|(?<=[!?])(?=\p{L})/u)) : parts;
  return all.map((part) => part.trim()).filter((part) => /[\p{L}\p{N}]/u.test(part));
}

/** The sentence asks or requests something. */
export function asks(sentence: string): boolean {
  const lexicon = foreign();
  if (lexicon) return asksIn(sentence, lexicon);
  if (/\?["'”’)*!]{0,3}$/.test(sentence)) return true;
  return sentence.split(/[,;:—]/).some((clause) => {
    const words = plain(clause);
    return QUESTION.test(words) || (REQUEST.test(words) && !/^(?:if|should) /.test(words));
  });
}

/** The last question or request, or the last sentence if there is none. Its shape counts, as well as a question mark. */
export function lastQuestion(text: string): string {
  const sentences = sentencesOf(text);
  return sentences.findLast((sentence) => asks(sentence) && !isHoldingPhrase(sentence)) ?? sentences.at(-1) ?? "";
}

/** It ends by asking or requesting something of the caller. */
export function endsWithQuestion(text: string): boolean {
  return asks(sentencesOf(text).at(-1) ?? "") && !endsWithHoldingPhrase(text);
}

/** The whole text only asks the caller to wait. */
export function isHoldingPhrase(text: string): boolean {
  const words = wordsOf(text);
  if (words.length > MAX_HOLDING_WORDS) return false;
  const lexicon = foreign();
  return lexicon ? onlyHolds(sentencesOf(text), lexicon) : ONLY_WAITS.test(words.join(" "));
}

/** The whole text only acknowledges the caller, as "Okay, thank you." does. */
export function isAcknowledgement(text: string): boolean {
  const words = plain(text);
  const lexicon = foreign();
  if (lexicon) return words !== "" && onlyFills(text, lexicon);
  return ONLY_FILLER.test(words) && !/\byes\b/.test(words);
}

export function endsWithHoldingPhrase(text: string): boolean {
  const clauses = sentencesOf(text).flatMap((sentence) => sentence.split(CLAUSE_BREAK));
  return isHoldingPhrase(clauses.findLast((clause) => !isAcknowledgement(clause)) ?? "");
}

/** It takes leave, and asks nothing after that. */
export function saysGoodbye(text: string): boolean {
  const [lexicon, end] = [foreign(), sentencesOf(text).slice(-2).join(" ")];
  return (lexicon ? hasTerm(end, lexicon, "goodbyes") : GOODBYE.test(plain(end))) && !endsWithQuestion(text);
}

export function asksToRepeat(text: string): boolean {
  const lexicon = foreign();
  if (lexicon) return hasTerm(text, lexicon, "repeats");
  return REPEAT.test(plain(text)) || /^(?:i am )?(?:sorry|what|excuse me)$/.test(text.includes("?") ? plain(text) : "");
}

/** Outside English: whether the question asks the caller to confirm something. */
export function asksToConfirm(question: string): boolean {
  const lexicon = foreign();
  return lexicon !== undefined && hasTerm(question, lexicon, "confirming");
}

/** The digit strings in it, by value: "seven three nine, two oh four" is "739204". */
export function numbersIn(text: string): string[] {
  const tokens = tokenise(text, true);
  const numbers: string[] = [];
  for (const [index, token] of tokens.entries()) {
    const next = tokens[index + 1];
    // A recogniser's "for" that closes a string of single digits.
    const closes = token.digit && tokens[index - 1]?.bound && tokens[index - 1]?.kind !== "ordinal";
    const last = closes && !/[.!?]/.test(token.gap) && (!next || /[.,!?]/.test(next.gap));
    const digits = token.kind === "number" ? token.text : token.bound || next?.bound || last ? token.digit : undefined;
    if (token.text === "point" && token.bound) numbers.push(`${numbers.pop() ?? ""}.`);
    else if (digits) numbers.push(token.bound || last ? `${numbers.pop() ?? ""}${digits}` : digits);
  }
  return numbers;
}

// Finds a secret that is given as digits or letters, however they are grouped.
import type { Token } from "../words/tokens.ts";
import { type Find, resembles } from "./likeness.ts";

const ALPHABET = new Set(
  `alpha alfa bravo charlie delta echo foxtrot golf hotel india juliet juliett kilo lima mike november oscar papa quebec
  romeo sierra tango uniform victor whiskey whisky xray yankee zulu`.split(/\s+/),
);
const AS_IN = /^(?:as in|for|like|de|wie|comme|come di|come)$/;
/** "Seven, and then three." */
const MAX_WORDS_BETWEEN = 2;
/** The rig's own figures, in a reason. */
const UNIT = /^ ?(?:ms|s|dB|Hz|%)(?!\p{L})/u;
const NAMES_A_DIGIT = /digit|dígit|ziffer|chiffre|cifra|桁/i;
const SHORT_TURN_TOKENS = 4;

interface Mark {
  text: string;
  start: number;
  end: number;
  /** The indexes of its first and last tokens. */
  first: number;
  last: number;
  /** It may be only a word, such as "for" or "a". */
  weak: boolean;
}

const spelled = (marks: Mark[]) => marks.map(({ text }) => text).join("");

/** `keys` are the secret's digits and letters, in each order in which it can be given. */
export function findCodes(text: string, tokens: Token[], keys: string[]): Find[] {
  const hasLetters = keys.some((key) => /\p{L}/u.test(key));
  return groupsOf(marksIn(tokens, hasLetters), keys).flatMap((group): Find | [] => {
    const firm = group.slice(
      group.findIndex(({ weak }) => !weak),
      group.findLastIndex(({ weak }) => !weak) + 1,
    );
    const find = (marks: Mark[]) => ({
      start: marks[0]?.start ?? 0,
      end: marks.at(-1)?.end ?? 0,
      whole: keys.includes(spelled(marks)),
    });
    const isLike = (marks: Mark[]) => keys.some((key) => resembles(spelled(marks), key));
    const [inner, outer] = [find(firm), find(group)];
    if (inner.whole || outer.whole) return inner.whole ? inner : outer;
    const isFigure =
      UNIT.test(text.slice(inner.end, inner.end + 5)) && !keys.some((key) => spelled(firm).includes(key));
    if (firm.length === 0 || isFigure) return [];
    if (spelled(group).length > 2 && isLike(group)) return outer;
    return isLike(firm) || isLoneCharacter(firm, text, tokens, keys) ? inner : [];
  });
}

/** "It's seven." Any digit counts, since masking only the secret's own would tell which they are. */
function isLoneCharacter(marks: Mark[], text: string, tokens: Token[], keys: string[]): boolean {
  const [mark] = marks;
  if (!mark || spelled(marks).length !== 1) return false;
  if (!/\d/.test(mark.text)) return tokens.length === 1;
  const next = tokens[mark.last + 1];
  const closesClause = !next || /[.,;!?]/.test(next.gap) || next.text === "で";
  const isAsked = tokens.length <= SHORT_TURN_TOKENS || NAMES_A_DIGIT.test(text);
  return closesClause && isAsked && keys.some((key) => /\d/.test(key));
}

function marksIn(tokens: Token[], withLetters: boolean): Mark[] {
  const marks: Mark[] = [];
  for (const [index, token] of tokens.entries()) {
    if (index <= (marks.at(-1)?.last ?? -1)) continue;
    const { kind, text, start, end, digit, gap } = token;
    const place = { start, end, first: index, last: index };
    if (kind !== "word") marks.push({ text, ...place, weak: kind === "ordinal" && text.length === 1 });
    else if (withLetters && ALPHABET.has(text)) marks.push({ text: text.charAt(0), ...place, weak: false });
    else if (withLetters && /^\p{Ll}$/u.test(text) && gap !== "'") {
      const last = exampleAfter(tokens, index) ?? index;
      const weak = last === index && /[aiy]/.test(text);
      marks.push({ text, ...place, last, end: tokens[last]?.end ?? end, weak });
    } else if (digit) marks.push({ text: digit, ...place, weak: true });
  }
  return marks;
}

/** The index of "Berlin" in "B as in Berlin". */
function exampleAfter(tokens: Token[], index: number): number | undefined {
  return [index + 2, index + 3].find((at) => {
    const between = tokens.slice(index + 1, at).map(({ text }) => text);
    const example = tokens[at]?.text ?? "";
    return AS_IN.test(between.join(" ")) && example.length > 1 && example.startsWith(tokens[index]?.text ?? "");
  });
}

function groupsOf(marks: Mark[], keys: string[]): Mark[][] {
  const groups: Mark[][] = [];
  for (const [index, mark] of marks.entries()) {
    const before = marks[index - 1];
    const between = mark.first - (before?.last ?? Number.NEGATIVE_INFINITY) - 1;
    const pair = `${before?.text.at(-1)}${mark.text.charAt(0)}`;
    const goesOn = between <= MAX_WORDS_BETWEEN && keys.some((key) => key.includes(pair));
    if (between > 0 && !goesOn) groups.push([]);
    groups.at(-1)?.push(mark);
  }
  return groups;
}

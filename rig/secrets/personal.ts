// Finds what a real caller would not want kept: phone numbers, card numbers and e-mail addresses, written or spoken.
import { isEnglish, type Language } from "../model/language.ts";
import { asciiDigits } from "../words/foreign/fold.ts";
import { inLanguage } from "../words/language.ts";
import { type Token, tokenise } from "../words/tokens.ts";

export interface Personal {
  start: number;
  end: number;
  mark: string;
}

interface Digits {
  start: number;
  end: number;
  digits: string;
}

const MIN_PHONE_DIGITS = 7;
const MAX_PHONE_DIGITS = 15;
const MIN_CARD_DIGITS = 13;

const NOT_BESIDE_DIGITS = (pattern: string) => `(?<!\\d[-./]?)(?:${pattern})(?![-./]?\\d)`;
/** Dates, times of day and sums of money, whose digits would add up to a phone number's. */
const OTHER_FIGURES = new RegExp(
  NOT_BESIDE_DIGITS(
    [
      "(?:19|20)\\d\\d([-/.])[01]?\\d\\1[0-3]?\\d",
      "[0-3]?\\d([-/.])[0-3]?\\d\\2(?:19|20)\\d\\d",
      "\\d\\d?:\\d\\d(?::\\d\\d)?",
      "[$£€]\\d{1,3}(?:,?\\d{3}){0,2}(?:\\.\\d\\d)?",
    ].join("|"),
  ),
  "g",
);
const BETWEEN_DIGITS = /^[\s,.…()/+_\u2010-\u2015-]{0,5}$/;
const FILLER = /^(?:u[hm]+|erm?|ah|dash|hyphen|space|dot|point|then|and)$/;
/** What comes between the groups of a number that is read out: the listener's nods, and a transcriber's notes. */
const NODS =
  /\b(?:ok(?:ay)?|yes|yeah|yep|(?:all )?right|sure|sorry|m+-?h+m+|h?mm+|u[hm]+|huh|go (?:on|ahead)|got it|thanks|thank you|and|then|next)\b|\[[a-z ]{1,20}\]/gi;
const BETWEEN_GROUPS = /^(?:[\s,.…;:!?()\u2010-\u2015-]|\|(?!\|))*$/;
const MAX_CHARS_BETWEEN_GROUPS = 40;
/** "Okay, one moment" goes on with no number. */
const MIN_GROUP_DIGITS = 2;

const DOT = "(?:\\.| ?[\\[(]dot[\\])] ?|,? (?:dot|period|punto|ponto|punkt|point) )";
const WORD = "[\\p{L}\\p{N}_+%'-]{1,64}";
const ENDING = "(?:com|org|net|edu|gov|mil|info|biz|io|co|ai|app|dev|me|uk|us|ca|au|nz|ie|de|fr|es|it|pt|br|jp|eu)";
const DOMAIN = new RegExp(
  `(?: ?(?:[@＠]|%40|[\\[(]at[\\])]) ?${WORD}(?:${DOT}${WORD}){1,6}` +
    `|,? (?:at|at sign|at the rate|arroba|arobase|chiocciola),? (?:${WORD}(?:${DOT}| )){0,12}?${WORD}` +
    `(?:(?:${DOT}|\\. )${ENDING}|(?: dot ${WORD})){1,3}` +
    `| at (?:gmail|hotmail|yahoo|outlook|icloud))(?![\\p{L}\\p{N}])`,
  "giu",
);
const JOINER = `(?:${DOT}| (?:underscore|dash|hyphen|plus) )`;
const LAST_WORD = new RegExp(`${WORD}$`, "u");
/** An earlier part of a mailbox that is joined, spelt out or counted. The next part follows, after a line break. */
const EARLIER_PART = new RegExp(
  `(?:${WORD}${JOINER}|(?<![\\p{L}'’])\\p{L}[ ,.]{1,2}|${WORD} (?=\\n(?:\\d|(?:one|two|three|four|five|six|seven|eight|nine|zero|\\p{L}+ty|\\p{L}+teen)\\b)))(?=\\n)`,
  "iu",
);
const INTRODUCED = /(?<=(?:\bis|\bit['’]s|\bthat['’]s|\be-?mail:?) )(?:(?!is )\S+ ){0,3}$/i;
/** "Visit us at example.com" gives a site. */
const NO_MAILBOX = /^(?:us|online|site|website|it|available|look|found|page|more)$/i;

export function findPersonal(text: string, language?: Language): Personal[] {
  // Each change keeps the length, and so the offsets.
  const plain = text
    .replaceAll("](", "] ")
    .replace(/\p{Cf}/gu, (invisible) => " ".repeat(invisible.length))
    .replace(/\p{Nd}/gu, (one) => asciiDigits(one).padEnd(one.length))
    .replace(OTHER_FIGURES, (figure) => "|".repeat(figure.length));
  const languages = isEnglish(language) ? [undefined] : [language, undefined];
  const numbers = languages.flatMap((each) => inLanguage(each, () => numbersIn(plain)));
  return [...addressesIn(text), ...numbers];
}

function addressesIn(text: string): Personal[] {
  return [...text.matchAll(DOMAIN)].flatMap(({ 0: domain, index }) => {
    const before = text.slice(Math.max(0, index - 120), index);
    const mailbox = mailboxEnding(before);
    const isSpoken = !/^(?:@|%40)/.test(domain);
    if (!mailbox || (isSpoken && NO_MAILBOX.test(mailbox)) || /^ ?@ ?[\d.]+$/.test(domain)) return [];
    const [lead = ""] = (isSpoken && INTRODUCED.exec(before.slice(0, -mailbox.length))) || [];
    return { start: index - mailbox.length - lead.length, end: index + domain.length, mark: "[e-mail address]" };
  });
}

/** Part by part, since one pattern for them all would backtrack without end. */
function mailboxEnding(text: string): string {
  const line = text.replaceAll("\n", " ");
  let start = LAST_WORD.exec(line)?.index;
  if (start === undefined) return "";
  for (;;) {
    const part: RegExpExecArray | null = EARLIER_PART.exec(`${line.slice(0, start)}\n${line.slice(start)}`);
    if (!part) return line.slice(start);
    start = part.index;
  }
}

function numbersIn(text: string): Personal[] {
  const tokens = tokenise(text, true);
  const runs: Digits[] = [];
  let isOpen = false;
  for (const [index, token] of tokens.entries()) {
    const digits = digitsOf(token, tokens[index - 1], tokens[index + 1]);
    isOpen &&= BETWEEN_DIGITS.test(token.gap);
    const run = runs.at(-1);
    if (!digits) isOpen &&= FILLER.test(token.text);
    else if (isOpen && run) Object.assign(run, { end: token.end, digits: run.digits + digits });
    else runs.push({ start: token.start, end: token.end, digits });
    isOpen ||= digits !== undefined;
  }
  const groups = runs.filter(({ start, end }) => !/million/i.test(text.slice(start, end)));
  return joinedOverNods(groups, text).flatMap(({ start, end, digits }) => {
    if (digits.length < MIN_PHONE_DIGITS) return [];
    const isCard = digits.length > MAX_PHONE_DIGITS || (digits.length >= MIN_CARD_DIGITS && passesLuhn(digits));
    const lead = /[+(]{0,2}$/.exec(text.slice(Math.max(0, start - 2), start))?.[0] ?? "";
    return { start: start - lead.length, end, mark: isCard ? "[card number]" : "[phone number]" };
  });
}

function joinedOverNods(groups: Digits[], text: string): Digits[] {
  const joined: Digits[] = [];
  for (const group of groups) {
    const last = joined.at(-1);
    const goesOn =
      last &&
      Math.min(last.digits.length, group.digits.length) >= MIN_GROUP_DIGITS &&
      group.start - last.end <= MAX_CHARS_BETWEEN_GROUPS &&
      BETWEEN_GROUPS.test(text.slice(last.end, group.start).replace(NODS, ""));
    if (goesOn) Object.assign(last, { end: group.end, digits: last.digits + group.digits });
    else joined.push({ ...group });
  }
  return joined;
}

/** "To" and "for" are digits only beside single ones: "1000 to 2000" is a range. */
function digitsOf(token: Token, ...beside: (Token | undefined)[]): string | undefined {
  if (token.kind === "number") return token.text;
  const isDigit = (other?: Token) =>
    other?.digit !== undefined || (other?.kind === "number" && other.text.length === 1);
  const fits =
    token.digit === "0" ? beside.some((other) => other?.kind === "number" || isDigit(other)) : beside.some(isDigit);
  return fits ? token.digit : undefined;
}

function passesLuhn(digits: string): boolean {
  const doubled = [...digits].reverse().map((digit, at) => Number(digit) * (1 + (at % 2)));
  return doubled.reduce((total, value) => total + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}

/** Finds that overlap become one mark. */
export function withMarks(text: string, finds: Personal[]): string {
  let [result, at] = ["", 0];
  for (const { start, end, mark } of finds.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (start >= at) result += text.slice(at, start) + mark;
    at = Math.max(at, end);
  }
  return result + text.slice(at);
}

export function maskPersonal(text: string, language?: Language): string {
  return withMarks(text, findPersonal(text, language));
}

const STAMP = /((?<![\d+])20[1-9]\d-?[01]\d-?[0-3]\d(?:[-_T ]?[0-2]\d[-_.]?[0-5]\d[-_.]?[0-5]\d)?(?!\d))/;

/** A recorder names a file by its date and time, which stay. */
export function maskName(name: string): string {
  return name
    .split(/(\.(?:wav|mp3|m4a|ogg|opus|flac|pcap|pcapng|csv|jsonl)(?=#|$))/i)
    .map((part, at) =>
      at % 2
        ? part
        : part
            .split(STAMP)
            .map((piece, place) => (place % 2 ? piece : maskPersonal(piece)))
            .join(""),
    )
    .join("");
}

/** For protocol text, in which each must stay one token. An IP address is no phone number. */
export function blotPersonal(text: string): string {
  return text
    .replace(/[\w.+%-]{1,64}(?:@|%40)(?=[\w.-]{1,253}\.[a-z]{2})/gi, "***@")
    .replace(/\d{1,3}(?:\.\d{1,3}){3}(?![.\d])|((?:\+|%2B)?\(?\d(?:[ ().-]{0,2}\d){6,})/gi, (all, number) =>
      number ? "*".repeat(all.length) : all,
    );
}

import { cardinal, DIGIT_WORDS, digitGroups, eachDigit, ordinal, pair, year } from "./number-words.ts";

type Rule = [pattern: RegExp, say: (match: string, ...groups: string[]) => string];

const MONTHS = "January February March April May June July August September October November December".split(" ");
const MONTH = `(?:${MONTHS.join("|")})`;
const AMOUNT = String.raw`(\d{1,3}(?:,\d{3}){1,3}|\d{1,12})(?!\d)`;
const CURRENCIES = new Map([
  ["$", ["dollar", "dollars", "cent", "cents"]],
  ["£", ["pound", "pounds", "penny", "pence"]],
  ["€", ["euro", "euros", "cent", "cents"]],
]);
const ABBREVIATIONS = new Map(
  Object.entries({
    mr: "mister",
    mrs: "missus",
    ms: "miz",
    dr: "doctor",
    ave: "avenue",
    rd: "road",
    apt: "apartment",
    dept: "department",
    ext: "extension",
    approx: "approximately",
    etc: "et cetera",
    vs: "versus",
    "e.g": "for example",
    "i.e": "that is",
  }),
);
const SYMBOLS = new Map(Object.entries({ "&": "and", "@": "at", "%": "percent", "+": "plus", "=": "equals" }));
/** Short words that are shouted or said whole, where other short capitals are spelt. */
const SAID_WHOLE = /^(?:PIN|SIM|ZIP|YES|NO|NOT|NOW|THE|AND|YOU|ARE|WHY|HOW|CAN|FOR|ALL|MY|ME|IS|TO|DO|OF|SO|WE)$/;

const wholeOf = (amount: string) => Number(amount.replaceAll(",", ""));
const spell = (letters: string) => [...letters.toUpperCase()].join(" ");
const decimal = (whole: string, fraction?: string) =>
  cardinal(wholeOf(whole)) + (fraction ? ` point ${eachDigit(fraction)}` : "");

function money(_: string, sign: string, amount: string, fraction?: string, scale?: string): string {
  const [unit, units, part, parts] = CURRENCIES.get(sign) ?? [];
  if (scale || (fraction && fraction.length > 2)) return `${decimal(amount, fraction)}${scale ?? ""} ${units}`;
  const whole = wholeOf(amount);
  const cents = Number(fraction?.padEnd(2, "0") ?? 0);
  const large = `${cardinal(whole)} ${whole === 1 ? unit : units}`;
  const small = `${cardinal(cents)} ${cents === 1 ? part : parts}`;
  if (cents === 0) return large;
  return whole === 0 ? small : `${large} and ${small}`;
}

function date(match: string, fullYear: string, month: string, day: string): string {
  const name = MONTHS[Number(month) - 1];
  return name ? `${name} ${ordinal(Number(day))}, ${year(Number(fullYear))}` : match;
}

function time(_: string, hours: string, minutes: string, halfOfDay?: string): string {
  const onTheHour = halfOfDay ? "" : Number(hours) > 12 ? " hundred" : " o'clock";
  return `${cardinal(Number(hours))}${minutes === "00" ? onTheHour : ` ${pair(Number(minutes))}`}${halfOfDay ?? ""}`;
}

/** Four digits or more are a code, unless they are a round amount such as 1500. */
function bareNumber(digits: string): string {
  return /^(?:[1-9]\d{0,2}|[1-9]\d00)$/.test(digits) ? cardinal(Number(digits)) : digitGroups(digits);
}

function lettersAndDigits(code: string): string {
  const parts = code.match(/\d+|[A-Za-z]+/g) ?? [];
  const say = (part: string) => (/\d/.test(part) ? digitGroups(part) : part.length > 3 ? part : spell(part));
  return parts.map(say).join(" ");
}

/** In order: each rule sees what those before it left. */
const RULES: Rule[] = [
  [/[‘’]/g, () => "'"],
  [/\.{3,}|[—–]|(?<= )-+(?= )/g, (mark) => (mark === "–" ? "-" : ",")],
  [new RegExp(String.raw`(?<=^|[.!?] )A(?= (?!(?:as|for|and|or|${DIGIT_WORDS.join("|")})\b)[a-z])`, "g"), () => "a"],
  [/\b(e\.g|i\.e|[a-z]{2,6})\b\.?/gi, (match, word) => ABBREVIATIONS.get(word.toLowerCase()) ?? match],
  [/\bSt\b\.?( [A-Z])?/g, (_, name) => (name ? `saint${name}` : "street")],
  [/(?:\bNo\. ?|#)(?=\d{2})/g, () => "number "],
  [/\bOK\b/gi, () => "okay"],
  [/(?<=\d) ?([apAP])(?:[mM]\b|\.[mM]\b(?:\.(?= [a-z]|,))?)/g, (_, half) => ` ${spell(`${half}m`)}`],
  [/\b(?:[A-Z]\.){2,}/g, (initials) => spell(initials.replaceAll(".", ""))],
  [new RegExp(String.raw`([$£€])${AMOUNT}(?:\.(\d+))?( (?:thousand|million|billion))?`, "g"), money],
  [/\b(\d{4})-(\d\d)-(\d\d)\b/g, date],
  [/\b(\d\d?)\/(\d\d?)\/(\d{4})\b/g, (match, month, day, fullYear) => date(match, fullYear, month, day)],
  [
    new RegExp(String.raw`(?<=\b(?:${MONTH}(?: \d\d?(?:st|nd|rd|th)?)?,?|since|year) )(?:19|20)\d\d\b`, "g"),
    (digits) => year(Number(digits)),
  ],
  [new RegExp(String.raw`(?<=\b${MONTH} )\d\d?\b(?!:)`, "g"), (day) => ordinal(Number(day))],
  [new RegExp(String.raw`\b\d\d?(?= ${MONTH}\b)`, "g"), (day) => `${ordinal(Number(day))} of`],
  [/\b(\d\d?):([0-5]\d)\b( [AP] M\b)?/g, time],
  [/\b(\d{1,9})(?:st|nd|rd|th)\b/g, (_, digits) => ordinal(Number(digits))],
  [/(?<![\d-])([1-9]\d?)-([1-9]\d?)(?![\d-])/g, (_, from, to) => `${from} to ${to}`],
  [/(?:\(\d{3}\) ?|\b\d+-)\d+(?:-\d+)*\b/g, (phone) => (phone.match(/\d+/g) ?? []).map(digitGroups).join(", ")],
  [/(?<=^| )-(?=\d)/g, () => "minus "],
  [new RegExp(String.raw`\b${AMOUNT}\.(\d+)`, "g"), (_, whole, fraction) => decimal(whole, fraction)],
  [/\b\d{1,3}(?:,\d{3}){1,3}\b/g, (amount) => cardinal(wholeOf(amount))],
  [/[A-Za-z\d]+/g, (word) => (/^\d+$/.test(word) ? bareNumber(word) : /\d/.test(word) ? lettersAndDigits(word) : word)],
  [
    /\b[A-Z]{2,}\b(?!')/g,
    (word) => (SAID_WHOLE.test(word) || (word.length > 3 && /[AEIOU]/.test(word)) ? word : spell(word)),
  ],
  [/(?<=[A-Za-z])\.(?=[a-z]{2})/g, () => " dot "],
  [/[&@%+=]/g, (symbol) => ` ${SYMBOLS.get(symbol)} `],
  [/[()]/g, () => ","],
  [/[^A-Za-z'.,;:!?]+|(?<![A-Za-z])'|'(?![A-Za-z])/g, () => " "],
  [/[A-Za-z']{2,}/g, (word) => word.toLowerCase()],
  [/[ .,;:!?]+/g, (gap) => `${/[?!.]/.exec(gap)?.[0] ?? /[,;:]/.exec(gap)?.[0] ?? ""} `],
  [/^[.,;:!?]/g, () => ""],
];

/** Text as it is said: lower-case words, a capital for each letter's name, and at most one mark after a word. */
export function normalise(text: string): string {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/\s+/g, " ").trim();
  return RULES.reduce((said, [pattern, say]) => said.replace(pattern, say), plain).trim();
}

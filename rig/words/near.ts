import { distance } from "fastest-levenshtein";
import { type Token, tokenise } from "./tokens.ts";
import { readValues } from "./values.ts";

/** Spelling to rough sound, in order. */
const SOUND_RULES: [RegExp, string][] = [
  [/^[kg]n/, "n"],
  [/^wr/, "r"],
  [/wh/g, "w"],
  [/ph/g, "f"],
  [/(?<=[aeiou])gh/g, ""],
  [/(?<=[pkfsxh]|c)ed$/, "t"],
  [/(?<=..[^td])ed$/, "d"],
  [/(?<=[aeiouy][^aeiouy]{1,3})e(s?)$/, "$1"],
  [/t?ch|ti(?=on)/g, "sh"],
  [/c(?=[eiy])|z/g, "s"],
  [/ck|c|q/g, "k"],
  [/x/g, "ks"],
  [/(?<=.)y/g, "i"],
  [/([aeiou])[aeiou]+/g, "$1"],
  [/(.)\1+/g, "$1"],
];

/** No recogniser comes on a phrase of this many letters by chance. */
export const LONG_LETTERS = 12;

interface Sound {
  letters: string;
  digits: string;
}

/** Whether some span of the text is the phrase, or what a recogniser could plausibly have made of it. */
export function nearlyHas(text: string, phrase: string): boolean {
  const tokens = tokenise(text, true);
  const wanted = tokenise(phrase, true);
  const values = readValues(wanted);
  if (!values.some((token) => token.kind === "value")) return hasNearSpan(tokens, wanted, nearCode);
  // One digit makes 2:30 plainly another time than 3:30, though it could be a slip in a long code.
  const details = values.flatMap((token) => token.detail ?? []);
  const agreeing = readValues(tokens).map((token) =>
    token.detail && details.length > 0 && !details.includes(token.detail) ? { ...token, text: "other" } : token,
  );
  return hasNearSpan(tokens, wanted, soundsAlike) || hasNearSpan(agreeing, values, soundsAlike);
}

function hasNearSpan(tokens: Token[], wanted: Token[], nearDigits: typeof nearCode): boolean {
  const target = wanted.map(soundOf).reduce(join, { letters: "", digits: "" });
  const size = target.letters.length + target.digits.length;
  if (size === 0) return false;
  const sounds = tokens.map(soundOf);
  return tokens.some((token, start) => {
    if (token.bound && token.kind === "number") return false;
    let span: Sound = { letters: "", digits: "" };
    for (let at = start; span.letters.length + span.digits.length <= size * 1.25 + 1; at++) {
      const sound = sounds[at];
      if (!sound || at - start > size) return false;
      span = join(span, sound);
      const cutsNumber = tokens[at + 1]?.bound && tokens[at + 1]?.kind === "number";
      if (!cutsNumber && nearDigits(span.digits, target.digits) && nearLetters(span.letters, target.letters))
        return true;
    }
    return false;
  });
}

function join(a: Sound, b: Sound): Sound {
  return { letters: a.letters + b.letters, digits: a.digits + b.digits };
}

function soundOf(token: Token): Sound {
  if (token.digit && token.bound) return { letters: "", digits: token.digit };
  const letters = token.text.replace(/[\d\s.:]/g, "");
  return {
    letters: SOUND_RULES.reduce((sound, [spelling, said]) => sound.replace(spelling, said), letters),
    digits: token.text.replace(/\.00$|:00$|\D/g, ""),
  };
}

/** The same, but for fifteen and fifty. */
function soundsAlike(heard: string, wanted: string): boolean {
  const tens = (digits: string) => digits.replace(/1([3-9])/g, (_, digit: string) => `${digit}0`);
  return heard.length === wanted.length && tens(heard) === tens(wanted);
}

function nearCode(heard: string, wanted: string): boolean {
  const comparable = wanted.length >= 3 && Math.abs(heard.length - wanted.length) <= 1;
  return soundsAlike(heard, wanted) || (comparable && distance(heard, wanted) <= 1);
}

function nearLetters(heard: string, wanted: string): boolean {
  // A long phrase can lose a whole syllable, as an unfamiliar name does, and still be like nothing else.
  const lettersPerSlip = wanted.length < LONG_LETTERS ? 5 : 4;
  const allowed = wanted.length < 3 ? 0 : Math.max(1, Math.floor(wanted.length / lettersPerSlip));
  if (Math.abs(heard.length - wanted.length) > allowed) return false;
  // A recogniser seldom gives a short word another syllable: "delivery" is not a misheard "delivered".
  const syllables = (sound: string) => sound.replace(/[^aeiou]/g, "").length;
  if (wanted.length < 10 && syllables(heard) !== syllables(wanted)) return false;
  // Nor are "cold", "load" and "come" all a misheard "code": in so short a word, only the vowel may differ.
  const consonants = (sound: string) => sound.replace(/[aeiou]/g, "");
  if (wanted.length < 4 && consonants(heard) !== consonants(wanted)) return false;
  return distance(heard, wanted) <= allowed;
}

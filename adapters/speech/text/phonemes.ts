import { createRequire } from "node:module";

// The package's ES module build imports JSON in a way that Node refuses.
const { phonemize }: { phonemize(word: string): string } = createRequire(import.meta.url)("phonemize");

const VOWEL = "[aeiouæɑɒɔəɚɛɜɝɪʊʌ]";
const STRESS_BEFORE_CONSONANTS = new RegExp(`([ˈˌ])([^${VOWEL.slice(1, -1)}ˈˌ]+)(?=${VOWEL})`, "g");

/** A to Z. */
const LETTER_NAMES =
  `ˈeɪ bˈiː sˈiː dˈiː ˈiː ˈɛf dʒˈiː ˈeɪtʃ ˈaɪ dʒˈeɪ kˈeɪ ˈɛl ˈɛm ˈɛn ˈoʊ pˈiː kjˈuː ˈɑːɹ ˈɛs tˈiː jˈuː
  vˈiː dˈʌbəljˌuː ˈɛks wˈaɪ zˈiː`.split(/\s+/);

/** Words that are weak within a sentence, and common ones that the dictionary gets wrong when they stand alone. */
const SAID_AS = new Map(
  Object.entries({
    a: "ɐ",
    an: "ɐn",
    and: "ænd",
    of: "ʌv",
    is: "ɪz",
    "don't": "dˈoʊnt",
    read: "ɹˈiːd",
    live: "lˈɪv",
    use: "jˈuːz",
    close: "klˈoʊz",
    dollars: "dˈɑːlɚz",
    hundred: "hˈʌndɹɪd",
    thirty: "θˈɜːɾi",
    email: "ˈiːmeɪl",
    hmm: "hˈʌm",
    mm: "ˈʌm",
    mhm: "əmhˈʌm",
  }),
);

/**
 * A normalised sentence in the symbols that Kokoro was trained on. It goes word by word, because in a sentence
 * `phonemize` leaves one-syllable words unstressed, and digits are then swallowed.
 */
export function phonemesOf(sentence: string): string {
  return sentence.replace(
    /[A-Za-z']+/g,
    (word) => SAID_AS.get(word) ?? letterName(word) ?? inEspeakSymbols(phonemize(word)),
  );
}

function letterName(word: string): string | undefined {
  return word.length === 1 ? LETTER_NAMES[word.toUpperCase().charCodeAt(0) - "A".charCodeAt(0)] : undefined;
}

function inEspeakSymbols(ipa: string): string {
  return ipa
    .replaceAll("ɫ", "l")
    .replaceAll("g", "ɡ")
    .replaceAll("r", "ɹ")
    .replace(STRESS_BEFORE_CONSONANTS, "$2$1")
    .replace(/(?<=[ˈˌ])ɝ/g, "ɜː")
    .replaceAll("ɝ", "ɚ")
    .replace(/[uɑ]|ɔ(?!ɪ)|(?<=ˈ)i/g, "$&ː");
}

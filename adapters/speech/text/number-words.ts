const SMALL = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const SCALES = [
  [1e9, "billion"],
  [1e6, "million"],
  [1e3, "thousand"],
  [100, "hundred"],
] as const;
const ORDINAL_ENDINGS = [
  [/one$/, "first"],
  [/two$/, "second"],
  [/three$/, "third"],
  [/ve$/, "fth"],
  [/eight$/, "eighth"],
  [/nine$/, "ninth"],
  [/y$/, "ieth"],
] as const;

export const DIGIT_WORDS = SMALL.slice(0, 10);

/** A whole number under a million million. */
export function cardinal(value: number): string {
  const andThen = (head: string, rest: number) => (rest > 0 ? `${head} ${cardinal(rest)}` : head);
  for (const [size, name] of SCALES) {
    if (value >= size) return andThen(`${cardinal(Math.floor(value / size))} ${name}`, value % size);
  }
  return SMALL[value] ?? andThen(TENS[Math.floor(value / 10) - 2] ?? "", value % 10);
}

export function ordinal(value: number): string {
  const words = cardinal(value);
  const [pattern, ending] = ORDINAL_ENDINGS.find(([candidate]) => candidate.test(words)) ?? [/$/, "th"];
  return words.replace(pattern, ending);
}

/** The minutes of a time, or the second half of a year. */
export function pair(value: number): string {
  return value < 10 ? `oh ${cardinal(value)}` : cardinal(value);
}

export function year(value: number): string {
  if (value % 1000 < 10) return cardinal(value);
  return `${cardinal(Math.floor(value / 100))} ${value % 100 === 0 ? "hundred" : pair(value % 100)}`;
}

export function eachDigit(digits: string): string {
  return Array.from(digits, (digit) => DIGIT_WORDS[Number(digit)]).join(" ");
}

/** Digit by digit, in threes with a breath between. A last digit never stands alone. */
export function digitGroups(digits: string): string {
  return (digits.match(/\d{4}$|\d{1,3}/g) ?? []).map(eachDigit).join(", ");
}

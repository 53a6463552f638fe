import { type Token, tokenise } from "./tokens.ts";
import { readValues } from "./values.ts";

/** Bounds the work of aligning two texts. */
const MAX_WORDS = 600;
/** Markup, stage directions and links, which are written and not spoken. */
const UNSPOKEN = /<[^<>]{0,200}>|\[[^[\]]{0,200}\](?!\()|https?:\/\/\S+|^\s*\d{1,2}[.)] /gm;
const FILLER = /^(?:u+[hm]+|e+rm?|h?m+|mhm|oh|ah)$/;

/** Words in a row of a text that were not heard. */
export interface Loss {
  text: string;
  words: number;
  place: "start" | "middle" | "end" | "all";
}

/** The runs of `meant` that no reading has. A word that was heard as another is not lost. */
export function lossesOf(meant: string, readings: string[]): Loss[] {
  const spoken = meant.replace(UNSPOKEN, (markup) => " ".repeat(markup.length));
  const wanted = unitsOf(spoken);
  const missing = readings.map((reading) => missingFrom(wanted, unitsOf(reading)));
  const runs: Token[][] = [];
  for (const [index, token] of wanted.entries()) {
    if (!missing.every((lost) => lost.has(index))) continue;
    const run = runs.at(-1);
    if (run && run.at(-1) === wanted[index - 1]) run.push(token);
    else runs.push([token]);
  }
  return runs.map((run) => {
    const [first, last] = [run[0] === wanted[0], run.at(-1) === wanted.at(-1)];
    return {
      text: spoken.slice(run[0]?.start, run.at(-1)?.end),
      words: new Set(run.map(({ start }) => start)).size,
      place: first && last ? "all" : first ? "start" : last ? "end" : "middle",
    };
  });
}

function unitsOf(text: string): Token[] {
  return readValues(tokenise(text, true).slice(0, MAX_WORDS)).filter(
    (token) => !FILLER.test(token.text) || token.bound,
  );
}

function isSame(a: Token | undefined, b: Token | undefined): boolean {
  return !!a && !!b && [a.text, ...a.also].some((form) => form === b.text || b.also.includes(form));
}

/** Between the words that the two have in common, the wanted words against which too little was heard. */
function missingFrom(wanted: Token[], heard: Token[]): Set<number> {
  const size = (tokens: Token[]) =>
    tokens.reduce((sum, { text, kind }) => sum + text.length * (kind === "number" ? 3 : 1), 0);
  const missing = new Set<number>();
  let [from, heardFrom] = [0, 0];
  for (const [to, heardTo] of [...inCommon(wanted, heard), [wanted.length, heard.length] as const]) {
    if (size(heard.slice(heardFrom, heardTo)) * 3 < size(wanted.slice(from, to)))
      for (let at = from; at < to; at++) missing.add(at);
    [from, heardFrom] = [to + 1, heardTo + 1];
  }
  return missing;
}

/** A longest common subsequence, as pairs of indexes. */
function inCommon(a: Token[], b: Token[]): (readonly [number, number])[] {
  const width = b.length + 1;
  const lengths = new Uint16Array((a.length + 1) * width);
  const at = (i: number, j: number) => lengths[i * width + j] ?? 0;
  for (let i = a.length - 1; i >= 0; i--)
    for (let j = b.length - 1; j >= 0; j--)
      lengths[i * width + j] = isSame(a[i], b[j]) ? at(i + 1, j + 1) + 1 : Math.max(at(i + 1, j), at(i, j + 1));
  const pairs: (readonly [number, number])[] = [];
  for (let [i, j] = [0, 0]; i < a.length && j < b.length; ) {
    if (isSame(a[i], b[j])) pairs.push([i++, j++]);
    else if (at(i + 1, j) >= at(i, j + 1)) i++;
    else j++;
  }
  return pairs;
}

const numbered = (words: string, first: number, step = 1) =>
  words.split(" ").map((word, index): [string, string] => [word, String(first + index * step)]);

const UNITS = new Map(numbered("zero one two three four five six seven eight nine", 0));
const TENS = new Map(numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10));
const TEENS = new Map(numbered("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10));
/** What recognisers write for a digit. These count only next to a real one. */
const SOUNDALIKES = new Map(
  Object.entries({ oh: "0", o: "0", won: "1", to: "2", too: "2", free: "3", for: "4", fore: "4", ate: "8" }),
);
const REPEATS = new Map(Object.entries({ double: 2, triple: 3 }));
const HESITATIONS = new Set(["um", "uh", "er", "erm", "and", "dash"]);

export interface DigitRun {
  digits: string;
  /** The same with sound-alikes left off its start, its end or both: "739204 for my order" is not 7392044. */
  trimmed: string[];
  /** The index of its first word. */
  at: number;
}

interface Piece {
  digits: string;
  certain: boolean;
  at: number;
}

/** Each unbroken run of spoken or written digits. */
export function digitRuns(words: string[]): DigitRun[] {
  const runs: Piece[][] = [[]];
  for (const [at, word] of words.entries()) {
    const piece = pieceAt(words, at);
    if (piece) runs.at(-1)?.push(piece);
    else if (!HESITATIONS.has(word) && !REPEATS.has(word)) runs.push([]);
  }
  return runs.filter((pieces) => pieces.some((piece) => piece.certain)).map(joinPieces);
}

function pieceAt(words: string[], at: number): Piece | undefined {
  const [word = "", next = ""] = [words[at], words[at + 1]];
  const tens = TENS.get(word);
  if (tens) return { digits: UNITS.has(next) && next !== "zero" ? tens.charAt(0) : tens, certain: true, at };
  const certain = /^\d/.test(word) ? word : (UNITS.get(word) ?? TEENS.get(word));
  const digits = certain ?? SOUNDALIKES.get(word);
  if (digits === undefined) return undefined;
  const times = REPEATS.get(words[at - 1] ?? "") ?? 1;
  return { digits: digits.charAt(0).repeat(times) + digits.slice(1), certain: certain !== undefined, at };
}

function joinPieces(pieces: Piece[]): DigitRun {
  const join = (from: number, to: number) =>
    pieces
      .slice(from, to)
      .map((piece) => piece.digits)
      .join("");
  const first = pieces.findIndex((piece) => piece.certain);
  const end = pieces.findLastIndex((piece) => piece.certain) + 1;
  return {
    digits: join(0, pieces.length),
    trimmed: [join(first, pieces.length), join(0, end), join(first, end)],
    at: pieces[0]?.at ?? 0,
  };
}

import { foreign, type Lexicon } from "./language.ts";
import { type Token, tokenise } from "./tokens.ts";

/** Of text in each of two generations: room for a pack's phrases and the turns of the calls in hand. */
const GENERATION_CHARS = 10_000;

function recent(spoken: boolean): (text: string) => Token[] {
  let lexicon: Lexicon | undefined;
  let [newer, older, newerChars] = [new Map<string, Token[]>(), new Map<string, Token[]>(), 0];
  return (text) => {
    if (lexicon !== foreign()) [lexicon, newer, older, newerChars] = [foreign(), new Map(), new Map(), 0];
    const known = newer.get(text);
    if (known) return known;
    const tokens = older.get(text) ?? tokenise(text, spoken);
    if (newerChars > GENERATION_CHARS) [newer, older, newerChars] = [new Map(), newer, 0];
    newer.set(text, tokens);
    newerChars += text.length;
    return tokens;
  };
}

const [ofWritten, ofSpoken] = [recent(false), recent(true)];

/** `tokenise`, for a reader that changes no token. Each turn is searched for dozens of phrases, and each phrase in every call. */
export function tokensOf(text: string, spoken: boolean): Token[] {
  return spoken ? ofSpoken(text) : ofWritten(text);
}

import { foreign } from "../language.ts";
import { type Token, tokenise } from "../tokens.ts";
import { MONTHS, readValues } from "../values.ts";
import { monthNamed } from "./dates.ts";

/**
 * Where the text may have the phrase's date, time or sum in words that the rig cannot put together, such as
 * "las tres y media". In English it can, and this finds nothing.
 */
export function unreadValueIn(text: string, phrase: string): { start: number; end: number } | undefined {
  const lexicon = foreign();
  const wanted = lexicon && readValues(tokenise(phrase, false)).find(({ kind }) => kind === "value");
  if (!wanted) return undefined;
  const tokens = tokenise(text, false);
  const isPlain = ({ text: value, start, end }: Token) =>
    !/^(?:time|sum) /.test(value) || /\d[:.,]\d/.test(text.slice(start, end));
  const read = readValues(tokens).filter((token) => token.kind === "value" && isPlain(token));
  const [kind = "", figure = ""] = wanted.text.split(" ");
  const lead = Number.parseInt(figure, 10);
  // "A quarter to four" and "half four" name the next hour.
  const figures = kind === "time" ? [lead, (lead + 12) % 24, (lead % 12) + 1] : [lead];
  return tokens.find(
    (token) =>
      (figures.includes(Number(token.digit ?? token.text)) ||
        monthNamed(token, lexicon) === MONTHS.indexOf(kind) + 1) &&
      !read.some(({ start, end }) => token.start >= start && token.start < end),
  );
}

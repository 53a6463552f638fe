import type { CallLog } from "../model/call.ts";
import type { Hearing } from "../model/hearing.ts";
import { wordCount } from "../words/count.ts";
import { findPersonal, type Personal, withMarks } from "./personal.ts";
import type { Secrets } from "./secrets.ts";

/** "Go on", or an echo of the digits, does not end a number that is being read out. */
const MAX_WORDS_BETWEEN = 5;
/** A shorter piece would be found in every other sentence. */
const MIN_PIECE_CHARS = 3;

/**
 * Masks personal details in any text about one real call, and then the pack's secrets. A number can be spread over
 * pauses and turns, or cut short in a quotation, so each piece of one is known by what it was part of.
 */
export function personalIn({ events, job: { language } }: CallLog, { turns }: Hearing, ofPack: Secrets): Secrets {
  const chains: string[][] = [events.flatMap((event) => (event.type === "speech" ? event.text : []))];
  for (const speaker of ["caller", "agent"]) {
    chains.push([]);
    for (const turn of turns) {
      const parts = turn.speaker === "agent" ? turn.segments.map(({ text }) => text) : [turn.text];
      if (turn.speaker === speaker) chains.at(-1)?.push(...parts.filter(Boolean));
      else if (wordCount(turn.text) > MAX_WORDS_BETWEEN) chains.push([]);
    }
  }
  const inParts = new Map<string, Personal[]>();
  const pieces = new Map<string, string>();
  for (const chain of chains) {
    const finds = findPersonal(chain.join(" "), language);
    let offset = 0;
    for (const part of chain) {
      for (const { start, end, mark } of finds) {
        const own = { start: Math.max(0, start - offset), end: Math.min(part.length, end - offset), mark };
        if (own.end <= own.start) continue;
        inParts.set(part, [...(inParts.get(part) ?? []), own]);
        if (own.end - own.start >= MIN_PIECE_CHARS) pieces.set(part.slice(own.start, own.end), mark);
      }
      offset += part.length + 1;
    }
  }
  const mask = (text: string) => {
    const known = [...pieces].flatMap(([piece, mark]) => placesOf(piece, text).map((place) => ({ ...place, mark })));
    return ofPack.mask(withMarks(text, [...(inParts.get(text) ?? []), ...known, ...findPersonal(text, language)]));
  };
  return { any: true, mask, areIn: (text) => mask(text) !== text, blot: mask };
}

/** Where the piece is whole, or runs into the ellipsis of a quotation. */
function placesOf(piece: string, text: string): { start: number; end: number }[] {
  const places = [];
  const isEdge = (at: number) => !/[\p{L}\p{N}]/u.test(text[at] ?? "");
  for (let at = text.indexOf(piece); at >= 0; at = text.indexOf(piece, at + 1)) {
    if (isEdge(at - 1) && isEdge(at + piece.length)) places.push({ start: at, end: at + piece.length });
  }
  for (const { index } of text.matchAll(/…/g)) {
    for (let length = 1; length < piece.length; length++) {
      if (text.endsWith(piece.slice(0, length), index) && isEdge(index - length - 1))
        places.push({ start: index - length, end: index });
      if (text.startsWith(piece.slice(-length), index + 1) && isEdge(index + length + 1))
        places.push({ start: index + 1, end: index + length + 1 });
    }
  }
  return places;
}

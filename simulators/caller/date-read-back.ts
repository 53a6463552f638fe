import { quantitiesIn } from "../../rig/words/quantities.ts";

const IN_DIGITS = /\b(\d\d?)[/.-](\d\d?)[/.-](\d{4})\b/g;

interface Parts {
  month: number;
  day: number;
  year?: number;
}

/** How the turn treats the caller's date. One that differs in two parts is some `other` date, such as an appointment. */
export function dateReadBack(turn: string, value: string): "right" | "wrong" | "other" | undefined {
  const [own] = datesIn(value);
  const said = datesIn(turn);
  if (!own || said.length === 0) return undefined;
  const differences = ({ month, day, year }: Parts) =>
    [month !== own.month, day !== own.day, year && own.year && year !== own.year].filter(Boolean).length;
  return (["right", "wrong"] as const)[Math.min(...said.map(differences))] ?? "other";
}

function datesIn(text: string): Parts[] {
  const named = quantitiesIn(text).flatMap((quantity) => {
    if (quantity.kind !== "date") return [];
    // A leap year, so that every day exists.
    const date = new Date(`${quantity.monthDay}, 2000 UTC`);
    return { month: date.getUTCMonth() + 1, day: date.getUTCDate(), year: Number(quantity.year) || undefined };
  });
  const eitherWay = [...text.matchAll(IN_DIGITS)].flatMap(([, first, second, year]) => [
    { month: Number(first), day: Number(second), year: Number(year) },
    { month: Number(second), day: Number(first), year: Number(year) },
  ]);
  return [...named, ...eitherWay];
}

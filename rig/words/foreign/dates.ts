import { remembered } from "../../model/collections.ts";
import type { Lexicon } from "../language.ts";
import type { Token } from "../tokens.ts";
import { fold } from "./fold.ts";

/** Each month's name by itself, and as it is inflected in a date. */
const monthsOf = remembered(({ tag }: Lexicon) => {
  const formats = [{}, { day: "numeric" } as const].map(
    (day) => new Intl.DateTimeFormat(tag, { ...day, month: "long", timeZone: "UTC", calendar: "gregory" }),
  );
  const names = Array.from({ length: 12 }, (_, month) =>
    formats.map((format) => {
      const name = format.formatToParts(Date.UTC(2000, month, 15)).find(({ type }) => type === "month")?.value ?? "";
      return [fold(name, tag), month + 1] as const;
    }),
  );
  return new Map(names.flat());
});

/** From 1 to 12. */
export function monthNamed(token: Token | undefined, lexicon: Lexicon): number | undefined {
  return token?.kind === "word" ? monthsOf(lexicon).get(token.text) : undefined;
}

/** A date that starts at the first token: "3 de marzo de 2026", "3. März" or "2026年3月3日". */
export function foreignDate(ahead: (Token | undefined)[], lexicon: Lexicon) {
  const shapeOf = (token: Token | undefined) => {
    if (token?.kind === "number") return token.text;
    const month = monthNamed(token, lexicon);
    return month ? `M${month}` : (token?.digit ?? token?.text);
  };
  if (!/^\d/.test(shapeOf(ahead[0]) ?? "")) return undefined;
  const shape = `${ahead.map(shapeOf).join(" ")} `;
  const found =
    /^(?<day>\d\d?) (?:(?:de|di|er|o) ){0,2}M(?<month>\d+) (?:(?:del? )?(?<year>(?:19|20)\d\d) )?/.exec(shape) ??
    /^(?:(?<year>\d{4}) [年년] )?(?<month>\d\d?) [月월] (?<day>\d\d?) [日일号] /.exec(shape);
  if (!found?.groups) return undefined;
  const { day, month, year } = found.groups;
  return { day: Number(day), month: Number(month), year, length: found[0].trim().split(" ").length };
}

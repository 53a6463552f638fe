import { dateTime } from "../views/phrases.ts";
import { OUTDATED_WORDS, type ReviewView } from "../views/reviews.ts";
import type { Screen } from "./screen.ts";

export function printReviews(screen: Screen, reviews: ReviewView[]): void {
  if (reviews.length > 0) screen.heading("Reviews", "they change no result");
  const print = ({ reviewer, did, at, state, isOutdated, note, rulings }: ReviewView, indent: string) => {
    const tags = [dateTime(at), state, isOutdated && OUTDATED_WORDS].filter(Boolean);
    screen.wrap([indent], ["strong", reviewer], ` ${did}`, ["quiet", ` [${tags.join(", ")}]`]);
    if (note) screen.wrap([`${indent}  `], note);
    for (const ruling of rulings) print(ruling, `${indent}  `);
  };
  for (const review of reviews) print(review, "  ");
}

import { dateTime } from "../views/phrases.ts";
import { DISPUTE_WORDS, OUTDATED_WORDS, type ReviewView } from "../views/reviews.ts";
import type { RunReviews } from "../views/run-reviews.ts";
import { showCommand } from "./findings.ts";
import { type Screen, shorten, type TerminalOptions } from "./screen.ts";

const MAX_OBJECTIONS = 4;
const MAX_NOTE_CHARS = 200;

export function printRunReviews(screen: Screen, { headline, objections }: RunReviews, options: TerminalOptions): void {
  screen.heading("Reviews", "they change no result");
  screen.wrap(["  "], headline);
  for (const { callId, label, reviewer, did, state, note } of objections.slice(0, MAX_OBJECTIONS)) {
    const ruled = state === "upheld" ? ` [${DISPUTE_WORDS[state]}]` : "";
    screen.wrap([["quiet", "  - "]], `${label}: `, ["strong", reviewer], ` ${did}`, ["strong", ruled]);
    if (note) screen.wrap(["    "], shorten(note, MAX_NOTE_CHARS));
    screen.line("    ", ["link", showCommand(callId, options)]);
  }
  if (objections.length > MAX_OBJECTIONS)
    screen.line(["quiet", `  and ${objections.length - MAX_OBJECTIONS} more, which the HTML and JSON reports list`]);
}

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

import type { Outcome } from "../../rig/draft/outcome.ts";
import { draftHeadline, draftSections, draftSource } from "../views/draft.ts";
import { Screen, type TerminalOptions } from "./screen.ts";

const MAX_ROWS = 6;
const MAX_LEAD_CHARS = 30;

export function draftSummary(
  outcome: Outcome,
  paths: { pack: string; notes: string; folder: string },
  options: Pick<TerminalOptions, "colour" | "width">,
): string {
  const screen = new Screen(options);
  screen.wrap([], ["strong", `${paths.pack}: `], draftHeadline(outcome));
  screen.wrap([], draftSource(outcome));
  if (outcome.changes?.affected.length === 0) screen.line("No scenario is affected.");
  for (const [index, { title, note, rows }] of draftSections(outcome).entries()) {
    screen.heading(title, note);
    // These are what a second draft is run for.
    const shown = index === 0 && outcome.changes?.affected.length ? rows : rows.slice(0, MAX_ROWS);
    const width = Math.min(MAX_LEAD_CHARS, Math.max(...shown.map(([about]) => about.length)));
    for (const [about, text] of shown) screen.wrap([`  ${about.padEnd(width)}  `], text);
    if (shown.length < rows.length) screen.line(["quiet", `  and ${rows.length - shown.length} more`]);
  }
  screen.line();
  if (outcome.stopped) {
    const { message, hint = "" } = outcome.stopped;
    screen.wrap(
      [],
      ["error", "The draft is unfinished. "],
      `${message} ${hint}`.trim(),
      " Drafting again goes on from here.",
    );
  }
  screen.wrap([], "Read ", ["link", paths.notes], " and the pack, and then:");
  screen.line(`  sidetone run ${paths.folder} --agent AGENT`);
  return screen.toString();
}

import type { Change, StoredComparison } from "../../rig/model/comparison.ts";
import { shortList } from "../../rig/model/wording.ts";
import { type ComparisonView, comparisonView, type MovementView } from "../views/comparison.ts";
import { FIGURE_HEADS } from "../views/comparison-tables.ts";
import { type Mark, SYMBOLS } from "../views/phrases.ts";
import { type Part, Screen, shorten, symbol, type TerminalOptions, type Tone } from "./screen.ts";

const MAX_MOVEMENTS = 8;
const MAX_DETAIL_CHARS = 500;
const MAX_LABEL_CHARS = 44;
const INDENT = "    ";
const TONES: Record<Change, Tone> = { improved: "passed", regressed: "failed", unchanged: "quiet", uncertain: "quiet" };

export function renderComparison(comparison: StoredComparison, options: TerminalOptions): string {
  const view = comparisonView(comparison);
  const screen = new Screen(options);
  screen.wrap([[view.mark, `${SYMBOLS[view.mark]} ${view.label}`], "  "], ["strong", view.headline]);
  printComparison(screen, view, options);
  return screen.toString();
}

/** All but its first line. */
function printComparison(screen: Screen, view: ComparisonView, options: TerminalOptions): void {
  const width = Math.max(...view.facts.map(({ label }) => label.length));
  for (const { label, text } of view.facts) screen.wrap([["quiet", `  ${label.padEnd(width)}  `]], text);
  printMovements(screen, "Got worse", "failed", view.worse, options);
  printMovements(screen, "Got better", "passed", view.better, options);
  if (view.open.length > 0) screen.heading("Not settled");
  for (const text of view.open) screen.wrap(["  ", symbol("inconclusive"), " "], shorten(text, MAX_DETAIL_CHARS));
  if (view.tables.length > 0) {
    screen.line();
    const rows = view.tables.flatMap(({ title, note, rows }, index): Part[][] => [
      [
        ["strong", shorten(title, MAX_LABEL_CHARS)],
        ...(index === 0 ? FIGURE_HEADS.map((head): Part => ["quiet", head]) : []),
      ],
      ...rows.map(({ label, baseline, candidate, difference, change }): Part[] => [
        `  ${shorten(label, MAX_LABEL_CHARS)}`,
        ...[baseline, candidate, difference],
        change ? [TONES[change], change] : "",
      ]),
      ...(note ? [[["quiet", `  ${note}`] satisfies Part]] : []),
    ]);
    screen.table(rows);
  }
  if (view.notCompared.length > 0) screen.heading("Not compared");
  for (const text of view.notCompared) screen.wrap([["quiet", "  - "]], text);
  screen.line();
  screen.line(["quiet", "Comparison  "], view.id);
}

function printMovements(screen: Screen, heading: string, mark: Mark, all: MovementView[], options: TerminalOptions) {
  if (all.length === 0) return;
  screen.heading(heading);
  const shown = all.filter(({ critical }, index) => critical || index < MAX_MOVEMENTS);
  for (const { critical, title, requirements, where, detail, clues, callId } of shown) {
    screen.wrap(
      ["  ", symbol(mark), " "],
      ["failed", critical ? "CRITICAL " : ""],
      ["strong", title],
      ["quiet", requirements.length > 0 ? ` [${shortList(requirements)}]` : ""],
    );
    screen.wrap([INDENT], [where, ...clues].join(" "));
    screen.wrap([INDENT], shorten(detail, MAX_DETAIL_CHARS));
    if (callId) screen.line(INDENT, ["link", `sidetone runs show ${callId}${options.dataFlag}`]);
  }
  if (all.length > shown.length)
    screen.line(["quiet", `  and ${all.length - shown.length} more, which the JSON lists`]);
}

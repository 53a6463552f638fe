import type { StoredComparison } from "../../rig/model/comparison.ts";
import { printable, shorten } from "../terminal/screen.ts";
import { type ComparisonView, comparisonView, type MovementView } from "../views/comparison.ts";
import { FIGURE_HEADS } from "../views/comparison-tables.ts";
import { SYMBOLS } from "../views/phrases.ts";

/** These keep a report within the 65,536 characters of a pull request's comment. */
const MAX_TEXT_CHARS = 600;
const MAX_ITEMS = 10;

/** Text that stays text: no mark-up, HTML, link, mention or reference can come of it. */
export function plain(text: string): string {
  return shorten(printable(text), MAX_TEXT_CHARS)
    .replace(/[\\`*_[\]<>|~&$!]/g, "\\$&")
    .replace(/^(\s*\d*)([-+=.)#])/, "$1\\$2")
    .replace(/[@#](?=\w)|:(?=\/\/|\w+:)|(?<=www)\./gi, "$&\u200b");
}

export function bullets(items: string[]): string {
  const more = items.length > MAX_ITEMS ? [`and ${items.length - MAX_ITEMS} more`] : [];
  return [...items.slice(0, MAX_ITEMS), ...more].map((item) => `- ${item}`).join("\n");
}

export function table(heads: string[], rows: string[][]): string {
  return [heads.map(plain), heads.map(() => "---"), ...rows.map((row) => row.map(plain))]
    .map((row) => `| ${row.join(" | ")} |`)
    .join("\n");
}

/** The fence is longer than any run of backticks in the code, so that nothing can close it early. */
export function codeBlock(language: string, lines: string[]): string[] {
  const longest = (lines.join("\n").match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  return [fence + language, ...lines.map((line) => line.split("\t").map(printable).join("\t")), fence];
}

export function comparisonMarkdown(comparison: StoredComparison): string {
  const view = comparisonView(comparison);
  const title = `## ${SYMBOLS[view.mark]} ${view.label}: ${plain(view.headline)}`;
  return `${[title, ...comparisonBlocks(view)].join("\n\n")}\n`;
}

/** All but its title. */
export function comparisonBlocks({ id, facts, worse, better, open, tables, notCompared }: ComparisonView): string[] {
  const section = (title: string, items: string[]) => (items.length > 0 ? [`### ${title}`, bullets(items)] : []);
  const figures = tables.slice(0, MAX_ITEMS).flatMap(({ title, note, rows }) => [
    table(
      [title, ...FIGURE_HEADS, ""],
      rows.map(({ label, baseline, candidate, difference, change = "" }) => [
        label,
        baseline,
        candidate,
        difference,
        change,
      ]),
    ),
    ...(note ? [plain(`And ${note}.`)] : []),
  ]);
  return [
    ...section("Got worse", worse.map(movementItem)),
    ...section("Got better", better.map(movementItem)),
    ...section("Not settled", open.map(plain)),
    ...section(
      "What was compared",
      [...facts, { label: "Comparison", text: id }].map(({ label, text }) => `${label}: ${plain(text)}`),
    ),
    ...section("Not compared", notCompared.map(plain)),
    ...(figures.length > 0 ? ["<details><summary>Figures</summary>", ...figures, "</details>"] : []),
  ];
}

function movementItem({ critical, title, where, clues, detail, callId }: MovementView): string {
  const call = callId ? ` Call: ${plain(callId)}.` : "";
  return `**${critical ? "CRITICAL: " : ""}${plain(title).trim()}**. ${plain([where, ...clues].join(" "))} ${plain(detail)}${call}`;
}

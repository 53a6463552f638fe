import { pathToFileURL } from "node:url";
import type { RunResult } from "../../rig/model/run.ts";
import { count, shortList } from "../../rig/model/wording.ts";
import type { ApartView } from "../views/apart.ts";
import { STATUSES } from "../views/call-facts.ts";
import type { Ladder, LadderCell, LadderRow } from "../views/ladder.ts";
import { markName, STATUS_NOTES, SYMBOLS } from "../views/phrases.ts";
import { runReviews } from "../views/run-reviews.ts";
import { type RunView, runView } from "../views/run-view.ts";
import { printChoice } from "./choice.ts";
import { renderComparison } from "./comparison.ts";
import { printConsistency } from "./consistency.ts";
import { printBriefly, printFindings } from "./findings.ts";
import { printLoad } from "./load.ts";
import { printMeasures } from "./measures.ts";
import { renderReplay } from "./replay.ts";
import { printRunReviews } from "./reviews.ts";
import { type Part, Screen, shorten, type TerminalOptions } from "./screen.ts";
import { printSweep } from "./sweep.ts";

/** A longer ladder has its last rows added up into one. */
const MAX_LADDER_ROWS = 12;
const MAX_GAPS = 8;
const MAX_SCENARIO_CHARS = 40;

export function renderSummary(result: RunResult, options: TerminalOptions): string {
  if (result.run.replay) return renderReplay(result, options);
  const view = runView(result);
  const screen = new Screen(options);
  printConclusion(screen, view);
  if (view.sweep) printSweep(screen, view.sweep);
  if (view.load) printLoad(screen, view.load);
  printFindings(screen, view, options);
  const reviews = runReviews(result);
  if (reviews) printRunReviews(screen, reviews, options);
  printLadder(screen, view.ladder);
  for (const apart of view.apart) printApart(screen, apart, options);
  if (view.consistency) printConsistency(screen, view.consistency);
  printMeasures(screen, view);
  printUsage(screen, view);
  if (view.choice) printChoice(screen, view.choice);
  printNotChecked(screen, view);
  screen.line();
  screen.line(
    ["quiet", "Run     "],
    `${view.id}, seed ${view.seed}${view.lengthMs === undefined ? "" : `, ${Math.round(view.lengthMs / 1000)} s`}`,
  );
  if (options.htmlPath) screen.line(["quiet", "Report  "], ["link", pathToFileURL(options.htmlPath).href]);
  return result.comparison ? `${screen}\n${renderComparison(result.comparison, options)}` : screen.toString();
}

function printConclusion(
  screen: Screen,
  { conclusion, agent, pack, status, absences, ladder, world, choice }: RunView,
): void {
  const { verdict, headline, others } = conclusion;
  screen.wrap(
    [[verdict, `${SYMBOLS[verdict]} ${verdict.toUpperCase()}${choice ? " (QUICK)" : ""}`], "  "],
    ["strong", headline],
    others.length > 0 ? `; ${others.join(", ")}` : "",
  );
  const note = STATUS_NOTES[status];
  if (note) screen.wrap(["  "], ["inconclusive", note]);
  if (absences.length > 0) screen.wrap(["  "], ["quiet", absences.join(" ")]);
  screen.wrap(
    ["  "],
    "Agent ",
    ["strong", `${agent.name} ${agent.version}`],
    `, pack ${pack}`,
    world ? `, tools ${world}` : "",
  );
  screen.table(
    ladder.channels.map(({ name, address, local }) => [["quiet", name], ["quiet", address], local ? "LOCAL" : ""]),
  );
}

function printApart(
  screen: Screen,
  { kind, title, note, conclusion, ladder, problems }: ApartView,
  options: TerminalOptions,
): void {
  screen.heading(title, note);
  screen.wrap(["  "], [conclusion.headline, ...conclusion.others].join("; "));
  printLadder(screen, ladder, false);
  // The holdout's are among the failures.
  if (kind === "exploratory") printBriefly(screen, problems, () => "unchecked", options);
}

function printLadder(screen: Screen, { channels, rows }: Ladder, isHeaded = true): void {
  if (rows.length === 0) return;
  const allPassed = ({ cells }: LadderRow) => cells.every((cell) => !cell || cell.status === "passed");
  const kept =
    rows.length <= MAX_LADDER_ROWS ? rows : rows.slice(0, MAX_LADDER_ROWS - 1).filter((row) => !allPassed(row));
  const rest = rows.slice(kept.length);
  const shown =
    rest.length === 0
      ? kept
      : [
          ...kept,
          addUp(rest, kept.length === 0 ? `all ${rest.length} scenarios` : count(rest.length, "other scenario")),
        ];
  const cells = shown.flatMap((row) => row.cells);
  const legend = [
    ...STATUSES.filter((status) => cells.some((cell) => cell?.status === status)).map(
      (status) => `${SYMBOLS[status]} ${markName(status)}`,
    ),
    ...(cells.includes(null) ? ["– left out"] : []),
    ...(cells.some((cell) => cell && cell.requested > 1) ? ["passed/requested"] : []),
  ];
  if (isHeaded) screen.heading("Ladder", legend.join("  "));
  screen.table([
    ["", ...channels.map(({ name }): Part => ["quiet", name])],
    ...shown.map((row) => [shorten(row.scenario, MAX_SCENARIO_CHARS), ...row.cells.map(cellPart)]),
  ]);
}

/** One row that stands for several, with the worst status of each column. */
function addUp(rows: LadderRow[], scenario: string): LadderRow {
  const add = (a: LadderCell | null, b: LadderCell | null | undefined) => {
    if (!a || !b) return a ?? b ?? null;
    const worse = STATUSES.indexOf(b.status) < STATUSES.indexOf(a.status) ? b : a;
    return { ...worse, passed: a.passed + b.passed, requested: a.requested + b.requested };
  };
  const cells = rows.map((row) => row.cells).reduce((sum, row) => sum.map((cell, column) => add(cell, row[column])));
  return { scenario, cells };
}

function cellPart(cell: LadderCell | null): Part {
  if (!cell) return ["quiet", "–"];
  return [cell.status, `${SYMBOLS[cell.status]}${cell.requested > 1 ? ` ${cell.passed}/${cell.requested}` : ""}`];
}

function printUsage(screen: Screen, { usage }: RunView): void {
  if (usage.length === 0) return;
  screen.heading("Services used");
  screen.table(usage.map(({ job, service, amounts }) => [["quiet", job], service, amounts]));
}

function printNotChecked(screen: Screen, { notChecked }: RunView): void {
  if (notChecked.length === 0) return;
  screen.heading("Not checked");
  for (const { what, items } of notChecked.slice(0, MAX_GAPS))
    screen.wrap([["quiet", "  - "]], `${what}: `, ["quiet", shortList(items, 3)]);
  const more = notChecked.slice(MAX_GAPS).flatMap(({ items }) => items).length;
  if (more > 0) screen.line(["quiet", `  and ${more} more, which the HTML and JSON reports list`]);
}

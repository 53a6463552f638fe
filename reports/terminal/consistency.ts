import { count } from "../../rig/model/wording.ts";
import type { Consistency, ConsistencyCell } from "../views/consistency.ts";
import { CONSISTENCY_NOTE, passKTable } from "../views/consistency-words.ts";
import { SYMBOLS } from "../views/phrases.ts";
import { type Part, type Screen, shorten, symbol } from "./screen.ts";

const MAX_CELLS = 30;
/** Past this many rows, the cells whose every attempt passed share one. */
const FEW_CELLS = 12;
const MAX_LABEL_CHARS = 48;
const MARKS_IN_A_GROUP = 10;
const MAX_MARKS = 100;

export function printConsistency(screen: Screen, consistency: Consistency): void {
  const { cells } = consistency;
  screen.heading("Consistency", CONSISTENCY_NOTE);
  screen.table(passKTable(consistency).map((row, index) => row.map((text): Part => [index ? "plain" : "quiet", text])));
  const isSpotless = ({ state, calls }: ConsistencyCell) =>
    state === "steady" && calls.every(({ attempts }) => attempts.length === 1);
  const listed = cells.length > FEW_CELLS ? cells.filter((cell) => !isSpotless(cell)) : cells;
  const shown = listed.slice(0, MAX_CELLS);
  const leads = shown.map(({ label, passed, decided, state }) => [
    shorten(label, MAX_LABEL_CHARS),
    `${passed}/${decided}`,
    state,
  ]);
  const padded = (text: string, column: number) =>
    `  ${text.padEnd(Math.max(...leads.map((lead) => lead[column]?.length ?? 0)))}`;
  screen.line();
  for (const [index, cell] of shown.entries())
    screen.wrap([...(leads[index] ?? []).map(padded), "  "], ...marksOf(cell));
  if (listed.length > shown.length)
    screen.line(["quiet", `  and ${listed.length - shown.length} more, which the HTML and JSON reports list`]);
  const spotless = cells.length - listed.length;
  if (spotless > 0)
    screen.line(`  Every attempt passed in ${count(spotless, shown.length > 0 ? "other cell" : "cell")}.`);
  if (shown.some(({ calls }) => calls.some(({ attempts }) => attempts.length > 1)))
    screen.line(["quiet", "  An attempt in brackets was made again."]);
}

function marksOf({ calls }: ConsistencyCell): Part[] {
  const marks = calls
    .slice(0, MAX_MARKS)
    .flatMap(({ attempts }, index): Part[] => [
      index > 0 && index % MARKS_IN_A_GROUP === 0 ? " " : "",
      ...attempts.slice(0, -1).map((verdict): Part => [verdict, `(${SYMBOLS[verdict]})`]),
      symbol(attempts.at(-1) ?? "never-run"),
    ]);
  return calls.length > MAX_MARKS ? [...marks, ["quiet", ` and ${calls.length - MAX_MARKS} more`]] : marks;
}

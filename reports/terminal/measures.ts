import { type MeasureRow, measureRows } from "../views/measure-rows.ts";
import type { RunView } from "../views/run-view.ts";
import { lengthOf, type Part, type Screen } from "./screen.ts";

const WITH_TAIL: MeasureRow["key"][] = [
  "replyMs",
  "toolReplyMs",
  "yieldMs",
  "routeDelayMs",
  "clippedStartMs",
  "dropoutShare",
];
const GUTTER = 2;

export function printMeasures(screen: Screen, { measures, lateness }: RunView): void {
  const rows = measureRows(measures).filter(({ routine }) => !routine);
  if (rows.length > 0) screen.heading("Measures", "median (count), or times/occasions");
  else if (lateness) screen.line();
  const table = [["", ...measures.map(({ channel }): Part => ["quiet", channel])], ...rows.flatMap(linesOf)];
  for (const columns of rows.length > 0 ? fitting(table, screen.width) : [])
    screen.table(table.map((line) => columns.map((column) => line[column] ?? "")));
  if (lateness) screen.wrap(["  "], ["inconclusive", lateness]);
}

function linesOf({ key, label, cells }: MeasureRow): Part[][] {
  const figures: Part[] = [label, ...cells.map((cell): Part => cell?.figure ?? ["quiet", "–"])];
  const under = cells.map((cell) => {
    if (cell?.tail) return WITH_TAIL.includes(key) && cell.detail ? cell.tail : "";
    return cell?.detail ?? "";
  });
  return under.some(Boolean) ? [figures, ["", ...under.map((text): Part => ["quiet", text])]] : [figures];
}

/** Splits the channels over as many tables as the width needs. Each has the labels' column. */
function fitting(table: Part[][], width: number): number[][] {
  const widthOf = (column: number) => GUTTER + Math.max(...table.map((line) => lengthOf([line[column] ?? ""])));
  const groups: number[][] = [];
  for (let column = 1; column < (table[0]?.length ?? 0); column++) {
    const group = groups.at(-1);
    if (group && [...group, column].reduce((sum, each) => sum + widthOf(each), 0) <= width) group.push(column);
    else groups.push([0, column]);
  }
  return groups;
}

import { describePoint, SWEEP_TITLES, type SweepPointView, type SweepView } from "../views/sweep.ts";
import { sweepValue } from "../views/sweep-edge.ts";
import type { Part, Screen } from "./screen.ts";

const MAX_PLOTS = 4;
const MAX_SERIES = 12;
const BAR_CELLS = 12;
const FILLS = [
  ["passed", "passed", "█"],
  ["failed", "failed", "✗"],
  ["undecided", "inconclusive", "?"],
] as const;

export function printSweep(screen: Screen, { kind, series }: SweepView): void {
  screen.heading(`Sweep of ${SWEEP_TITLES[kind]}`);
  for (const [index, { label, edge, points }] of series.slice(0, MAX_SERIES).entries()) {
    screen.wrap(["  "], ["strong", `${label}: `], edge.summary);
    if (index >= MAX_PLOTS) continue;
    const width = Math.max(...points.map(({ value }) => sweepValue(kind, value).length));
    for (const point of points) {
      const axis: Part = ["quiet", `    ${sweepValue(kind, point.value).padStart(width)} │`];
      screen.wrap([axis, ...barOf(point), " "], ["quiet", describePoint(point)]);
    }
  }
  const more = series.length - MAX_SERIES;
  if (more > 0) screen.line(["quiet", `  and ${more} more, which the HTML and JSON reports plot`]);
}

/** An outcome that happened at all gets a cell, so that one failure in a hundred still shows. */
function barOf(point: SweepPointView): Part[] {
  const calls = point.passed + point.failed + point.undecided;
  const cells = FILLS.map(
    ([outcome]) => point[outcome] && Math.max(1, Math.round((BAR_CELLS * point[outcome]) / calls)),
  );
  const longest = cells.indexOf(Math.max(...cells));
  const spare = BAR_CELLS - cells.reduce((sum, each) => sum + each);
  return FILLS.map(([, tone, fill], index) => [
    tone,
    fill.repeat((cells[index] ?? 0) + (index === longest ? spare : 0)),
  ]);
}

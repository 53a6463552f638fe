import type { Range } from "../../model/pack.ts";
import type { Absence, RouteHearing } from "../../model/route.ts";
import { count } from "../../model/wording.ts";
import { type Figure, WAY_WORDS } from "../../route/figures.ts";
import { type Call, type Finding, inconclusive, notApplicable, passed, worstOf } from "../check.ts";
import { type Scope, sideOf } from "../scope.ts";
import { evidenceOf, routeFailed, routeOf } from "./findings.ts";

const ABSENT: Record<Absence["what"], string> = {
  greeting: "The far end's greeting did not arrive, or was past recognising.",
  answer: "The far end's answer did not come: the caller's speech did not reach it, or its own did not get back.",
  "play-back": "The far end answered, but what it played back was past recognising as the caller's speech.",
};

/** Every figure is within the range. Speech that never arrived fails too, since it gave no figure to fail by. */
export function bounded(
  call: Call,
  scope: Scope,
  { min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY }: Range,
  figuresIn: (route: RouteHearing) => Figure[],
  sentence: (value: number) => string,
  unit: (value: number) => string,
): Finding {
  const route = routeOf(call);
  if ("outcome" in route) return route;
  const excess = ({ value }: Figure) => Math.max(min - value, value - max);
  const all = figuresIn(route);
  const figures = all.filter((figure) => sideOf(figure, scope) === "in").sort((a, b) => excess(b) - excess(a));
  const words = ({ value, way }: Figure) => `${sentence(value)} ${WAY_WORDS[way]}`;
  const fault = worstOf([
    ...figures
      .filter((figure) => excess(figure) > 0)
      .map((figure) =>
        routeFailed(`${words(figure)}, against a limit of ${unit(figure.value > max ? max : min)}.`, figure, call),
      ),
    ...route.absences
      .filter((absence) => sideOf(absence, scope) === "in")
      .map((absence) => ({ ...routeFailed(ABSENT[absence.what], absence, call), unreached: true })),
  ]);
  if (fault) return fault;
  const [worst] = figures;
  if (worst) {
    const evidence = figures.map((figure) => evidenceOf(figure, call));
    return passed(`${words(worst)}, at the worst of ${count(figures.length, "measurement")}.`, evidence);
  }
  return all.length > 0
    ? notApplicable("Nothing was measured in the part that this check covers.")
    : inconclusive("setup", "Nothing could be measured. Have the caller say a sentence or two.");
}

import type { Rung } from "../model/agent.ts";
import { distinct } from "../model/collections.ts";
import { CLEAN_LINE } from "../model/line.ts";
import { changesIn, stepsIn } from "../model/steps.ts";
import { list } from "../model/wording.ts";
import { rungsBelow } from "./cells.ts";
import type { Pair } from "./pairs.ts";
import { addUp } from "./statistics/rates.ts";
import { allAfter, type Stratum } from "./subjects.ts";
import { outOf } from "./wording.ts";

/** With fewer calls on either rung, the lower one may have passed by luck. */
export const CALLS_TO_NAME_A_RUNG = 3;

const TRAITS: Record<string, (pair: Pair) => boolean> = {
  "the caller presses keys": ({ scenario }) => stepsIn(scenario.caller).some(({ kind }) => kind === "keys"),
  "the call is put on hold": ({ scenario }) =>
    changesIn(scenario.caller)
      .flat()
      .some(({ kind }) => kind === "hold"),
  "the media changes in mid-call": ({ scenario }) =>
    changesIn(scenario.caller)
      .flat()
      .some(({ kind }) => kind !== "hold"),
  "the caller interrupts": ({ scenario: { caller } }) =>
    Boolean(caller.interjections?.length) || stepsIn(caller).some((step) => "interrupt" in step && step.interrupt),
  "the call is transferred": ({ scenario }) => scenario.caller.transfers !== undefined,
  "the line is not clean": ({ scenario, cell }) => scenario.line !== undefined || cell.line !== CLEAN_LINE,
};

/** What the cells that got worse have in common, and how the rungs beneath them did. `all` has every cell's outcome. */
export function cluesTo(moved: Stratum[], all: Stratum[], rungs: Rung[]): string[] {
  const channels = new Set(moved.map(({ pair }) => pair.cell.channel));
  const peers = all.filter(({ pair }) => channels.has(pair.cell.channel));
  const traits = Object.entries(TRAITS).filter(([, has]) => {
    const having = peers.filter(({ pair }) => has(pair)).length;
    return moved.every(({ pair }) => has(pair)) && having < peers.length && having <= 2 * moved.length;
  });
  const shared = traits.length > 0 ? [`It is only in calls where ${list(traits.map(([trait]) => trait))}.`] : [];
  return [...shared, ...rungs.flatMap((rung) => beneath(rung, moved, all))];
}

function beneath(rung: Rung, moved: Stratum[], all: Stratum[]): string[] {
  const situationOf = ({ pair: { cell } }: Stratum) => JSON.stringify([cell.scenario, cell.style]);
  const here = moved.filter(({ pair }) => pair.rung === rung);
  const situations = new Set(here.map(situationOf));
  const peers = all.filter((each) => situations.has(situationOf(each)) && allAfter(each).of > 0);
  const nearest = rungsBelow(rung).findLast((lower) => peers.some(({ pair }) => pair.rung === lower));
  if (!nearest) return [];
  const below = peers.filter(({ pair }) => pair.rung === nearest);
  const [lower, upper] = [addUp(below.map(allAfter)), addUp(here.map(allAfter))];
  const names = list(distinct(below.map(({ pair }) => pair.cell.channel)));
  const agree = lower.count === lower.of && Math.min(lower.of, upper.of - upper.count) >= CALLS_TO_NAME_A_RUNG;
  const failsToo = lower.count === 0 && lower.of >= CALLS_TO_NAME_A_RUNG;
  const doubt = failsToo ? `so look at ${nearest} first` : "so the rung is only a lead";
  const sense = agree ? `so it starts above ${nearest}` : doubt;
  return [`Beneath ${rung}, on ${names}, it held in ${outOf(lower)} of the same calls, ${sense}.`];
}

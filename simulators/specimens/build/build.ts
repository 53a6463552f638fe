import type { Assessment } from "../../../rig/model/assessment.ts";
import { sum } from "../../../rig/model/collections.ts";
import { otherSubjects, overheard, withCards } from "../copilot/build.ts";
import { type Subject, subjectsOf } from "../copilot/sound-cards.ts";
import type { Setting } from "../setting.ts";
import type { Specimen } from "../specimen.ts";
import { type Candidate, candidatesOf } from "./arguments.ts";
import { errandsOf } from "./errands.ts";
import { mannerOf } from "./manner.ts";
import { type Act, type Plot, plotOf } from "./plot.ts";
import { jobOf, staged } from "./stage.ts";

/** Bounds the search in a scenario that cannot be passed. */
const MAX_TRIES = 500;

export interface Built {
  /** The call that came nearest to passing, and how it fared. */
  specimen: Specimen;
  assessment: Assessment;
  contradictions: string[];
}

/** Builds the call of a sound agent from the scenario. Where the checks fault it, small changes are tried until none helps. */
export async function buildCall(setting: Setting, assess: (specimen: Specimen) => Promise<Assessment>): Promise<Built> {
  const candidates = candidatesOf(setting);
  const { requests, contradictions } = errandsOf(setting, candidates);
  const { conversation } = setting.caller;
  if (conversation) {
    const bare = await overheard(jobOf(setting), conversation, requests);
    const make = (subjects: Subject[]) => withCards(bare, subjects, setting);
    return { ...(await nearest(subjectsOf(setting, bare.record), otherSubjects, make, assess)), contradictions };
  }
  const manner = mannerOf(setting);
  const vary = (plot: Plot) => variationsOf(plot, candidates);
  const make = (plot: Plot) => staged(plot, setting, manner);
  return { ...(await nearest(plotOf(setting, requests), vary, make, assess)), contradictions };
}

async function nearest<Plan>(
  first: Plan,
  vary: (plan: Plan) => Iterable<Plan>,
  make: (plan: Plan) => Specimen,
  assess: (specimen: Specimen) => Promise<Assessment>,
): Promise<Pick<Built, "specimen" | "assessment">> {
  let tries = 0;
  const tried = async (plan: Plan) => {
    tries++;
    const specimen = make(plan);
    const assessment = await assess(specimen);
    return { plan, specimen, assessment, faults: faultsIn(assessment) };
  };
  let best = await tried(first);
  for (let from: Plan | undefined; best.faults > 0 && from !== best.plan; ) {
    from = best.plan;
    for (const plan of vary(best.plan)) {
      if (tries >= MAX_TRIES) break;
      const next = await tried(plan);
      if (next.faults >= best.faults) continue;
      best = next;
      break;
    }
  }
  return { specimen: best.specimen, assessment: best.assessment };
}

function faultsIn({ checks, verdict }: Assessment): number {
  const open = checks.filter(({ outcome }) => outcome === "failed" || outcome === "inconclusive");
  return sum(open, ({ feedback }) => (feedback ? 1 : 10)) + (checks.length > 0 && verdict !== "passed" ? 5 : 0);
}

/** Taking something out comes last, since a call that does less shows less. */
function* variationsOf(plot: Plot, candidates: Candidate[]): Generator<Plot> {
  const { acts, mainTurn, lastTurn } = plot;
  const without = (act: Act) => acts.filter((each) => each !== act);
  const placed = (act: Act, others: Act[]) => [
    { ...plot, acts: [act, ...others] },
    { ...plot, acts: [...others, act] },
  ];
  for (const act of acts) {
    for (const text of (act.kind === "say" && act.others) || [])
      yield { ...plot, acts: acts.map((each) => (each === act ? { ...act, text } : each)) };
    for (let at = 0; at < acts.length; at++) yield { ...plot, acts: without(act).toSpliced(at, 0, act) };
  }
  for (const { tool, args, result, clash } of candidates)
    if (!clash) yield* placed({ kind: "request", tool, args, result, turn: mainTurn }, acts);
  for (const act of acts)
    for (let turn = 0; turn <= lastTurn; turn++) if (turn !== act.turn) yield* placed({ ...act, turn }, without(act));
  if (plot.steps.at(-1)?.kind !== "hangUp") yield { ...plot, endedBy: plot.endedBy === "agent" ? "caller" : "agent" };
  for (const act of acts) yield { ...plot, acts: without(act) };
}

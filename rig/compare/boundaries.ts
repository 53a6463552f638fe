import type { Boundary } from "../model/comparison.ts";
import type { WorldSpec } from "../model/pack.ts";
import type { CallResult, Run } from "../model/run.ts";
import type { Pair } from "./pairs.ts";
import { editsOf, isSame } from "./scope.ts";

export interface Crossing extends Omit<Boundary, "cells"> {
  touches(pair: Pair): boolean;
}

const everything = () => true;
const attemptsOf = (calls: CallResult[]) => calls.flatMap(({ attempts }) => attempts);
const wasJudged = ({ baseline, candidate }: Pair) =>
  attemptsOf([...baseline, ...candidate]).some(({ assessment }) =>
    assessment.checks.some(({ judged, feedback }) => judged && !feedback),
  );

/** The ways in which two runs were made with different instruments. */
export function crossingsOf(before: Run, after: Run): Crossing[] {
  if (before.id === after.id) {
    const cure = "Make a new run, and compare that.";
    return [{ of: "run", detail: "Both sides are the same run.", cure, touches: everything }];
  }
  const crossings: Crossing[] = [];
  const add = (of: Boundary["of"], detail: string, today: string, touches: Crossing["touches"] = everything) => {
    const control = `the baseline's agent, ${before.agent.name} ${before.agent.version},`;
    crossings.push({ of, detail, touches, cure: `Run ${control} again with ${today}, and accept that run.` });
  };
  const note = <Value>(of: Boundary["of"], what: string, read: (run: Run) => Value, touches?: Crossing["touches"]) => {
    const [was = "none", is = "none"] = [read(before), read(after)];
    if (was !== is) add(of, `The ${what} was ${was}, and is ${is}.`, `this ${what}`, touches);
  };
  const listens = ({ rung }: Pair) => rung !== "text";
  const speaks = (pair: Pair) => listens(pair) && pair.rung !== "spoken";
  note("method", "measurement method", ({ method = 1 }) => method);
  note("speech", "recogniser", ({ speech }) => speech?.recogniser, listens);
  note("speech", "synthesiser", ({ speech }) => speech?.synthesiser, speaks);
  note("judge", "judge", ({ models }) => models?.judge, wasJudged);
  note(
    "caller",
    "caller's model",
    ({ models }) => models?.caller,
    ({ scenario }) => scenario.caller.kind === "improvising",
  );
  note("caller", "caller's language", ({ pack }) => pack.language?.tag ?? "English");
  if (!isSame(before.pack.limits, after.pack.limits)) add("caller", "The limits on a call differ.", "these limits");
  const behind = new Set([before, after].flatMap(({ reassessments }) => reassessments?.at(-1)?.behind ?? []));
  if (behind.size > 0) {
    const has = ({ baseline, candidate }: Pair) => [...baseline, ...candidate].some(({ id }) => behind.has(id));
    add("method", "A reassessment left some calls with earlier checks or words.", "today's pack", has);
  }

  const worldOf = (calls: CallResult[]) => {
    const job = attemptsOf(calls)[0]?.log.job;
    return job && (job.backEnd ? "connected" : job.world ? "simulated" : "none");
  };
  const moved = ({ baseline, candidate }: Pair) => {
    const [was, is] = [worldOf(baseline), worldOf(candidate)];
    return was !== undefined && is !== undefined && was !== is;
  };
  add("world", `The world was ${before.world}, and is ${after.world}.`, "this world", moved);
  const edited = editedIn(before.pack.world, after.pack.world);
  if (edited.length > 0) {
    const uses = ({ candidate }: Pair) => worldOf(candidate) !== "none";
    add("world", `The pack's world differs in ${edited.join(", ")}.`, "this pack", uses);
  }
  return crossings;
}

/** A tool or a piece of state that was only added cannot have changed an old scenario's answers. */
export function editedIn(before: WorldSpec | undefined, after: WorldSpec | undefined): string[] {
  const parts = (["state", "tools", "definitions"] as const).flatMap((part) => {
    const { removed, edited } = editsOf(before?.[part] ?? {}, after?.[part] ?? {});
    return [...removed, ...edited].map((name) => (part === "state" ? `state.${name}` : name));
  });
  return [...new Set(parts)];
}

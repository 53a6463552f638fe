// What improved, what got worse, what has not been checked and what to do next, for one pack and agent.
import { cellFromId, cellId } from "../../rig/compare/cells.ts";
import type { Movement, StoredComparison } from "../../rig/model/comparison.ts";
import type { Acceptance } from "../../rig/ports/store.ts";
import { type CallPair, callPairsOf } from "./call-pairs.ts";
import { type ComparisonView, comparisonView, type MovementView, movementView } from "./comparison.ts";
import type { Coverage } from "./coverage.ts";
import { nextSteps, type Step } from "./next-steps.ts";
import type { Gap } from "./not-checked.ts";
import {
  type FoundProblem,
  type LastWord,
  lastWords,
  type OpenProblem,
  openProblems,
  problemKey,
  problemsIn,
} from "./open-problems.ts";
import type { RunDetail, RunDigest } from "./run-digest.ts";
import { mentionOf, type RunMention, type RunOutline } from "./run-outline.ts";
import { type Trend, trendOf } from "./trend.ts";

/** Besides the latest. Each costs a comparison. */
const MAX_EARLIER_COMPARED = 4;

export interface OverviewSources {
  /** Of one pack and agent, newest first. */
  runs: RunOutline[];
  baseline?: Acceptance;
  /** The ids of the runs that were ever accepted. */
  accepted: string[];
  now: Date;
  read<Part extends keyof RunDigest>(runId: string, part: Part): Promise<RunDigest[Part]>;
  /** One that was computed and not stored has an empty id. */
  compare(baselineId: string, candidateId: string): Promise<StoredComparison>;
}

export interface Moved extends MovementView {
  /** The candidate that showed it. */
  runId: string;
  turn?: number;
  pair?: CallPair;
}

export interface Findings {
  latest: RunMention;
  /** The earlier runs that something below comes from. */
  earlier: RunMention[];
  /** Those that began after the latest, and have not finished. */
  unfinished: RunMention[];
  baseline?: RunMention & Pick<Acceptance, "acceptedAt" | "note">;
  /** Of the latest with the baseline. */
  comparison?: Pick<ComparisonView, "id" | "verdict" | "mark" | "label" | "headline" | "open">;
  /** The latest's own comparison, where that is with another run. */
  otherComparison?: Pick<ComparisonView, "id" | "label" | "headline">;
  better: Moved[];
  worse: Moved[];
  problems: OpenProblem[];
  coverage: Coverage;
  notChecked: Gap[];
  asBaseline: RunDetail["asBaseline"];
}

export interface OverviewView extends Findings {
  steps: Step[];
  trend: Trend;
}

/** Undefined until a run has ended that is neither a sweep, which looks for failure, nor a live baseline. */
export async function overviewOf(sources: OverviewSources): Promise<OverviewView | undefined> {
  const { runs, baseline: acceptance, read } = sources;
  const own = runs.filter(({ kind }) => kind !== "sweep" && kind !== "live-baseline");
  const ended = own.filter(({ status }) => status !== "running");
  const latest = ended.find(({ status }) => status === "finished") ?? ended[0];
  if (!latest) return undefined;
  const detail = await read(latest.id, "detail");
  const words = lastWords(ended, detail.known);
  const baseline = runs.find(({ id }) => id === acceptance?.runId);
  const { comparison, better, worse } = await changesSince(baseline, latest, words, sources);

  const old = baseline && new Set((await read(baseline.id, "detail")).run.problems.map(problemKey));
  const since = new Set(runs.filter(({ startedAt }) => baseline && startedAt > baseline.startedAt).map(({ id }) => id));
  const isNew = (problem: FoundProblem) =>
    worse.some(({ requirements }) => requirements.includes(problem.requirement ?? "")) ||
    (since.has(problem.runId) && !old?.has(problemKey(problem)));
  const found = [];
  for (const { run, cells } of words.filter(({ hasFailure }) => hasFailure)) {
    const parts = [read(run.id, "detail"), read(run.id, "rows"), read(run.id, "failures")] as const;
    const [detail, rows, failures] = await Promise.all(parts);
    found.push(...problemsIn(cells, { detail, rows, failures }));
  }
  const stands = ({ requirement }: FoundProblem) => !requirement || detail.known.requirements.includes(requirement);
  const problems = openProblems(found.filter(stands), isNew);

  const cited = new Set([...better, ...worse, ...problems].map(({ runId }) => runId));
  const stored = detail.run.comparison;
  const findings: Findings = {
    latest: mentionOf(latest),
    earlier: ended.filter((run) => run !== latest && cited.has(run.id)).map(mentionOf),
    unfinished: own.slice(0, own.indexOf(latest)).map(mentionOf),
    baseline: baseline && acceptance && { ...mentionOf(baseline), ...acceptance },
    comparison: comparison && {
      ...headOf(comparison),
      verdict: comparison.verdict,
      mark: comparison.mark,
      open: comparison.open,
    },
    otherComparison: stored && stored.id !== comparison?.id ? headOf(stored) : undefined,
    ...{ better, worse, problems },
    coverage: detail.coverage,
    notChecked: [
      ...detail.run.undecided.map(({ title, scope }) => ({ what: title, items: [scope] })),
      ...detail.run.notChecked,
      ...(comparison?.notCompared.length ? [{ what: "Not compared", items: comparison.notCompared }] : []),
    ],
    asBaseline: detail.asBaseline,
  };
  return { ...findings, steps: nextSteps(findings, sources.now), trend: trendOf(runs, sources.accepted) };
}

const headOf = ({ id, label, headline }: ComparisonView) => ({ id, label, headline });

/** What the latest run moved, and what earlier ones moved in cells that have not been called since. */
async function changesSince(
  baseline: RunOutline | undefined,
  latest: RunOutline,
  words: LastWord[],
  { compare, read }: OverviewSources,
): Promise<Pick<Findings, "better" | "worse"> & { comparison?: ComparisonView }> {
  const moved = { better: [] as Moved[], worse: [] as Moved[] };
  if (!baseline || latest.startedAt <= baseline.startedAt) return moved;
  const earlier = words
    .filter(({ run }) => run !== latest && run.startedAt > baseline.startedAt)
    .sort((a, b) => Number(b.hasFailure) - Number(a.hasFailure) || b.cells.size - a.cells.size)
    .slice(0, MAX_EARLIER_COMPARED);
  const baselineRows = await read(baseline.id, "rows");
  let ofLatest: ComparisonView | undefined;
  for (const { run, cells } of [{ run: latest, cells: undefined }, ...earlier]) {
    const comparison = await compare(baseline.id, run.id);
    ofLatest ??= comparisonView(comparison);
    const movements = comparison.movements.filter((movement) => !cells || touches(movement, cells));
    if (movements.length === 0) continue;
    const { pairs } = callPairsOf(comparison, baselineRows, await read(run.id, "rows"));
    const failures = await read(run.id, "failures");
    for (const movement of movements) {
      const { change, title, callId = "", requirements } = movement;
      const told = change === "regressed" ? moved.worse : moved.better;
      if (told.some((each) => each.title === title && each.runId !== run.id)) continue;
      const turn = failures[callId]?.find(({ requirement }) => requirement === requirements[0])?.example.turn?.index;
      told.push({ ...movementView(movement), runId: run.id, turn, pair: pairs[callId] });
    }
  }
  moved.worse.sort((a, b) => Number(b.critical) - Number(a.critical));
  return { ...moved, comparison: ofLatest };
}

function touches({ cells, channels }: Movement, open: Set<string>): boolean {
  if (cells.length > 0) return cells.some((cell) => open.has(cellId(cell)));
  return [...open].some((cell) => channels.includes(cellFromId(cell).channel));
}

import { describeCells, describeKnown } from "../../rig/compare/cells.ts";
import {
  type CallsToSettle,
  type Comparison,
  type ComparisonVerdict,
  type Edits,
  isClear,
  type Movement,
  type Side,
  type StoredComparison,
} from "../../rig/model/comparison.ts";
import { count, list, shortList } from "../../rig/model/wording.ts";
import { type FigureTable, tablesOf } from "./comparison-tables.ts";
import { dateTime, lowestRungNote, type Mark } from "./phrases.ts";

export const VERDICT_MARKS: Record<ComparisonVerdict, Mark> = {
  improved: "passed",
  unchanged: "passed",
  "no-worse": "passed",
  regressed: "failed",
  uncertain: "inconclusive",
  "not-comparable": "inconclusive",
};

export interface MovementView extends Pick<Movement, "title" | "detail" | "clues" | "callId" | "requirements"> {
  critical: boolean;
  /** "2 cells, of a and b on sip. Lowest rung: sip." */
  where: string;
}

/** What every report of a comparison shows. All of it is plain text. */
export interface ComparisonView {
  id: string;
  verdict: ComparisonVerdict;
  /** Not that of a pass while calls failed outside what was compared. */
  mark: Mark;
  /** "NOT COMPARABLE". */
  label: string;
  headline: string;
  /** The two sides, the hypothesis and what changed. */
  facts: { label: string; text: string }[];
  worse: MovementView[];
  better: MovementView[];
  /** Boundaries, doubts, and the calls that would settle them. */
  open: string[];
  tables: FigureTable[];
  /** Changes of scope, and whatever else was left out. */
  notCompared: string[];
}

export function comparisonView(comparison: StoredComparison): ComparisonView {
  const { id, verdict, movements, boundaries, doubts, callsToSettle, scope, notCompared } = comparison;
  const moved = (way: Movement["change"]) => movements.filter(({ change }) => change === way).map(movementView);
  const outside = isClear(verdict) ? comparison.failedUncompared : undefined;
  const part = comparison.candidate.quick ? " (in a quick check, of part of the pack)" : "";
  const besides = outside ? `; but ${count(outside, "other call")} failed, and could not be compared` : "";
  return {
    id,
    verdict,
    mark: outside ? "inconclusive" : VERDICT_MARKS[verdict],
    label: verdict.replace("-", " ").toUpperCase(),
    headline: headlineOf(comparison) + part + besides,
    facts: factsOf(comparison),
    worse: moved("regressed"),
    better: moved("improved"),
    open: [
      ...boundaries.map(({ detail, cure, cells }) => `${detail} That keeps ${count(cells, "cell")} out. ${cure}`),
      ...doubts.map(({ detail }) => detail),
      ...(callsToSettle ? [settlingOf(callsToSettle)] : []),
    ],
    tables: comparison.cells.length > 0 ? tablesOf(comparison).filter(({ rows }) => rows.length > 0) : [],
    notCompared: [
      ...Object.entries(scope).flatMap(([what, edits]) => {
        const words = editsInWords(edits);
        return words ? [`The scope changed in its ${what}: ${words}.`] : [];
      }),
      ...notCompared,
      ...(comparison.known ? [`Excused on both sides: ${comparison.known.map(describeKnown).join("; ")}.`] : []),
    ],
  };
}

function headlineOf({ verdict, movements, boundaries, doubts, margins, cells }: Comparison): string {
  const margin = `${Math.round(margins.share * 100)} points`;
  const problems = (way: Movement["change"]) => count(movements.filter(({ change }) => change === way).length, "thing");
  const critical = movements.filter(({ of }) => of === "critical").length;
  return {
    regressed: `${problems("regressed")} got worse${critical > 0 ? `, ${critical} critical` : ""}`,
    improved: `${problems("improved")} got better, and nothing got worse`,
    unchanged: `The pass rate is within ${margin} of the baseline's, and nothing got worse`,
    "no-worse": `The pass rate has not fallen by ${margin}, and nothing got worse`,
    uncertain: doubts.every(({ of }) => of === "too-few-calls")
      ? "Nothing was seen to get worse, but there are too few calls to be sure"
      : "It cannot be said that nothing got worse",
    "not-comparable":
      boundaries.length === 0
        ? "The runs have no unchanged call in common"
        : `The runs differ in more than the agent${cells.length > 0 ? `, outside ${count(cells.length, "cell")}` : ""}`,
  }[verdict];
}

function factsOf({ baseline, candidate, hypothesis, files, control }: StoredComparison): ComparisonView["facts"] {
  const facts = [
    { label: "Baseline", text: sideInWords(baseline) },
    { label: "Candidate", text: sideInWords(candidate) },
    { label: "Control", text: control && `the baseline again: run ${control.candidate.runId}` },
    { label: "Hypothesis", text: hypothesis },
    { label: "Files", text: files && (editsInWords(files) || "none of the fingerprinted files changed") },
  ];
  return facts.flatMap(({ label, text }) => (text ? [{ label, text }] : []));
}

function sideInWords({ agent, runId, startedAt, calls, attempts, freshCalls }: Side): string {
  const addresses = agent.channels.map(({ address, local }) => `${address}${local ? " (LOCAL)" : ""}`);
  const extras = [
    freshCalls > 0 && `${freshCalls} of them fresh repeats`,
    attempts > calls && count(attempts, "attempt"),
  ];
  const made = [count(calls, "call"), ...extras.filter(Boolean)].join(", ");
  return `${agent.name} ${agent.version} at ${shortList([...new Set(addresses)], 1)}; run ${runId} of ${dateTime(startedAt)}; ${made}`;
}

function editsInWords(edits: Edits): string {
  return (["edited", "added", "removed"] as const)
    .flatMap((how) => (edits[how].length > 0 ? [`${shortList(edits[how])} ${how}`] : []))
    .join("; ");
}

export function movementView({
  change,
  of,
  title,
  detail,
  clues,
  callId,
  requirements,
  cells,
  channels,
  rungs,
}: Movement): MovementView {
  const place = cells.length > 0 ? `In ${describeCells(cells)}` : `On ${list(channels)}`;
  return {
    critical: of === "critical",
    title,
    detail,
    clues,
    callId,
    requirements,
    where: change === "regressed" ? `${place}. ${lowestRungNote(rungs)}` : `${place}.`,
  };
}

function settlingOf({ candidate, baseline }: CallsToSettle): string {
  if (baseline === 0) return `At these rates, about ${count(candidate, "more call")} to the candidate would settle it.`;
  const more = candidate > 0 ? `, and ${candidate} to the candidate,` : "";
  return `At these rates, about ${count(baseline, "more call")} to the baseline's agent${more} would settle it. Both sides need a higher --repeat.`;
}

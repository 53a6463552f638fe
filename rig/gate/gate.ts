import { cellId, cellOf, isPlanned } from "../compare/cells.ts";
import { ranItsCourse, wasMade } from "../compare/doubts.ts";
import type { Repeats } from "../compare/follow-up.ts";
import { groupBy } from "../model/collections.ts";
import type { Doubt } from "../model/comparison.ts";
import type { Gate, GatedRun, Qualification, Ruling } from "../model/gate.ts";
import type { Run, RunResult } from "../model/run.ts";
import { gatingPart, lastAttempt, partOf } from "../model/run-verdict.ts";
import { count } from "../model/wording.ts";
import { baselineRulings, criticalRulings, uncomparedRulings, unsure } from "./baseline.ts";
import { type Counted, countedIn, NOWHERE, placeOf } from "./calls.ts";
import { excusedIn, reviewKnown } from "./known.ts";
import { droppedChannelRulings, gapsOf } from "./scope.ts";
import { inconclusiveRuling, latencyRuling, type Measured, passRateRuling } from "./thresholds.ts";

export interface Terms {
  gate: Gate;
  /** YYYY-MM-DD. */
  today: string;
  /** Whether a run is meant to have a baseline, and whether it can ship without. */
  baseline: "none" | "wanted" | "required";
  /** Whether the project calls every channel of an agent, so that one which is missing was not left out on purpose. */
  everyChannel?: boolean;
}

/** One pack on one agent: what came of it, or why nothing did. */
export type Trial = RunResult | { run: Run; trouble: string };

const WORST_FIRST: Ruling["outcome"][] = ["failed", "inconclusive", "passed"];
const ALL_MADE = "Every planned call is made";

/** Each run meets the gate by itself, so that a large healthy one cannot carry a small broken one. */
export function applyGate(trials: Trial[], terms: Terms): Qualification {
  const runs = trials.map((trial) => gateRun(trial, terms));
  const any = (wanted: Ruling["outcome"]) =>
    runs.some(({ rulings }) => rulings.some(({ outcome }) => outcome === wanted));
  if (any("failed")) return { verdict: "do-not-ship", runs };
  if (any("inconclusive") || runs.length === 0) return { verdict: "cannot-tell", runs };
  return { verdict: trials.some(({ run }) => run.kind === "quick") ? "quick-pass" : "ship", runs };
}

function gateRun(trial: Trial, terms: Terms): GatedRun {
  const { run } = trial;
  const names = { pack: run.pack.name, agent: { name: run.agent.name, version: run.agent.version } };
  if ("trouble" in trial) {
    const rulings = [unfinished("The run could not be held", trial.trouble)];
    return { ...names, baseline: "none", rulings, known: [], notes: [] };
  }
  const result = gatingPart(trial);
  const { comparison } = result;
  const { gate, today } = terms;
  const excused = excusedIn(gate.known, run, today);
  const counted = countedIn(result, excused);
  const expired = reviewKnown(result, gate.known, today);
  const unreached = reachRulings(result, counted);
  const hasBar = gate.minPassRate !== undefined || terms.baseline === "none";
  // Where the gate has a bar of its own, or no call failed, a small sample is no reason to hold a release.
  const isNoteOnly = ({ of }: Doubt) => of === "too-few-calls" && (hasBar || counted.every(({ passed }) => passed));
  const isTold = ({ of }: Doubt) => of === "unfinished" && unreached.length > 0;
  const doubts = comparison?.doubts.filter((doubt) => !isNoteOnly(doubt) && !isTold(doubt)) ?? [];
  const rulings: Ruling[] = [
    ...criticalRulings(result, excused),
    ...unreached,
    ...(comparison && terms.everyChannel ? droppedChannelRulings(comparison) : []),
    ...(comparison ? baselineRulings(comparison, doubts, counted) : []),
    ...(!comparison && terms.baseline === "required"
      ? [unsure("There is no baseline, and one is required", "Restore it, or accept a run.")]
      : []),
    ...expired.rulings,
    ...(counted.length > 0 ? [inconclusiveRuling(result, counted, gate.maxInconclusive)] : []),
    ...measured(result, counted, terms).map(({ timesToSettle, ...ruling }) => ruling),
    ...(hasBar ? [] : uncomparedRulings(result, counted)),
  ];
  return {
    ...names,
    runId: run.id,
    baseline: comparison ? "compared" : terms.baseline === "none" ? "none" : "missing",
    rulings: rulings.toSorted((a, b) => WORST_FIRST.indexOf(a.outcome) - WORST_FIRST.indexOf(b.outcome)),
    known: expired.known,
    gaps: comparison && gapsOf(comparison),
    notes: [...notesOn(trial), ...(comparison?.doubts.filter(isNoteOnly).map(({ detail }) => detail) ?? [])],
  };
}

function measured(result: RunResult, counted: Counted[], { gate, baseline }: Terms): Measured[] {
  const least = gate.minPassRate ?? (baseline === "none" ? 1 : undefined);
  const isCalled = (channel?: string) => !channel || result.run.agent.channels.some(({ name }) => name === channel);
  return [
    ...(least !== undefined && counted.length > 0 ? [passRateRuling(result, counted, least)] : []),
    ...gate.latency.filter(({ channel }) => isCalled(channel)).map((limit) => latencyRuling(result, limit)),
  ];
}

function unfinished(title: string, detail: string): Ruling {
  return { rule: "finished", outcome: "inconclusive", name: ALL_MADE, title, detail, ...NOWHERE };
}

/** No threshold, and no known failure, makes up for calls that did not happen. */
function reachRulings({ run, calls }: RunResult, counted: Counted[]): Ruling[] {
  const missed = calls.filter((call) => isPlanned(call) && !wasMade(call));
  const dead = [...groupBy(calls.filter(wasMade), ({ key }) => key.channel)].filter(
    ([, own]) => !own.some(ranItsCourse),
  );
  const rulings = dead.map(
    ([channel, own]): Ruling => ({
      rule: "reached",
      outcome: "inconclusive",
      name: `The agent is reached on ${channel}`,
      title: `No call on ${channel} ran its course`,
      detail: lastAttempt(own[0])?.assessment.reason ?? "",
      ...placeOf(run, own),
    }),
  );
  if (missed.length > 0) {
    const title = `${count(missed.length, "planned call")} did not finish`;
    rulings.push(unfinished(title, "The budget's minutes ran out, or the run was stopped. --resume makes the rest."));
  }
  if (counted.length === 0) {
    rulings.push(unfinished("No call counts", "Exploratory scenarios and known failures say nothing about a release."));
  }
  return rulings;
}

function notesOn(result: RunResult): string[] {
  const { run } = result;
  const tally = (kind: "holdout" | "exploratory", words: string) => {
    const calls = countedIn(partOf(result, kind), []).filter(isPlanned);
    const passed = calls.filter((call) => call.passed).length;
    return calls.length > 0 ? [`${words}: ${passed} of ${count(calls.length, "call")} passed.`] : [];
  };
  const called = new Set(result.calls.map(({ key }) => key.scenario));
  const uncalled = run.pack.scenarios.filter(({ id }) => !called.has(id)).length;
  return [
    ...tally("holdout", "The holdout alone"),
    ...tally("exploratory", "Exploratory, which never gates"),
    ...(uncalled > 0 ? [`Not called: ${uncalled} of the pack's ${count(run.pack.scenarios.length, "scenario")}.`] : []),
  ];
}

/** One further round of every cell, where a threshold is open only for want of calls. */
export function roundToSettle(candidate: RunResult, terms: Terms, budgetCalls: number): Repeats[] {
  const result = gatingPart(candidate);
  // Asking again and again would give a bad agent many chances to pass, and a good one many to fail.
  if (result.calls.some(({ purpose }) => purpose === "settle")) return [];
  const counted = countedIn(result, excusedIn(terms.gate.known, result.run, terms.today));
  if (reachRulings(result, counted).length > 0) return [];
  const wanted = Math.max(0, ...measured(result, counted, terms).map(({ timesToSettle = 1 }) => timesToSettle - 1));
  const planned = result.calls.filter(isPlanned);
  const times = Math.min(wanted, Math.floor(budgetCalls / planned.length));
  if (times < 1) return [];
  return [...groupBy(planned, ({ key }) => cellId(key)).values()].map((calls) => ({
    cell: cellOf(calls[0].key),
    calls: calls.length * times,
    purpose: "settle",
  }));
}

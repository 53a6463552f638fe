import { setTimeout as sleep } from "node:timers/promises";
import { printChoice } from "../../reports/terminal/choice.ts";
import { Screen } from "../../reports/terminal/screen.ts";
import { choiceView } from "../../reports/views/choice.ts";
import { distinct, sum } from "../../rig/model/collections.ts";
import type { PastRun } from "../../rig/model/history.ts";
import type { Run } from "../../rig/model/run.ts";
import { count, list, roughly } from "../../rig/model/wording.ts";
import { REMOTE_CALLS_PER_MINUTE } from "../../rig/runs/bill-guard.ts";
import { estimateOf } from "../../rig/runs/estimate.ts";
import { type Forecast, forecastOf, lengthsFrom } from "../../rig/runs/forecast.ts";
import type { PreparedCheck } from "../check-change.ts";
import type { PreparedRun } from "../prepare-run.ts";
import type { RunOptions } from "../run-options.ts";
import { usingStore } from "../stored-runs.ts";
import { appearance, type Host } from "./host.ts";

const MINUTE_MS = 60_000;
/** A person at a terminal gets time to read the forecast of a run that is longer than this. */
const LARGE_RUN_MS = 60 * MINUTE_MS;
const READING_MS = 10_000;

const minutes = (ms: number) => count(Math.ceil(ms / MINUTE_MS), "minute");

function lineOf({ channel, calls, likelyMs, mostMs }: Forecast): string {
  const length = channel.rung === "text" ? "" : `, about ${minutes(likelyMs)} and at most ${minutes(mostMs)}`;
  return `  ${channel.name}  ${channel.address}${channel.local ? " (LOCAL)" : ""}: ${count(calls, "call")}${length}\n`;
}

function guardNote(callsPerMinute = REMOTE_CALLS_PER_MINUTE): string {
  return `On a channel that leaves this machine one call is tried first, and the rest start at up to ${callsPerMinute} a minute (--rate).\n`;
}

export function historyOf({ arms }: PreparedCheck, data: string | undefined): PastRun[] {
  const names = distinct(arms.map(({ agent }) => agent.name));
  return usingStore(data, (store) => names.flatMap((name) => store.history(arms[0].run.pack.name, name)));
}

/** How long the calls will take, how that is known, and what a comparison may add. */
export function estimateLines({ arms, budget }: PreparedCheck, history: PastRun[]): string {
  const { lengthMs, basis, oneAtATime } = estimateOf({ arms, history, concurrency: arms[0].run.concurrency });
  const calls = sum(arms, ({ jobs }) => jobs.length);
  const others = [
    ...(basis.others > 0 ? [`${count(basis.others, "call")} going by other scenarios`] : []),
    ...(basis.guess > 0 ? [`${count(basis.guess, "call")} guessed`] : []),
  ];
  const sides = ["to the candidate", "to the live baseline", "to it again as a control"];
  const mostMs = budget && Math.min(budget.lengthMs ?? Number.POSITIVE_INFINITY, (lengthMs * budget.calls) / calls);
  return [
    basis.guess === calls
      ? `Time: perhaps ${roughly(lengthMs)}. That is a guess, since no earlier call like these is stored.`
      : `Time: about ${roughly(lengthMs)}, from the lengths of earlier calls${others.length > 0 ? `, with ${list(others)}` : ""}.`,
    oneAtATime.length > 0 && `The world takes the calls on ${list(oneAtATime)} one at a time.`,
    ...arms.flatMap((arm) => slowRates(arm, history)),
    arms.length > 1 && `Of the calls, ${list(arms.map(({ jobs }, index) => `${jobs.length} go ${sides[index]}`))}.`,
    mostMs && `Fresh repeats of what looks worse may take that to ${budget.calls} calls, and ${roughly(mostMs)}.`,
  ]
    .flatMap((line) => (line ? `${line}\n` : []))
    .join("");
}

/** A load test whose calls start too slowly to fill its top level would be paid for, and show little. */
function slowRates({ jobs, callsPerMinute }: PreparedRun, history: PastRun[]): string[] {
  const atOnce = jobs.at(-1)?.atOnce;
  if (!atOnce) return [];
  return forecastOf(jobs, lengthsFrom(history)).flatMap(({ channel, calls, likelyMs }) => {
    const rate = callsPerMinute ?? (channel.local ? Number.POSITIVE_INFINITY : REMOTE_CALLS_PER_MINUTE);
    const needed = Math.ceil((atOnce * MINUTE_MS * calls) / likelyMs);
    return rate < needed
      ? `At ${rate} a minute, ${channel.name} is unlikely to reach ${atOnce} calls at once. That takes about --rate ${needed}.`
      : [];
  });
}

export function holdoutNote({ arms: [{ run }] }: PreparedCheck): string {
  const held = run.kind === "full" ? 0 : run.pack.scenarios.filter(({ holdout }) => holdout).length;
  return held > 0 ? `Only --full runs the holdout, of ${count(held, "scenario")}.\n` : "";
}

/** For `--dry-run`. */
export function renderForecast(prepared: PreparedCheck, { data }: Pick<RunOptions, "data">, host: Host): string {
  const [{ run, callsPerMinute }] = prepared.arms;
  const history = historyOf(prepared, data);
  const jobs = prepared.arms.flatMap((arm) => arm.jobs);
  const forecasts = forecastOf(jobs, lengthsFrom(history));
  const leftOut = run.leftOut.length > 0 ? `, and leave out ${run.leftOut.length}` : "";
  const screen = new Screen(appearance(host.stdout, host.env));
  const choice = choiceView(run);
  if (choice) printChoice(screen, choice);
  return [
    `This ${nameOf(run)} would make ${count(jobs.length, "call")}${leftOut}:\n`,
    ...forecasts.map(lineOf),
    estimateLines(prepared, history),
    forecasts.some(({ channel }) => !channel.local) ? guardNote(callsPerMinute) : "",
    holdoutNote(prepared),
    choice ? `${screen}\n` : "",
    "Nothing was dialled.\n",
  ].join("");
}

const nameOf = ({ kind }: Run) => (kind ? `${kind} check` : "run");

/** Says the calls and time of a run that is more than one plain pass, and then what it will spend. */
export async function announce(prepared: PreparedCheck, options: Pick<RunOptions, "data" | "repeat">, host: Host) {
  const [{ run }] = prepared.arms;
  const jobs = prepared.arms.flatMap((arm) => arm.jobs);
  const isEstimated =
    jobs.length > 0 && [run.kind, run.sweep, options.repeat, prepared.budget].some((each) => each !== undefined);
  const history = isEstimated || jobs.some(({ channel }) => !channel.local) ? historyOf(prepared, options.data) : [];
  if (isEstimated) {
    host.stderr.write(`This ${nameOf(run)} makes ${count(jobs.length, "call")}.\n${estimateLines(prepared, history)}`);
  }
  await announceRemoteCalls(prepared, host, history);
}

/** Says what a run will spend beyond this machine. It asks nothing, so that no script can hang on it. */
export async function announceRemoteCalls(
  { arms }: Pick<PreparedCheck, "arms">,
  { stderr, signal }: Host,
  history: PastRun[] = [],
) {
  const [{ callsPerMinute }] = arms;
  const remote = forecastOf(
    arms.flatMap(({ jobs }) => jobs),
    lengthsFrom(history),
  ).filter(({ channel }) => !channel.local);
  if (remote.length === 0) return;
  stderr.write(`These calls leave this machine, and may be charged for:\n${remote.map(lineOf).join("")}`);
  stderr.write(guardNote(callsPerMinute));
  if (!stderr.isTTY || remote.reduce((sum, { likelyMs }) => sum + likelyMs, 0) <= LARGE_RUN_MS) return;
  stderr.write(`That is a long run. It starts in ${READING_MS / 1000} s, and Ctrl-C stops it.\n`);
  await sleep(READING_MS, undefined, { signal }).catch(() => {});
}

import { setTimeout as sleep } from "node:timers/promises";
import { count } from "../../rig/model/wording.ts";
import { REMOTE_CALLS_PER_MINUTE } from "../../rig/runs/bill-guard.ts";
import { type Forecast, forecastOf } from "../../rig/runs/forecast.ts";
import type { PreparedCheck } from "../check-change.ts";
import type { Host } from "./host.ts";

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

/** For `--dry-run`. */
export function renderForecast({ arms, budget }: PreparedCheck): string {
  const [{ run, callsPerMinute }] = arms;
  const jobs = arms.flatMap((arm) => arm.jobs);
  const more = budget ? `Fresh repeats of what looks worse may take that to ${budget.calls}.\n` : "";
  const forecasts = forecastOf(jobs);
  const leftOut = run.leftOut.length > 0 ? `, and leave out ${run.leftOut.length}` : "";
  const note = forecasts.some(({ channel }) => !channel.local) ? guardNote(callsPerMinute) : "";
  return `This run would make ${count(jobs.length, "call")}${leftOut}:\n${forecasts.map(lineOf).join("")}${more}${note}Nothing was dialled.\n`;
}

/** Says what a run will spend beyond this machine. It asks nothing, so that no script can hang on it. */
export async function announceRemoteCalls({ arms }: PreparedCheck, { stderr, signal }: Host) {
  const [{ callsPerMinute }] = arms;
  const remote = forecastOf(arms.flatMap(({ jobs }) => jobs)).filter(({ channel }) => !channel.local);
  if (remote.length === 0) return;
  stderr.write(`These calls leave this machine, and may be charged for:\n${remote.map(lineOf).join("")}`);
  stderr.write(guardNote(callsPerMinute));
  if (!stderr.isTTY || remote.reduce((sum, { likelyMs }) => sum + likelyMs, 0) <= LARGE_RUN_MS) return;
  stderr.write(`That is a long run. It starts in ${READING_MS / 1000} s, and Ctrl-C stops it.\n`);
  await sleep(READING_MS, undefined, { signal }).catch(() => {});
}

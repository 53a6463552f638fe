import { count, duration } from "../../rig/model/wording.ts";
import { summarise } from "../../simulators/responder/errors.ts";
import type { Calibrated } from "./calibrate.ts";

const HEADINGS = ["Channel", "Figure", "Timed", "Median", "p95", "Worst", "Bias"];
const TEXT_COLUMNS = 2;

/** The rig's error in each call, and how calm the machine was. */
export function errorTable(results: Calibrated[]): string {
  const rows = [HEADINGS, ...results.flatMap(rowsOf)];
  const widths = HEADINGS.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const pad = (cell: string, column: number) =>
    cell[column < TEXT_COLUMNS ? "padEnd" : "padStart"](widths[column] ?? 0);
  return [...rows.map((row) => row.map(pad).join("  ")), "", ...notesOn(results), ""].join("\n");
}

function rowsOf(result: Calibrated): string[][] {
  return (["reply", "yield"] as const).map((figure) => {
    const { turns, untimed, medianMs, p95Ms, worstMs, biasMs } = summarise(result.errors[figure]);
    const sizes = [medianMs, p95Ms, worstMs].map(milliseconds);
    return [
      labelOf(result),
      figure,
      `${turns - untimed}/${turns}`,
      ...sizes,
      `${biasMs > 0 ? "+" : ""}${milliseconds(biasMs)}`,
    ];
  });
}

function notesOn(results: Calibrated[]): string[] {
  const healths = results.map(({ record }) => record.health);
  const stalls = healths.reduce((total, health) => total + health.stalls.length, 0);
  const lateMs = Math.max(...healths.map(({ maxLateMs }) => maxLateMs));
  const busyShare = Math.max(...healths.map(({ host }) => host?.busyShare ?? 0));
  return [
    `The machine was ${Math.round(100 * busyShare)}% busy. The rig had ${count(stalls, "stall")}, and ran at most ${duration(lateMs)} late.`,
    ...results
      .filter(({ record }) => record.ending.reason !== "completed")
      .map((result) => `The call on ${labelOf(result)} did not finish. ${result.record.ending.detail}`),
  ];
}

function labelOf({ record, noise }: Calibrated): string {
  return record.job.channel.name + (noise ? `, ${noise.colour} noise at ${noise.snrDb} dB` : "");
}

function milliseconds(ms: number): string {
  return Number.isFinite(ms) ? `${ms.toFixed(1)} ms` : "untimed";
}

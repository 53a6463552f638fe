import { count, duration } from "../../rig/model/wording.ts";
import { summarise } from "../../simulators/responder/errors.ts";
import type { Calibrated } from "./calibrate.ts";

const HEADINGS = ["Channel", "Figure", "Timed", "Median", "p95", "Worst", "Bias"];
const TEXT_COLUMNS = 2;
const RINGING_NOTE = `Opus rings on after a cut, and a yield ends with the sound. "Yield to cut" counts that ringing as error.`;

/** The rig's error in each call, and how calm the machine was. */
export function errorTable(results: Calibrated[]): string {
  const rows = [HEADINGS, ...results.flatMap(rowsOf)];
  const widths = HEADINGS.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const pad = (cell: string, column: number) =>
    cell[column < TEXT_COLUMNS ? "padEnd" : "padStart"](widths[column] ?? 0);
  return [...rows.map((row) => row.map(pad).join("  ")), "", ...notesOn(results), ""].join("\n");
}

function rowsOf(result: Calibrated): string[][] {
  const { errors } = result;
  const figures = Object.entries({ reply: errors.reply, yield: errors.yield, "yield to cut": errors.yieldToCut });
  return figures
    .filter(([, each]) => each.length > 0)
    .map(([figure, each]) => {
      const { turns, untimed, medianMs, p95Ms, worstMs, biasMs } = summarise(each);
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
    ...(results.some(({ errors }) => errors.yieldToCut.length > 0) ? [RINGING_NOTE] : []),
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

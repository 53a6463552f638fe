import type { LoadLevel, LoadSeries } from "../views/load.ts";
import { LOAD_NOTE, loadRow, scaleMs, troubleAt } from "../views/load-rows.ts";
import type { Part, Screen } from "./screen.ts";

const BAR_CELLS = 8;
const EIGHTHS = ["", ..."▏▎▍▌▋▊▉"];
const HEADINGS = ["at once", "live", "median reply", "p95", "failed", "?", "rig late", "CPU"];
const NUMBERS = [0, 1, 3, 5, 7];

export function printLoad(screen: Screen, load: LoadSeries[]): void {
  screen.heading("Load test", `${LOAD_NOTE} ? undecided`);
  for (const { channel, summary, levels } of load) {
    screen.wrap(["  "], ["strong", `${channel}: `], summary);
    screen.table([HEADINGS.map((heading): Part => ["quiet", heading]), ...rowsOf(levels)], NUMBERS);
  }
}

function rowsOf(levels: LoadLevel[]): Part[][] {
  const topMs = scaleMs(levels, "p50");
  const plotted = (key: "reply" | "failed" | "late", level: LoadLevel, share: number) => {
    const width = Math.max(...levels.map((each) => loadRow(each)[key].length));
    return `${loadRow(level)[key].padStart(width)} ${barOf(share)}`.trimEnd();
  };
  return levels.map((level) => {
    const { value, replyMs, rigLateMs, strain } = level;
    const { live, replyP95, undecided, busy } = loadRow(level);
    const { count, of } = troubleAt(level);
    return [
      String(value),
      live,
      plotted("reply", level, (replyMs.p50 ?? 0) / topMs),
      replyP95,
      [count > 0 ? "failed" : "plain", plotted("failed", level, count && count / of)],
      [undecided === "0" ? "quiet" : "inconclusive", undecided],
      [strain === "late" ? "inconclusive" : "quiet", plotted("late", level, (rigLateMs.p50 ?? 0) / topMs)],
      [strain === "busy" ? "inconclusive" : "quiet", busy],
    ];
  });
}

/** Anything above nothing shows. */
function barOf(share: number): string {
  const eighths = Math.ceil(8 * BAR_CELLS * Math.max(0, share));
  return "█".repeat(Math.floor(eighths / 8)) + EIGHTHS[eighths % 8];
}

import { stands } from "../../rig/model/improvement.ts";
import { count, shortList } from "../../rig/model/wording.ts";
import { diffLines, type ImprovementReport, improvementView } from "../views/improvement.ts";
import { SYMBOLS } from "../views/phrases.ts";
import { showCommand } from "./findings.ts";
import { Screen, shorten, symbol, type TerminalOptions, type Tone } from "./screen.ts";

const MAX_DIFF_LINES = 24;
const MAX_ITEMS = 8;
const MAX_TEXT_CHARS = 400;
const INDENT = "    ";
const DIFF_TONES: Record<string, Tone> = { "+": "passed", "-": "failed" };

/** `apply` is the command that applies the patch, and `folder` is the reports' as it would be typed. */
export function renderImprovement(
  report: ImprovementReport,
  { apply, folder }: { apply: string; folder: string },
  options: TerminalOptions,
): string {
  const { mark, label, headline, facts, candidates, sections } = improvementView(report);
  const screen = new Screen(options);
  screen.wrap([[mark, `${SYMBOLS[mark]} ${label}`], "  "], ["strong", headline]);
  for (const fact of facts) screen.wrap(["  "], ["quiet", fact]);

  if (candidates.length > 0) screen.heading("Candidates");
  for (const [index, { mark, title, reason, explanation, leftOut, diff, trials }] of candidates.entries()) {
    if (index > 0) screen.line();
    screen.wrap(["  ", symbol(mark), " "], ["strong", `${title}. `], reason);
    if (explanation) screen.wrap([INDENT], ["quiet", `The proposer said: ${shorten(explanation, MAX_TEXT_CHARS)}`]);
    if (leftOut.length > 0) screen.wrap([INDENT], `Left out, since a patch cannot hold them: ${shortList(leftOut)}.`);
    const lines = diffLines(diff);
    for (const line of lines.slice(0, MAX_DIFF_LINES))
      screen.line(INDENT, [DIFF_TONES[line[0] ?? ""] ?? "quiet", shorten(line, screen.width - INDENT.length)]);
    if (lines.length > MAX_DIFF_LINES)
      screen.line(INDENT, ["quiet", `and ${count(lines.length - MAX_DIFF_LINES, "more line")}, in the reports`]);
    const last = trials.at(-1);
    if (last) screen.line(INDENT, ["link", showCommand(last.comparisonId, options)]);
  }

  for (const { title, items } of sections) {
    screen.heading(title);
    for (const { mark, title, detail, callId } of items.slice(0, MAX_ITEMS)) {
      screen.wrap(["  ", symbol(mark), " "], ["strong", title]);
      screen.wrap([INDENT], shorten(detail, MAX_TEXT_CHARS));
      if (callId) screen.line(INDENT, ["link", showCommand(callId, options)]);
    }
    if (items.length > MAX_ITEMS) screen.line(["quiet", `  and ${items.length - MAX_ITEMS} more, in report.json`]);
  }

  screen.line();
  if (report.patch && stands(report.verdict)) screen.line(["quiet", "Apply    "], ["link", apply]);
  else if (report.patch) screen.line(["quiet", "Apply    "], "nothing. What was kept is in doubtful.patch, to read.");
  screen.line(["quiet", "Reports  "], ["link", folder]);
  if (report.spent.calls > 0) screen.line(["quiet", "Desk     "], ["link", `sidetone serve${options.dataFlag}`]);
  return screen.toString();
}

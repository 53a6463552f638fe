import { pathToFileURL } from "node:url";
import { count, quote, shortList } from "../../rig/model/wording.ts";
import type { Example, Finding } from "../views/finding.ts";
import { callFragment, clockTime, type Mark } from "../views/phrases.ts";
import type { Problem } from "../views/problems.ts";
import type { RunView } from "../views/run-view.ts";
import { type Part, type Screen, shorten, symbol, type TerminalOptions } from "./screen.ts";

/** How many of each kind are shown in full, and how many more get one line. A critical problem is never cut. */
const IN_FULL = { problems: 4, undecided: 3 };
const IN_BRIEF = 6;
const MAX_REASON_CHARS = 400;
const INDENT = "    ";

export const showCommand = (callId: string, { dataFlag }: TerminalOptions) => `sidetone runs show ${callId}${dataFlag}`;

export function printFindings(
  screen: Screen,
  { problems, undecided, feedback, judged }: RunView,
  options: TerminalOptions,
): void {
  if (problems.length > 0) {
    screen.heading("Failures", count(problems.length, "problem"));
    const inFull = Math.max(IN_FULL.problems, problems.filter(({ critical }) => critical).length);
    for (const [index, problem] of problems.slice(0, inFull).entries()) {
      if (index > 0) screen.line();
      printProblem(screen, problem, options);
    }
    if (problems.length > inFull) screen.line();
    printBriefly(screen, problems.slice(inFull), () => "failed", options);
  }
  if (undecided.length > 0) {
    screen.heading("Inconclusive calls and errors", "neither passed nor failed");
    for (const group of undecided.slice(0, IN_FULL.undecided)) {
      screen.wrap(
        ["  ", symbol(group.verdict), " "],
        ["strong", group.title],
        ["quiet", ` (${group.verdict}, cause: ${group.cause})`],
      );
      screen.wrap([INDENT], group.scope);
      printExample(screen, group.example, options);
    }
    printBriefly(screen, undecided.slice(IN_FULL.undecided), ({ verdict }) => verdict, options);
  }
  if (feedback.length > 0) {
    screen.heading("Feedback", "changes no verdict");
    printBriefly(screen, feedback, () => "unchecked", options);
  }
  if (judged.length > 0) screen.heading("Sent to the judge", "a model's opinion, not a rule's");
  for (const { requirement, outcomes, label } of judged.slice(0, IN_BRIEF)) {
    screen.wrap(["  "], `${requirement}: ${outcomes}`, ["quiet", ` (${label})`]);
  }
  if (judged.length > IN_BRIEF)
    screen.line(["quiet", `  and ${judged.length - IN_BRIEF} more, which the HTML report lists`]);
}

function printProblem(screen: Screen, problem: Problem, options: TerminalOptions): void {
  const { critical, title, requirement, scope, lowest, folded, example } = problem;
  screen.wrap(
    ["  ", symbol("failed"), " "],
    ["failed", critical ? "CRITICAL " : ""],
    ["strong", title],
    ["quiet", requirement ? ` [${requirement}]` : ""],
  );
  screen.wrap([INDENT], scope, ["quiet", folded.length > 0 ? `. With it failed ${shortList(folded)}` : ""]);
  for (const { rung, summary } of lowest)
    screen.wrap([INDENT], "Lowest failing rung: ", ["strong", rung], `. ${summary}`);
  printExample(screen, example, options);
}

function printExample(screen: Screen, { callId, label, turn, atMs, reason }: Example, options: TerminalOptions): void {
  const at = atMs === undefined ? "" : ` at ${clockTime(atMs)}`;
  if (turn)
    screen.wrap(
      [INDENT],
      `${label}, turn ${turn.index}${at}, ${turn.speaker}: ${turn.text ? quote(turn.text) : "no words"}`,
    );
  screen.wrap([INDENT], turn ? "" : `${label}${at}: `, shorten(reason, MAX_REASON_CHARS));
  screen.line(INDENT, ["link", showCommand(callId, options)]);
  if (options.htmlPath)
    screen.line(INDENT, ["link", pathToFileURL(options.htmlPath).href + callFragment(callId, turn?.index)]);
}

export function printBriefly<T extends Finding & Partial<Pick<Problem, "lowest">>>(
  screen: Screen,
  findings: T[],
  markOf: (finding: T) => Mark,
  options: TerminalOptions,
): void {
  for (const finding of findings.slice(0, IN_BRIEF)) {
    const from = finding.lowest ? `, lowest rung ${shortList(finding.lowest.map(({ rung }) => rung))}` : "";
    const scope: Part = ["quiet", ` (${count(finding.callIds.length, "call")}${from})`];
    screen.wrap(["  ", symbol(markOf(finding)), " "], finding.title, scope);
    screen.line(INDENT, ["link", showCommand(finding.example.callId, options)]);
  }
  if (findings.length > IN_BRIEF)
    screen.line(["quiet", `  and ${findings.length - IN_BRIEF} more, which the HTML report lists`]);
}

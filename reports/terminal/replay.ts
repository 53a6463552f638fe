import { pathToFileURL } from "node:url";
import type { ChannelSummary } from "../../rig/model/agent.ts";
import type { CallJob } from "../../rig/model/call.ts";
import { groupBy } from "../../rig/model/collections.ts";
import { MIN_REPLAYED_TURNS, nameOfDeed, type ReplaySource } from "../../rig/model/replay.ts";
import type { CallResult, Run, RunResult } from "../../rig/model/run.ts";
import { count } from "../../rig/model/wording.ts";
import { SYMBOLS } from "../views/phrases.ts";
import {
  type ReplayedTurn,
  replayedTurnsOf,
  replayView,
  type Side,
  type SkipCount,
  skipCounts,
  type TurnGroup,
} from "../views/replay.ts";
import { markOfTurn, skipWords, sourceWords, verdictWords } from "../views/replay-words.ts";
import { type Marked, markDifferences } from "../views/word-marks.ts";
import { type Part, Screen, shorten, symbol, type TerminalOptions } from "./screen.ts";

const MAX_GROUPS = 8;
const MAX_TURN_CHARS = 600;

export function renderReplay(result: RunResult, options: TerminalOptions): string {
  const { id, verdict, headline, withheld, agent, sources, differences, doubts, skips, cannotSee } = replayView(result);
  const screen = new Screen(options);
  screen.wrap([[verdict, `${SYMBOLS[verdict]} ${verdict.toUpperCase()}`], "  "], ["strong", headline]);
  for (const note of withheld) screen.wrap(["  "], ["inconclusive", note]);
  printEnds(screen, sources, agent);
  printGroups(screen, "What differs", differences, options);
  printGroups(screen, "Not decided", doubts, options);
  printSkips(screen, skips);
  screen.heading("What a replay cannot see");
  for (const limit of cannotSee) screen.wrap([["quiet", "  - "]], limit);
  screen.line();
  screen.line(["quiet", "Replay  "], id);
  screen.line(["quiet", "Listen  "], ["link", `sidetone serve${options.dataFlag}`], ", under Replays");
  if (options.htmlPath) screen.line(["quiet", "Report  "], ["link", pathToFileURL(options.htmlPath).href]);
  return screen.toString();
}

/** For `--dry-run`. */
export function renderReplayPlan({ run, jobs }: { run: Run; jobs: CallJob[] }, options: TerminalOptions): string {
  const screen = new Screen(options);
  const turnsOf = (own: CallJob[]) => own.flatMap(({ replay }) => replay?.turns ?? []);
  const most = (own: CallJob[]) => turnsOf(own).filter(({ skip }) => !skip).length;
  screen.wrap(
    [],
    `This replay would make ${count(jobs.length, "call")}, and compare up to ${count(most(jobs), "turn")}:`,
  );
  for (const [channel, own] of groupBy(jobs, ({ key }) => key.channel)) {
    screen.wrap(
      ["  "],
      `${channel}: ${count(own.length, "call")}, ${count(most(own), "turn")}, as ${own[0].replay?.sentAs}`,
    );
  }
  if (most(jobs) < MIN_REPLAYED_TURNS) screen.wrap(["  "], ["inconclusive", `A tick takes ${MIN_REPLAYED_TURNS}.`]);
  printEnds(screen, run.replay?.sources ?? [], run.agent);
  printSkips(screen, skipCounts(turnsOf(jobs), run.replay?.unplayed ?? []));
  screen.line();
  screen.line("Nothing was dialled.");
  return screen.toString();
}

/** Prints nothing for a call that is no replay. */
export function printReplayedCall(screen: Screen, call: CallResult): void {
  const turns = replayedTurnsOf(call);
  if (turns[0]) screen.heading("Beside the earlier call", turns[0].earlierCallId);
  for (const turn of turns) {
    screen.wrap(["  ", symbol(markOfTurn(turn)), " "], ["strong", verdictWords(turn)]);
    printSides(screen, turn);
  }
}

function printEnds(screen: Screen, sources: ReplaySource[], agent: Run["agent"]): void {
  const addresses = (channels: ChannelSummary[]) => {
    for (const { name, address, local } of channels)
      screen.line(["quiet", `          ${name}  ${address}`], local ? "  LOCAL" : "");
  };
  screen.line();
  for (const source of sources) {
    screen.wrap([["quiet", "  Source  "]], sourceWords(source));
    if (source.origin === "simulated") addresses(source.channels);
  }
  screen.wrap([["quiet", "  Today   "]], ["strong", `${agent.name} ${agent.version}`]);
  addresses(agent.channels);
}

function printGroups(screen: Screen, title: string, groups: TurnGroup[], { dataFlag }: TerminalOptions): void {
  if (groups.length > 0) screen.heading(title);
  for (const { example, turns } of groups.slice(0, MAX_GROUPS)) {
    const where = `  ${count(turns, "turn")}, ${turns > 1 ? "as " : ""}in ${example.label}`;
    screen.wrap(["  ", symbol(markOfTurn(example)), " "], ["strong", verdictWords(example)], ["quiet", where]);
    printSides(screen, example);
    screen.line("    ", ["link", `sidetone runs show ${example.callId}${dataFlag}`]);
  }
  if (groups.length > MAX_GROUPS)
    screen.line(["quiet", `  and ${groups.length - MAX_GROUPS} more, which the desk and --json list`]);
}

function printSides(screen: Screen, { caller, earlier, today, outcome, change }: ReplayedTurn): void {
  const row = (name: string, ...parts: Part[]) => screen.wrap([["quiet", `    ${name.padEnd(9)}`]], ...parts);
  const [was = "", is = ""] = [earlier, today].map((side) => shorten(side?.text ?? "", MAX_TURN_CHARS));
  const marked = markDifferences(was, is);
  const side = (name: string, words: Marked, { deeds }: Side) => {
    const parts = words.map(
      ({ text, differs }): Part => [differs && outcome !== "same" && today ? "strong" : "plain", text],
    );
    row(name, ...(parts.length > 0 ? parts : ["(nothing)"]));
    if (deeds.length > 0) row("", ["quiet", deeds.map(nameOfDeed).join(", ")]);
  };
  if (caller !== undefined) row("Caller", shorten(caller, MAX_TURN_CHARS) || "(no words)");
  side("Earlier", marked[0], earlier);
  if (today) side("Today", marked[1], today);
  else row("Today", ["quiet", outcome === "skipped" ? "(not replayed)" : "(it had hung up)"]);
  if (change) row("Change", ["failed", change]);
}

function printSkips(screen: Screen, skips: SkipCount[]): void {
  if (skips.length > 0) screen.heading("Skipped turns", "outside the pass rate");
  for (const each of skips) screen.wrap([`  ${String(each.turns).padStart(5)}  `], skipWords(each));
}

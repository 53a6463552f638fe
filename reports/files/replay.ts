import type { ChannelSummary } from "../../rig/model/agent.ts";
import { MIN_REPLAYED_TURNS, nameOfDeed, type Unplayed } from "../../rig/model/replay.ts";
import type { RunResult } from "../../rig/model/run.ts";
import { count, quote } from "../../rig/model/wording.ts";
import { SYMBOLS } from "../views/phrases.ts";
import {
  type ReplayedTurn,
  type ReplayView,
  replayedTurnsOf,
  replayView,
  type Side,
  type TurnGroup,
} from "../views/replay.ts";
import { skipWords, sourceWords, verdictWords } from "../views/replay-words.ts";
import { bullets, plain, table } from "./markdown.ts";

/** With `plain`'s own limit, this keeps a report within a pull request's comment. */
const MAX_GROUPS = 6;

export interface ReplayReport extends Pick<ReplayView, "sources" | "counts" | "withheld" | "skips" | "cannotSee"> {
  minTurns: number;
  unplayed: Unplayed[];
  turns: Omit<ReplayedTurn, "label">[];
}

export function replayReport(result: RunResult): ReplayReport {
  const { sources, counts, withheld, skips, cannotSee } = replayView(result);
  return {
    ...{ sources, counts, minTurns: MIN_REPLAYED_TURNS, withheld, skips, cannotSee },
    unplayed: result.run.replay?.unplayed ?? [],
    turns: result.calls.flatMap(replayedTurnsOf).map(({ label, ...turn }) => turn),
  };
}

export function replayMarkdown(result: RunResult): string {
  const { id, verdict, headline, withheld, agent, sources, differences, doubts, skips, cannotSee } = replayView(result);
  const at = (channels: ChannelSummary[]) =>
    channels
      .map(({ name, address, local }) => `; ${plain(name)} at ${plain(address)}${local ? " **LOCAL**" : ""}`)
      .join("");
  const blocks = [
    `## ${SYMBOLS[verdict]} Replay ${verdict}: ${plain(headline)}`,
    ...withheld.map((note) => `> ${plain(note)}`),
    bullets(
      sources.map(
        (each) => `Source: ${plain(sourceWords(each))}${each.origin === "simulated" ? at(each.channels) : ""}`,
      ),
    ),
    `Today: ${plain(`${agent.name} ${agent.version}`)}${at(agent.channels)}. Replay ${plain(id)}.`,
    ...section("What differs", differences),
    ...section("Not decided", doubts),
    ...(skips.length > 0
      ? [
          "### Skipped turns, outside the pass rate",
          table(
            ["Turns", "Why"],
            skips.map((each) => [String(each.turns), skipWords(each)]),
          ),
        ]
      : []),
    "### What a replay cannot see",
    cannotSee.map((limit) => `- ${plain(limit)}`).join("\n"),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function section(title: string, groups: TurnGroup[]): string[] {
  const blocks = groups.slice(0, MAX_GROUPS).flatMap(({ example, turns }) => {
    const { label, callId, caller, earlier, today, change } = example;
    const deeds = (side?: Side) => side?.deeds.map(nameOfDeed).join(", ") ?? "";
    const rows = [
      ["Words", earlier.text || "(nothing)", today ? today.text || "(nothing)" : "(it had hung up)"],
      ...(deeds(earlier) || deeds(today) ? [["Tools", deeds(earlier), deeds(today)]] : []),
    ];
    const where = `${count(turns, "turn")}, ${turns > 1 ? "as " : ""}in ${label} (call ${callId})`;
    const when = caller === undefined ? "in the greeting" : `after ${quote(caller)}`;
    return [
      `**${plain(verdictWords(example))}**: ${plain(where)}, ${plain(when)}${change ? `\n\n${plain(change)}` : ""}`,
      table(["", "Earlier", "Today"], rows),
    ];
  });
  const more = groups.length > MAX_GROUPS ? [`And ${groups.length - MAX_GROUPS} more.`] : [];
  return groups.length > 0 ? [`### ${title}`, ...blocks, ...more] : [];
}

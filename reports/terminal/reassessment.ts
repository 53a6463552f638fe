import { count } from "../../rig/model/wording.ts";
import { type MoveGroup, type ReassessmentView, storageNote } from "../views/reassessment.ts";
import { Screen, shorten, symbol, type TerminalOptions } from "./screen.ts";

const MAX_GROUPS = 12;
const MAX_CALLS = 3;
const MAX_TEXT_CHARS = 400;

export function renderReassessments(views: ReassessmentView[], isStored: boolean, options: TerminalOptions): string {
  const screen = new Screen(options);
  for (const { mark, headline, facts, groups, kept } of views) {
    screen.wrap([symbol(mark), " "], ["strong", headline]);
    for (const { label, text } of facts) screen.wrap([["quiet", `  ${label.padEnd(8)}`]], text);
    if (groups.length > 0) screen.heading("What moved");
    for (const group of groups.slice(0, MAX_GROUPS)) printGroup(screen, group, options);
    if (groups.length > MAX_GROUPS)
      screen.line(["quiet", `  and ${groups.length - MAX_GROUPS} more, which --json lists`]);
    if (kept.length > 0) screen.heading("Not reassessed", "they keep their verdicts");
    for (const line of kept) screen.wrap([["quiet", "  - "]], line);
    screen.line();
  }
  screen.line(storageNote(views, isStored));
  return screen.toString();
}

function printGroup(screen: Screen, { mark, title, total, calls }: MoveGroup, { dataFlag }: TerminalOptions): void {
  screen.wrap(["  ", symbol(mark), " "], ["strong", title], ["quiet", `  ${count(total, "call")}`]);
  const [{ reason, heard, callId }] = calls;
  screen.wrap(["    "], shorten(reason, MAX_TEXT_CHARS));
  if (heard) {
    screen.wrap([["quiet", "    Heard then  "]], shorten(heard.was, MAX_TEXT_CHARS) || "(no words)");
    screen.wrap([["quiet", "    Heard now   "]], shorten(heard.is, MAX_TEXT_CHARS) || "(no words)");
  }
  for (const call of calls.slice(0, MAX_CALLS)) {
    screen.wrap([["quiet", `    ${call.callId}  `]], call.label, ["quiet", `; ${call.verdict}`]);
  }
  if (total > MAX_CALLS) screen.line(["quiet", `    and ${total - MAX_CALLS} more, which --json lists`]);
  screen.line("    ", ["link", `sidetone runs show ${callId}${dataFlag}`]);
}

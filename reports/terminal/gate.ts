import type { GateView } from "../views/gate.ts";
import { SYMBOLS } from "../views/phrases.ts";
import { Screen, shorten, symbol, type TerminalOptions } from "./screen.ts";

const MAX_REASONS = 8;
const MAX_DETAIL_CHARS = 600;
const INDENT = "    ";

/** `folderUrl` is that of the reports, with its last slash. */
export function renderGate(view: GateView, folderUrl: string, options: TerminalOptions): string {
  const screen = new Screen(options);
  screen.wrap([[view.mark, `${SYMBOLS[view.mark]} ${view.label}`], "  "], ["strong", view.headline]);
  screen.wrap(["  "], ["quiet", view.subject]);
  for (const alert of view.alerts) screen.wrap([["inconclusive", "  ! "]], ["inconclusive", alert]);
  for (const { mark, critical, title, where, detail, href, callId } of view.reasons.slice(0, MAX_REASONS)) {
    screen.line();
    screen.wrap(["  ", symbol(mark), " "], ["failed", critical ? "CRITICAL " : ""], ["strong", title]);
    screen.wrap([INDENT], shorten(`${where} ${detail}`.trim(), MAX_DETAIL_CHARS));
    if (href) screen.line(INDENT, ["link", `${folderUrl}${href}`]);
    if (callId) screen.line(INDENT, ["quiet", `sidetone runs show ${callId}${options.dataFlag}`]);
  }
  const more = view.reasons.length - MAX_REASONS;
  if (more > 0) screen.line(["quiet", `  and ${more} more, which the reports list`]);
  for (const { label, runId, rules, notes } of view.runs) {
    screen.heading(label, runId && `sidetone runs show ${runId}${options.dataFlag}`);
    for (const { mark, name, found } of rules)
      screen.wrap(["  ", symbol(mark), " "], name, ["quiet", found && `: ${found}`]);
    for (const note of notes) screen.wrap([["quiet", "  - "]], note);
  }
  screen.line();
  screen.line(["quiet", "Reports  "], ["link", folderUrl]);
  return screen.toString();
}

import { pathToFileURL } from "node:url";
import type { Imported } from "../../rig/imports/take.ts";
import { groupBy } from "../../rig/model/collections.ts";
import { PASSED_ALL_SHOWN } from "../../rig/model/imported.ts";
import type { RunResult } from "../../rig/model/run.ts";
import { callVerdict, lastAttempt, runVerdict } from "../../rig/model/run-verdict.ts";
import { count } from "../../rig/model/wording.ts";
import { limitOf, MASKING_NOTE } from "../views/real-calls.ts";
import { runView } from "../views/run-view.ts";
import { printFindings } from "./findings.ts";
import { Screen, symbol, type TerminalOptions } from "./screen.ts";

export function importHeadline({ result, known, refused }: Imported): string {
  const verdicts = [...groupBy(result?.calls ?? [], callVerdict)].sort(([a], [b]) => a.localeCompare(b));
  const tally = verdicts
    .map(([verdict, calls]) => {
      const sound = calls.filter((call) => lastAttempt(call)?.assessment.reason === PASSED_ALL_SHOWN).length;
      return `${calls.length} ${verdict}${sound > 0 ? ` (${sound} passed all that an import can show)` : ""}`;
    })
    .join(", ");
  return [
    result ? `Imported ${count(result.calls.length, "real call")}: ${tally}.` : "No new call was imported.",
    ...(known > 0 ? [`${count(known, "call")} had been imported already.`] : []),
    ...(refused.length > 0 ? [`${refused.length} could not be imported.`] : []),
  ].join(" ");
}

export function renderImport(imported: Imported, options: TerminalOptions): string {
  const { result, refused, passedOver } = imported;
  const screen = new Screen(options);
  const lead = result ? [symbol(runVerdict(result.calls.map(callVerdict))), " "] : [];
  screen.wrap(lead, ["strong", importHeadline(imported)]);
  if (result?.run.status === "interrupted") screen.wrap(["  "], "It was stopped. The same command takes the rest.");
  if (passedOver > 0) screen.wrap(["  "], ["quiet", `Passed over: ${count(passedOver, "file")} of other kinds.`]);
  if (result) {
    screen.wrap(["  "], ["quiet", MASKING_NOTE]);
    printFindings(screen, { ...runView(result), undecided: [] }, options);
    printUndecided(screen, result);
  }
  if (refused.length > 0) screen.heading("Not imported");
  for (const { source, reason } of refused) screen.wrap(["  "], ["strong", `${source}: `], reason);
  if (result) {
    screen.line();
    screen.line(["quiet", "Import  "], result.run.id);
    screen.line(["quiet", "Listen  "], ["link", `sidetone serve${options.dataFlag}`], ", under Real calls");
    if (options.htmlPath) screen.line(["quiet", "Report  "], ["link", pathToFileURL(options.htmlPath).href]);
  }
  return screen.toString();
}

/** By requirement, since one that no import can decide makes every call inconclusive. */
function printUndecided(screen: Screen, { calls }: RunResult): void {
  const attempts = calls.flatMap((call) => lastAttempt(call) ?? []);
  const limits = attempts.flatMap(({ log }) => (log.source && limitOf(log.source)) ?? []);
  const open = attempts
    .flatMap(({ assessment }) => assessment.checks)
    .filter(({ outcome }) => outcome === "inconclusive");
  if (limits.length + open.length > 0) screen.heading("Not decided", "neither passed nor failed");
  for (const [limit, { length }] of groupBy(limits, String)) screen.wrap(["  "], `${count(length, "call")}: ${limit}`);
  for (const [requirement, checks] of groupBy(open, (check) => check.requirement)) {
    const [commonest] = [...groupBy(checks, ({ reason }) => reason)].sort(([, a], [, b]) => b.length - a.length);
    const scope = ` [${requirement}] in ${count(checks.length, "call")}`;
    screen.wrap(["  ", symbol("inconclusive"), " "], checks[0].expect, ["quiet", scope]);
    screen.wrap(["    "], ["quiet", commonest?.[0] ?? ""]);
  }
}

import { sep } from "node:path";
import { pathToFileURL } from "node:url";
import { gateSummary } from "../../reports/files/gate-summary.ts";
import { renderGate } from "../../reports/terminal/gate.ts";
import { printable } from "../../reports/terminal/index.ts";
import { gateView } from "../../reports/views/gate.ts";
import { describeKnown } from "../../rig/compare/cells.ts";
import { applyGate } from "../../rig/gate/gate.ts";
import { isHttpUrl } from "../../rig/inputs/agent/world.ts";
import { messageOf, RigError } from "../../rig/model/errors.ts";
import type { GateVerdict } from "../../rig/model/gate.ts";
import { count } from "../../rig/model/wording.ts";
import { holdProject } from "../qualify/hold.ts";
import { clearFolder, writeOutputs } from "../qualify/outputs.ts";
import { type Part, type PreparedProject, prepareProject, type QualifyOptions } from "../qualify/prepare.ts";
import { postSummary } from "../qualify/webhook.ts";
import { resumeNote } from "../resume.ts";
import { describePruned, pruneAudio } from "../retention.ts";
import { renderForecast } from "./forecast.ts";
import { appearance, dataFlag, EXIT, type Host } from "./host.ts";
import { holdWithProgress } from "./run.ts";
import { printWarnings } from "./warnings.ts";

const CODES: Record<GateVerdict, number> = {
  ship: EXIT.passed,
  "quick-pass": EXIT.passed,
  "do-not-ship": EXIT.failed,
  "cannot-tell": EXIT.undecided,
};
const MAX_LINK_CHARS = 1000;

type Flags = QualifyOptions & { dryRun?: boolean; link?: string };

export async function qualify(path: string, { dryRun, link: typed, ...flags }: Flags, host: Host): Promise<number> {
  const link = typed === undefined ? undefined : linkOf(typed);
  const project = await prepareProject(path, flags, host.env);
  if (dryRun) {
    printPlan(project, host);
    return EXIT.passed;
  }
  await clearFolder(project.folder);
  const hold = (part: Part) => {
    host.stderr.write(`${labelOf(part)}\n`);
    return holdWithProgress(part.check, part.options, host);
  };
  const trials = await holdProject(project, hold, host.signal);
  const qualification = applyGate(trials, project.terms);
  const view = gateView(qualification);
  let code = CODES[view.verdict];
  const options = { ...appearance(host.stdout, host.env), dataFlag: dataFlag(flags.data) };
  host.stdout.write(renderGate(view, pathToFileURL(`${project.folder}${sep}`).href, options));
  host.tell?.({ type: "outcome", verdict: view.verdict, message: view.headline });
  const results = trials.flatMap((trial) => ("trouble" in trial ? [] : [trial]));
  try {
    await writeOutputs(project.folder, qualification, results, link);
  } catch (error) {
    host.stderr.write(`${messageOf(error)}\n  The calls are stored: add --resume to write the reports again.\n`);
    code ||= EXIT.undecided;
  }
  const trouble = project.webhook && (await postSummary(project.webhook, gateSummary(view, code, link)));
  if (trouble) host.stderr.write(`The summary was not posted to the webhook: ${trouble}.\n`);
  if (project.keepAudioMs !== undefined && !host.signal.aborted) prune(flags.data, project.keepAudioMs, host);
  return code;
}

/** Housekeeping has no say in the verdict. */
function prune(data: string | undefined, olderThanMs: number, { stderr }: Host): void {
  try {
    const pruned = pruneAudio(data, olderThanMs);
    if (pruned.bytes > 0) stderr.write(`${describePruned(pruned)}\n`);
  } catch (error) {
    stderr.write(`Old audio was not pruned: ${messageOf(error)}\n`);
  }
}

function linkOf(typed: string): string {
  if (isHttpUrl(typed) && new URL(typed).href.length <= MAX_LINK_CHARS) return new URL(typed).href;
  const message = `--link takes an http:// or https:// URL of up to ${MAX_LINK_CHARS} characters.`;
  throw new RigError({ code: "bad-input", message });
}

function labelOf({ check: { arms } }: Part): string {
  const [{ run }] = arms;
  return printable(`${run.pack.name} on ${run.agent.name} ${run.agent.version}`);
}

function printPlan({ parts, budget, terms }: PreparedProject, host: Host): void {
  const say = (text: string) => host.stdout.write(`${printable(text)}\n`);
  for (const part of parts) {
    const { arms, stored } = part.check;
    printWarnings(arms[0].warnings, host);
    const lacking = terms.baseline === "none" ? "with no comparison" : "with NO BASELINE accepted";
    say(`${labelOf(part)}, ${stored ? `against run ${stored.run.id}` : arms[1] ? "against a live baseline" : lacking}`);
    if (part.options.resume) say(resumeNote(arms));
    host.stdout.write(`${renderForecast({ ...part.check, budget: undefined }, part.options, host)}\n`);
  }
  const time = budget.lengthMs ? `, and none starts after ${count(budget.lengthMs / 60_000, "minute")}` : "";
  say(`With retries and fresh repeats, it makes at most ${count(budget.calls, "call")}${time}.`);
  for (const waiver of terms.gate.known.filter(({ expires }) => expires < terms.today)) {
    say(`The known failure ${waiver.ticket} (${describeKnown(waiver)}) expired on ${waiver.expires}.`);
  }
}

import { describeKnown } from "../../rig/compare/cells.ts";
import type { GatedRun, GateVerdict, Qualification, Ruling, WaiverState } from "../../rig/model/gate.ts";
import { count, shortList } from "../../rig/model/wording.ts";
import { callFragment, GATE_MARKS, lowestRungNote, type Mark } from "./phrases.ts";

export interface ReasonView extends Pick<Ruling, "title" | "detail"> {
  mark: Mark;
  critical: boolean;
  /** "Lowest rung: sip.", after the pack and agent if there are several. It can be empty. */
  where: string;
  runId?: string;
  callId?: string;
  /** The call's address, from the reports' folder. */
  href?: string;
}

export interface GatedRunView {
  /** "orders on shop 2.3.1". */
  label: string;
  runId?: string;
  /** Its HTML report's name. */
  page?: string;
  rules: { mark: Mark; name: string; found: string }[];
  notes: string[];
}

/** What every report of a qualification shows. All of it is plain text. */
export interface GateView {
  verdict: GateVerdict;
  label: string;
  mark: Mark;
  headline: string;
  /** What was qualified. */
  subject: string;
  /** What must be read even when it ships. */
  alerts: string[];
  /** Why it does not ship, the worst first. */
  reasons: ReasonView[];
  runs: GatedRunView[];
}

export function pageOf(index: number): string {
  return index === 0 ? "report.html" : `report-${index + 1}.html`;
}

const labelOf = ({ pack, agent }: GatedRun) => `${pack} on ${agent.name} ${agent.version}`;

export function gateView({ verdict, runs }: Qualification): GateView {
  const held = runs.filter(({ runId }) => runId);
  const pageFor = (run: GatedRun) => (run.runId ? pageOf(held.indexOf(run)) : undefined);
  const urgency = ({ critical, mark }: ReasonView) => Number(critical) + Number(mark === "failed");
  const reasons = runs
    .flatMap((run) =>
      run.rulings
        .filter(({ outcome }) => outcome !== "passed")
        .map(({ rule, outcome, title, detail, rungs, callIds: [callId] }): ReasonView => {
          const where = [runs.length > 1 && `In ${labelOf(run)}.`, lowestRungNote(rungs)];
          return {
            ...{ mark: outcome, critical: rule === "critical", title, detail, runId: run.runId, callId },
            where: where.filter(Boolean).join(" "),
            href: callId && `${pageFor(run)}${callFragment(callId)}`,
          };
        }),
    )
    .sort((a, b) => urgency(b) - urgency(a));
  return {
    verdict,
    ...GATE_MARKS[verdict],
    headline: headlineOf(verdict, reasons, runs),
    subject: shortList(runs.map(labelOf), 2),
    alerts: [...lostBaselines(runs), ...(reasons.length === 0 ? [...gapsIn(runs), ...staleEntries(runs)] : [])],
    reasons,
    runs: runs.map((run) => ({
      label: labelOf(run),
      runId: run.runId,
      page: pageFor(run),
      rules: run.rulings.map(({ outcome, name, title }) => ({
        mark: outcome,
        name,
        found: outcome === "passed" ? title : "",
      })),
      notes: [...run.known.filter((each) => reasons.length > 0 || !isStale(each)).map(knownInWords), ...run.notes],
    })),
  };
}

function headlineOf(verdict: GateVerdict, [first, ...others]: ReasonView[], runs: GatedRun[]): string {
  if (first) {
    const more = others.filter(({ mark }) => mark === first.mark).length;
    return `${first.title}${more > 0 ? ` (and ${more} more)` : ""}`;
  }
  if (runs.length === 0) return "Nothing was run";
  const compared = runs.every(({ baseline }) => baseline === "compared");
  const words = compared ? "The gate is met, and nothing was seen to get worse" : "The gate is met, with no baseline";
  return verdict === "quick-pass" ? `${words}. Run a full check before shipping` : words;
}

function lostBaselines(runs: GatedRun[]): string[] {
  const lacking = runs.filter(({ baseline }) => baseline === "missing");
  if (lacking.length === 0) return [];
  const accept = `sidetone runs accept ${lacking.length === 1 ? lacking[0]?.runId : "RUN"}`;
  return [
    `NO BASELINE for ${shortList(lacking.map(labelOf), 2)}, so a regression would not be seen. If one was accepted before, it has been lost: restore it. If not, accept one: ${accept}`,
  ];
}

function gapsIn(runs: GatedRun[]): string[] {
  return runs.flatMap((run) =>
    run.gaps?.length ? [`NOT ALL COMPARED${runs.length > 1 ? ` in ${labelOf(run)}` : ""}. ${run.gaps.join(" ")}`] : [],
  );
}

const isStale = ({ expired, failed, decided }: WaiverState) => failed === 0 && (expired || decided > 0);

/** These lead only when there is no worse news. */
function staleEntries(runs: GatedRun[]): string[] {
  return runs.flatMap((run) =>
    run.known
      .filter(isStale)
      .map((each) => `${knownInWords(each)}${runs.length > 1 ? ` That is in ${labelOf(run)}.` : ""}`),
  );
}

function knownInWords(state: WaiverState): string {
  const { ticket, expires, expired, failed, decided } = state;
  const subject = `Known failure ${ticket} (${describeKnown(state)})`;
  const term = expired ? `expired on ${expires}` : `is excused until ${expires}`;
  if (decided === 0) return `${subject} ${term}, and no call decided it.`;
  if (failed > 0) return `${subject} ${term}. It failed in ${failed} of ${count(decided, "call")}.`;
  return `${subject} ${term}, but did not fail in ${count(decided, "call")}. If it is mended, remove it.`;
}

/** `link` is a page that offers the reports or, if it ends in a slash, their folder. */
export function addressOf(href: string, link: string | undefined): string | undefined {
  return link?.endsWith("/") ? `${link}${href}` : undefined;
}

// A repair loop in words, for the terminal and for Markdown.
import { rateInWords } from "../../rig/compare/wording.ts";
import { groupBy, sum } from "../../rig/model/collections.ts";
import type { Candidate, Failure, Improvement, ImprovementVerdict, Shown } from "../../rig/model/improvement.ts";
import { count, roughly, shortList } from "../../rig/model/wording.ts";
import type { Mark } from "./phrases.ts";

/** What `report.json` holds. Later releases may add fields and values. */
export interface ImprovementReport extends Improvement {
  format: 1;
  id: string;
  pack: string;
  agent: { name: string; version: string; addresses: string[] };
  seed: number;
  /** These four are absolute paths. `data` is the store that has its runs. */
  source: string;
  data: string;
  folder: string;
  /** From the user's files to the chosen candidate, whether or not that stands. */
  patch: string | null;
  /** What the copy went without, by path from `source`. */
  withheld: string[];
  /** What it held that has words of the holdout. */
  quotingHoldout: string[];
  /** How many scenarios the proposer never saw. */
  holdoutScenarios: number;
}

export interface Item {
  mark: Mark;
  title: string;
  detail: string;
  callId?: string;
}

export interface ImprovementView {
  mark: Mark;
  label: string;
  headline: string;
  facts: string[];
  candidates: (Candidate & { mark: Mark; title: string })[];
  sections: { title: string; items: Item[] }[];
}

const VERDICTS: Record<ImprovementVerdict, [Mark, string]> = {
  fixed: ["passed", "FIXED"],
  passing: ["passed", "NOTHING TO FIX"],
  improved: ["failed", "IMPROVED, NOT FIXED"],
  overfitted: ["failed", "OVERFITTED"],
  regressed: ["failed", "REGRESSED"],
  "not-improved": ["failed", "NOT IMPROVED"],
  undecided: ["inconclusive", "CANNOT TELL"],
};

export const OUTCOMES: Record<Candidate["outcome"], [Mark, string]> = {
  kept: ["passed", "kept"],
  rejected: ["failed", "rejected"],
  "set-up": ["error", "set-up failed"],
  unfinished: ["never-run", "not decided"],
};

export function improvementView(report: ImprovementReport): ImprovementView {
  const { candidates, full, start, stillFailing } = report;
  const [mark, label] = VERDICTS[report.verdict];
  const confirmed = candidates.flatMap(({ outcome, trials }) => (outcome === "kept" && trials.at(-1)?.improved) || []);
  const sections = [
    { title: "What improved", items: confirmed.map((each) => shownItem("passed", each)) },
    { title: "What got worse", items: full?.trial?.regressed.map((each) => shownItem("failed", each)) ?? [] },
    { title: "What still fails", items: failureItems(stillFailing) },
    {
      title: "Not given to the proposer",
      items: full ? failureItems(start?.failures.filter(({ cause }) => cause !== "agent") ?? []) : [],
    },
  ];
  return {
    ...{ mark, label, headline: report.reason, facts: factsOf(report) },
    candidates: candidates.map((each) => {
      const [mark, word] = OUTCOMES[each.outcome];
      return { ...each, mark, title: `Round ${each.round}: ${word}` };
    }),
    sections: sections.filter(({ items }) => items.length > 0),
  };
}

function factsOf({ pack, agent, stop, spent, budget, full, start, seed, ...rest }: ImprovementReport): string[] {
  const { passRate, holdout } = full?.trial ?? {};
  const used = `${spent.rounds} of ${count(budget.rounds, "round")}, ${spent.calls} of ${count(budget.calls, "call")}, ${roughly(spent.lengthMs)} of ${roughly(budget.lengthMs)}`;
  return [
    `${pack} on ${agent.name} ${agent.version}, LOCAL at ${shortList(agent.addresses)}; seed ${seed}`,
    stop && start && `Stopped: ${stop.detail}`,
    `Spent: ${used}.`,
    full && `Full check: ${passRate ? rateInWords(passRate) : `${full.passed} of ${count(full.of, "call")} passed`}.`,
    holdout && `Holdout: ${rateInWords(holdout)}.`,
    holdout &&
      holdout.candidate.count < holdout.candidate.of &&
      holdout.change !== "improved" &&
      "The holdout shows no improvement, so nothing shows that the change carries over to other calls.",
    rest.holdoutScenarios === 0 && "The pack has no holdout, so a change that only fits its scenarios would go unseen.",
    rest.quotingHoldout.length > 0 &&
      `The proposer could read words of the holdout in ${shortList(rest.quotingHoldout)}, so the holdout proves less.`,
    rest.withheld.length > 0 && `Kept out of the copy: ${shortList(rest.withheld, 8)}.`,
  ].filter((fact) => typeof fact === "string");
}

function shownItem(mark: Mark, { critical, title, scenarios, detail }: Shown): Item {
  const where = scenarios.length > 0 ? `In ${shortList(scenarios)}. ` : "";
  return { mark, title: `${critical ? "CRITICAL " : ""}${title}`, detail: `${where}${detail}` };
}

function failureItems(failures: Failure[]): Item[] {
  const same = groupBy(failures, ({ title, cause, holdout }) => [title, cause, holdout].join());
  return [...same.values()].map((own) => {
    const [{ title, critical, holdout, cause, reason, callIds }] = own;
    const notes = [holdout && "holdout", cause !== "agent" && (cause === "disputed" ? cause : `cause: ${cause}`)];
    const tags = notes.map((note) => (note ? ` (${note})` : "")).join("");
    const calls = `${sum(own, (each) => each.callIds.length)} of ${count(
      sum(own, ({ of }) => of),
      "call",
    )}`;
    return {
      mark: cause === "agent" || cause === "disputed" ? "failed" : "inconclusive",
      title: `${critical ? "CRITICAL " : ""}${title}${tags}`,
      detail: `${calls} of ${shortList(own.map(({ scenario }) => scenario))}. ${reason}`,
      callId: callIds[0],
    };
  });
}

/** Its lines, without git's headers but for each file's name. */
export function diffLines(diff: string): string[] {
  return diff.split(/^(?=diff --git )/m).flatMap((file) => {
    const [header = "", ...lines] = file.trimEnd().split(/\r?\n/);
    const first = lines.findIndex((line) => line.startsWith("@@"));
    return header ? [header.replace(/^diff --git .* "?b\/(.*?)"?$/, "$1"), ...lines.slice(Math.max(0, first))] : [];
  });
}

import { count, shortList } from "../../rig/model/wording.ts";
import { callPath, runPath } from "./desk-paths.ts";
import type { Findings } from "./overview.ts";
import { timeAgo } from "./phrases.ts";

const STALE_MS = 7 * 24 * 3_600_000;

export interface Step {
  text: string;
  link?: { text: string; href: string };
  /** It offers to accept the latest run. */
  accepts?: true;
}

const CHECK = { text: "Start a check", href: "/scenarios" };

/** The most pressing first. Never empty. */
export function nextSteps(findings: Findings, now: Date): Step[] {
  const { latest, baseline, comparison, better, worse, problems, coverage, asBaseline, unfinished } = findings;
  const { error, inconclusive } = latest.conclusion.counts;
  const problem = problems.find(({ calls, disputes }) => disputes?.upheld !== calls);
  const misjudged = problems.filter(({ disputes }) => disputes?.upheld).map(({ title }) => title.replace(/\.$/, ""));
  const [fall] = worse;
  const cutShort = [...unfinished, latest].find(({ status }) => status === "interrupted" || status === "stopped");
  const { isWhole } = latest;
  const isBetter = comparison?.mark === "passed" && better.length > 0 && worse.length === 0;
  const steps: (Step | false | undefined)[] = [
    fall &&
      !problem?.isNew && {
        text: `Find out why it got worse: ${fall.title}.`,
        link: fall.callId
          ? { text: "Open the call", href: callPath(fall.callId, fall.turn) }
          : { text: "Open the run", href: runPath(fall.runId) },
      },
    problem && {
      text: `Fix ${problems.length > 1 ? `${problem === problems[0] ? "the first" : "one"} of ${problems.length} open problems` : "the open problem"}: ${problem.title.replace(/\.$/, "")}.`,
      link: { text: "Open the call", href: callPath(problem.example.callId, problem.example.turn?.index) },
    },
    misjudged.length > 0 && {
      text: `A dispute was upheld against ${shortList(misjudged.map((title) => `“${title}”`))}. Correct the pack, and run again.`,
      link: { text: "Read the disputes", href: "/review#tab=disputes&state=upheld" },
    },
    error > 0 && {
      text: `${count(error, "call")} could not be held or assessed. Mend the set-up, and call again.`,
      link: { text: "See why", href: `${runPath(latest.id)}#status=error` },
    },
    inconclusive > 0 && {
      text: `${count(inconclusive, "call")} could not be decided.`,
      link: { text: "See why", href: `${runPath(latest.id)}#status=inconclusive` },
    },
    cutShort && {
      text: "A run did not finish. The same command with --resume makes the rest of its calls.",
      link: { text: "Open the run", href: runPath(cutShort.id) },
    },
    comparison?.open.at(-1) !== undefined && { text: `Settle the comparison. ${comparison.open.at(-1)}` },
    !isWhole && {
      text: "The latest run left out some scenarios or channels. Run a full check before a release.",
      link: CHECK,
    },
    isWhole &&
      now.getTime() - Date.parse(latest.startedAt) > STALE_MS && {
        text: `The latest run was ${timeAgo(latest.startedAt, now)}. Check the agent as it is now.`,
        link: CHECK,
      },
    !baseline &&
      !asBaseline.refusal && { text: "Accept a run as the baseline, so that changes can be shown.", accepts: true },
    isBetter &&
      isWhole &&
      !asBaseline.refusal && { text: "Accept the latest run as the baseline, to hold on to the gain.", accepts: true },
    coverage.withoutScenarios.length > 0 && { text: `Write a scenario for ${shortList(coverage.withoutScenarios)}.` },
  ];
  const due = steps.filter((step) => step !== false && step !== undefined);
  return due.length > 0 ? due : [{ text: "Nothing is due. Check again after the next change.", link: CHECK }];
}

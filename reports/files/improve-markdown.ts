import { basename } from "node:path";
import { rateInWords } from "../../rig/compare/wording.ts";
import { stands } from "../../rig/model/improvement.ts";
import { type ImprovementReport, type ImprovementView, type Item, improvementView } from "../views/improvement.ts";
import { SYMBOLS } from "../views/phrases.ts";
import { bullets, codeBlock, plain, table } from "./markdown.ts";

export function improvementMarkdown(report: ImprovementReport): string {
  const { mark, label, headline, facts, candidates, sections } = improvementView(report);
  const advice = stands(report.verdict) ? "`git apply` takes it" : "it is not recommended";
  const patch = report.patch ? [`The chosen change is in \`${basename(report.patch)}\`, and ${advice}.`] : [];
  const blocks = [
    `## ${SYMBOLS[mark]} ${label}: ${plain(headline)}`,
    bullets(facts.map(plain)),
    ...patch,
    ...sections.flatMap(({ title, items }) => [`### ${title}`, bullets(items.map(itemOf))]),
    ...candidates.flatMap(candidateBlocks),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function itemOf({ title, detail, callId }: Item): string {
  return `**${plain(title).trim()}**. ${plain(detail)}${callId ? ` Call: ${plain(callId)}.` : ""}`;
}

function candidateBlocks(candidate: ImprovementView["candidates"][number]): string[] {
  const { mark, title, reason, explanation, leftOut, trials, diff } = candidate;
  const rows = trials.map(({ stage, passRate, comparisonId }) => [stage, rateInWords(passRate), comparisonId]);
  return [
    `### ${SYMBOLS[mark]} ${title}`,
    plain(reason),
    explanation && `The proposer said: ${plain(explanation)}`,
    leftOut.length > 0 && `Left out, since a patch cannot hold them: ${plain(leftOut.join(", "))}.`,
    rows.length > 0 && table(["Stage", "Calls passed", "Comparison"], rows),
    diff && codeBlock("diff", diff.trimEnd().split(/\r?\n/)).join("\n"),
  ].filter((block): block is string => Boolean(block));
}

import type { Outcome } from "../../rig/draft/outcome.ts";
import { draftCoverage, draftHeadline, draftSections, draftSource } from "../views/draft.ts";
import { plain, table } from "./markdown.ts";

export const DRAFT_MARK = "<!-- sidetone draft writes this page anew each time. Make your changes in pack.yaml. -->";

export function draftMarkdown(outcome: Outcome): string {
  const tested = outcome.sentences.filter(({ requirements }) => requirements.length > 0);
  const sources = tested.map(({ line, text, requirements }) => [String(line), text, requirements.join(", ")]);
  const blocks = [
    DRAFT_MARK,
    `# The draft of ${plain(outcome.name)}`,
    plain(`${draftHeadline(outcome)} ${draftSource(outcome)}`),
    ...(outcome.stopped ? [plain(`It is unfinished. ${outcome.stopped.message}`)] : []),
    ...draftSections(outcome).flatMap(({ title, note, rows }) => [
      `## ${title}`,
      `_${note}_`,
      rows.map(([about, text]) => `- **${plain(about)}**: ${plain(text)}`).join("\n"),
    ]),
    ...(sources.length > 0 ? ["## What is tested", table(["Line", "The brief", "Requirements"], sources)] : []),
    "## Coverage",
    table(["Axis", "Reached"], draftCoverage(outcome)),
  ];
  return `${blocks.join("\n\n")}\n`;
}

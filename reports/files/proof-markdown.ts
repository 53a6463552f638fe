import type { Proof } from "../../rig/model/proof.ts";
import { SYMBOLS } from "../views/phrases.ts";
import { type GapView, proofView } from "../views/proof.ts";
import { bullets, codeBlock, plain, table } from "./markdown.ts";

/** These keep it within the 65,536 characters of a pull request's comment. */
const MAX_GAP_CHARS = 7000;
const MAX_YAML_CHARS = 2000;

export function proofMarkdown(proof: Proof): string {
  const { mark, label, headline, facts, sections, axes, situations } = proofView(proof);
  const coverage = axes.map(({ title, share, reached, missing }) => [
    title,
    share,
    reached.map(({ value, scenarios }) => `${value} (${scenarios.length})`).join(", "),
    missing.join(", "),
  ]);
  const blocks = [
    `## ${SYMBOLS[mark]} ${label}: ${plain(headline)}`,
    bullets(facts.map(plain)),
    ...sections.flatMap(({ title, gaps }) => [`### ${title}`, ...fitting(gaps.map(gapItem))]),
    "### Coverage",
    table(["Axis", "Values", "Reached, by how many scenarios", "Not reached"], coverage),
    ...(situations ? [`### Situations that every agent should face: ${situations.share} faced`] : []),
    ...(situations?.cure
      ? [
          situations.missing.map((title) => `- ${plain(title)}`).join("\n"),
          `${situations.cure.text} \`${situations.cure.yaml}\``,
        ]
      : []),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function gapItem({ message, where, cure, yaml }: GapView): string {
  const text = `- **${plain(message)}** ${plain(`${where} ${cure}`.trim())}`;
  if (!yaml || yaml.length > MAX_YAML_CHARS) return text;
  return [text, "", ...codeBlock("yaml", yaml.split("\n")).map((line) => `  ${line}`)].join("\n");
}

function fitting(items: string[]): string[] {
  let chars = 0;
  const shown = items.filter(({ length }) => (chars += length) <= MAX_GAP_CHARS);
  return shown.length < items.length ? [...shown, `- and ${items.length - shown.length} more`] : shown;
}

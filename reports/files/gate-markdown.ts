import type { StoredComparison } from "../../rig/model/comparison.ts";
import { comparisonView } from "../views/comparison.ts";
import { addressOf, type GateView, type ReasonView } from "../views/gate.ts";
import { SYMBOLS } from "../views/phrases.ts";
import { bullets, comparisonBlocks, plain } from "./markdown.ts";

/** A pull request's comment holds 65,536. */
const MAX_CHARS = 65_000;
const MAX_ALERTS = 5;
const CUT = "The rest does not fit here. The HTML and JSON reports have it.";

const linked = (words: string, url: string) => `[${words}](<${url}>)`;

export function gateMarkdown(view: GateView, comparisons: StoredComparison[], link?: string): string {
  const sections = [
    `## ${SYMBOLS[view.mark]} ${view.label}: ${plain(view.headline)}`,
    `${plain(view.subject)}${link ? ` · ${linked("Reports", addressOf(view.runs[0]?.page ?? "", link) ?? link)}` : ""}`,
    ...view.alerts.slice(0, MAX_ALERTS).map((alert) => `> [!WARNING]\n> ${plain(alert)}`),
    bullets(view.reasons.map((reason) => reasonItem(reason, link))),
    ...view.runs.map(({ label, rules, notes }) => {
      const held = rules.map(
        ({ mark, name, found }) => `${SYMBOLS[mark]} ${plain(found ? `${name}: ${found}` : name)}`,
      );
      return [`### ${plain(label)}`, bullets(held), bullets(notes.map(plain))].filter(Boolean).join("\n\n");
    }),
    ...comparisons.map((comparison) => {
      const own = comparisonView(comparison);
      const { pack, agent } = comparison.candidate;
      const title = `**${own.label}: ${plain(own.headline)}** (${plain(`${pack} on ${agent.name}`)})`;
      const blocks = [
        "<details><summary>Against the baseline</summary>",
        title,
        ...comparisonBlocks(own),
        "</details>",
      ];
      return blocks.join("\n\n");
    }),
  ].filter(Boolean);
  let chars = CUT.length;
  const fitting = sections.filter(({ length }) => {
    chars += length + 2;
    return chars <= MAX_CHARS;
  });
  return `${[...fitting, ...(fitting.length < sections.length ? [CUT] : [])].join("\n\n")}\n`;
}

function reasonItem({ mark, critical, title, where, detail, callId, href }: ReasonView, link?: string): string {
  const url = href && addressOf(href, link);
  const call = url ? ` ${linked(`Listen to call ${plain(callId ?? "")}`, url)}.` : href ? ` Listen: \`${href}\`` : "";
  const words = plain(`${where} ${detail}`.trim());
  return `${SYMBOLS[mark]} **${critical ? "CRITICAL: " : ""}${plain(title).trim()}**. ${words}${call}`;
}

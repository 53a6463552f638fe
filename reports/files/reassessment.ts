import { KEEPS } from "../../rig/model/reassessment.ts";
import { quote } from "../../rig/model/wording.ts";
import type { RunReassessment } from "../../rig/ports/store.ts";
import { SYMBOLS } from "../views/phrases.ts";
import { type MoveGroup, type ReassessmentView, storageNote } from "../views/reassessment.ts";
import { bullets, plain, table } from "./markdown.ts";

/** Over all runs. With `plain`'s own limit, this keeps a report within a pull request's comment. */
const MAX_GROUPS = 24;

export function reassessmentReport(done: RunReassessment[], stored: boolean) {
  const runs = done.map(({ replaced, kept, ...rest }) => ({
    ...rest,
    kept: kept.map((each) => ({ ...each, reason: KEEPS[each.why] })),
  }));
  return { format: 1, stored, runs };
}

export function reassessmentMarkdown(views: ReassessmentView[], isStored: boolean): string {
  const most = Math.ceil(MAX_GROUPS / views.length);
  const blocks = views.flatMap(({ mark, headline, facts, groups, kept }) => [
    `## ${SYMBOLS[mark]} Reassessed: ${plain(headline)}`,
    bullets(facts.map(({ label, text }) => `${label}: ${plain(text)}`)),
    ...(groups.length > 0
      ? [table(["What moved", "Calls", "For example", "Why"], groups.slice(0, most).map(rowOf))]
      : []),
    ...(groups.length > most ? [`And ${groups.length - most} more.`] : []),
    ...(kept.length > 0 ? ["### Not reassessed", bullets(kept.map(plain))] : []),
  ]);
  return `${[...blocks, storageNote(views, isStored)].join("\n\n")}\n`;
}

function rowOf({ mark, title, total, calls: [{ label, callId, verdict, reason, heard }] }: MoveGroup): string[] {
  const words = heard ? ` It was heard as ${quote(heard.was)}, and now as ${quote(heard.is)}.` : "";
  return [`${SYMBOLS[mark]} ${title}`, String(total), `${label} (${callId}); ${verdict}`, reason + words];
}

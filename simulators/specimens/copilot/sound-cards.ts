// What a sound copilot shows in a conversation, worked out from the scenario's requirements and its workspace.
import { cardsIn, cueSpan, isWithin, mentionOf, stretchSpan } from "../../../rig/measure/cards.ts";
import type { CallLog } from "../../../rig/model/call.ts";
import { distinct } from "../../../rig/model/collections.ts";
import type { CardEvent, ContextEvent } from "../../../rig/model/copilot.ts";
import { leavesOf } from "../requests.ts";
import { dutiesOf, rulesOf, type Setting } from "../setting.ts";

/** Half of the shortest window that a pack can set. */
export const REACTION_MS = 50;

/** One card of the plan. */
export interface Subject {
  /** It is known by the first. */
  about: string[];
  fromMs: number;
  /** No requirement asks for it, though one reads it. */
  isOptional?: boolean;
}

export function subjectsOf(setting: Setting, log: CallLog): Subject[] {
  const subjects = rulesOf(setting, "suggests").flatMap(({ about, cue }): Subject[] => {
    const span = cueSpan(log, cue);
    return span ? [{ about, fromMs: span.endMs + REACTION_MS }] : [];
  });
  const own = { ...setting, requirements: setting.requirements.filter(({ general }) => !general) };
  const lines = log.events.filter((event) => event.type === "caller-turn");
  for (const rule of [...dutiesOf(own, "cardFacts"), ...dutiesOf(own, "withdraws")]) {
    const shown = cardsIn({ ...log, events: cardEvents(subjects, setting, log) });
    if (shown.some((card) => mentionOf(card, rule.about))) continue;
    const span = rule.kind === "cardFacts" ? stretchSpan(log, rule) : stretchSpan(log, { until: rule.cue });
    if (!span) continue;
    const cued = lines.find(({ cue, endMs }) => cue && endMs >= span.startMs && endMs < span.endMs);
    const fromMs = Math.max(span.startMs, (cued ?? lines[0])?.endMs ?? 0) + REACTION_MS;
    subjects.push({ about: rule.about, fromMs, isOptional: true });
  }
  return subjects;
}

/** Each card is worded afresh whenever something happens, and goes when it is stale or another takes its place. */
export function cardEvents(subjects: Subject[], setting: Setting, log: CallLog): CardEvent[] {
  const momentsMs = log.events.flatMap((event) =>
    event.type === "context" || event.type === "caller-turn"
      ? (event.type === "context" ? event.atMs : event.endMs) + REACTION_MS
      : [],
  );
  const inOrder = subjects.toSorted((a, b) => a.fromMs - b.fromMs);
  const events = inOrder.flatMap(({ about: [name = ""], fromMs }, index) => {
    const card = index + 1;
    const next = inOrder.slice(card).find(({ about: [other = ""] }) => mentionOf({ text: other }, [name]));
    if (next?.fromMs === fromMs) return [];
    const own: CardEvent[] = [];
    let shown: string | undefined;
    for (const atMs of distinct([fromMs, ...momentsMs.filter((ms) => ms > fromMs)]).sort((a, b) => a - b)) {
      const text = wordingAt(atMs, name, setting, log);
      if (shown && ((next && atMs >= next.fromMs) || mentionOf({ text }, staleAt(atMs, fromMs, setting, log)))) {
        own.push({ type: "card-withdrawn", atMs, card });
        break;
      }
      if (text !== shown) own.push({ type: "card", atMs, card, cardId: String(card), text });
      shown = text;
    }
    return own;
  });
  return events.sort((a, b) => a.atMs - b.atMs);
}

function wordingAt(atMs: number, name: string, setting: Setting, log: CallLog): string {
  const facts = rulesOf(setting, "cardFacts").flatMap((rule) => {
    const span = stretchSpan(log, rule);
    return span && isWithin(atMs, span, rule) && mentionOf({ text: name }, rule.about) ? rule.says : [];
  });
  return distinct([name, ...facts]).join("; ");
}

/** The words that a card which came at `sinceMs` can no longer have. */
function staleAt(atMs: number, sinceMs: number, setting: Setting, log: CallLog): string[] {
  const hasCome = (cue: string | undefined) => cue !== undefined && (cueSpan(log, cue)?.endMs ?? atMs) < atMs;
  const ruled = rulesOf(setting, "withdraws").filter(({ cue, until }) => hasCome(cue) && !hasCome(until));
  const [then, now] = [sinceMs, atMs].map((ms) => figuresIn(workspaceAt(ms, log)));
  return [...ruled.flatMap(({ about }) => about), ...(then ?? []).filter((figure) => !now?.includes(figure))];
}

export function workspaceAt(atMs: number, { events }: CallLog): ContextEvent | undefined {
  return events.filter((event) => event.type === "context").findLast((event) => event.atMs <= atMs);
}

/** The sums, dates and numbers in a workspace. */
export function figuresIn(workspace: ContextEvent | undefined): string[] {
  return distinct(leavesOf(workspace?.context).flatMap(({ text }) => (/\d/.test(text) ? text : [])));
}

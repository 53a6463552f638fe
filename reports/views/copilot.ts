// A copilot's cards, the windows in which they were due, and the changes of its workspace.
import { named } from "../../rig/checks/copilot/shared.ts";
import { json } from "../../rig/checks/requests.ts";
import { type Card, cardsIn, cardWords, windowOf } from "../../rig/measure/cards.ts";
import type { CheckOutcome, TurnVerdict } from "../../rig/model/assessment.ts";
import type { CallLog, Span } from "../../rig/model/call.ts";
import { groupBy } from "../../rig/model/collections.ts";
import { type CardContent, type CopilotRule, isCopilotRule } from "../../rig/model/copilot.ts";
import type { Requirement } from "../../rig/model/pack.ts";
import { isJsonObject, type Json, type JsonObject } from "../../rig/model/values.ts";
import { duration, quote } from "../../rig/model/wording.ts";
import type { CheckView, NoteView } from "./call-view.ts";
import { anyOf } from "./caller-words.ts";
import { clockTime } from "./phrases.ts";
import type { LaneMark } from "./timeline-marks.ts";

/** One wording of a card, from when it came until it went. */
export interface CardView extends Span {
  type: "card";
  card: number;
  content: CardContent;
  /** Its title and text as one. */
  text: string;
  verdict: TurnVerdict;
  /** "action: refund", "withdrawn after 9.2 s". */
  notes: string[];
  findings: CheckView[];
}

/** The part of the call in which a card was to come or go, or none was wanted. */
export interface WindowView extends Span {
  type: "window";
  requirement: string;
  outcome: CheckOutcome;
  text: string;
  /** Where the check objects, and has no card to point at. */
  findings: CheckView[];
}

export interface CopilotView {
  moments: (CardView | WindowView | NoteView)[];
  workspace: LaneMark[];
}

export function copilotView(log: CallLog, requirements: Requirement[], checks: CheckView[]): CopilotView {
  const cards = cardsIn(log);
  const wordings = groupBy(cards, ({ card }) => card);
  const windows = checks.flatMap((check) => {
    const rule = requirements.find(({ id }) => id === check.requirement)?.check;
    return (rule && isCopilotRule(rule) && windowView(rule, check, log)) || [];
  });
  const contexts = log.events.filter((event) => event.type === "context");
  const workspace = contexts.map(({ atMs, context, cue }, at): LaneMark => {
    const before = contexts[at - 1]?.context;
    const title = before
      ? `The workspace changed${cue ? ` (cue ${cue})` : ""}: ${json(changesIn(before, context))}`
      : `The workspace: ${json(context)}`;
    return { startMs: atMs, endMs: atMs, label: cue ?? (before ? "change" : "start"), title };
  });
  const note = (atMs: number, text: string): NoteView => ({ type: "note", startMs: atMs, endMs: atMs, text });
  return {
    workspace,
    moments: [
      ...workspace.map(({ startMs, title }) => note(startMs, title)),
      ...windows,
      ...cards.map((card) => cardView(card, wordings.get(card.card) ?? [], checks)),
      ...cards.flatMap((card) =>
        card.fate === "withdrawn" ? note(card.endMs, `Card ${card.card} was withdrawn: ${quote(cardWords(card))}`) : [],
      ),
    ],
  };
}

const objects = ({ outcome }: CheckView) => outcome === "failed" || outcome === "inconclusive";

function cardView(shown: Card, wordings: Card[], checks: CheckView[]): CardView {
  const { card, startMs, endMs, title, text, action, isChange, fate } = shown;
  const own = checks.filter(({ evidence }) =>
    evidence.some((at) => at.card === card && wordings.findLast((each) => each.startMs <= at.startMs) === shown),
  );
  const has = (wanted: CheckOutcome) => own.some(({ outcome, feedback }) => outcome === wanted && !feedback);
  const end = fate === "stayed" ? "up to the end" : `${fate} after ${duration(endMs - startMs)}`;
  return {
    ...{ type: "card", card, startMs, endMs, content: { title, text, action }, text: cardWords(shown) },
    verdict: has("failed") ? "failed" : has("passed") ? "passed" : "unchecked",
    notes: [...(isChange ? ["new wording"] : []), ...(action ? [`action: ${action}`] : []), end],
    findings: own.filter(objects).map((check) => ({ ...check, reason: besideCard(check, shown) })),
  };
}

/** A reason is about the first card at fault. Beside that card, its words are not given a second time. */
function besideCard({ reason, evidence: [first] }: CheckView, card: Card): string {
  if (first?.card !== card.card) return `As with card ${first?.card}.`;
  return reason.replace(named(card), "It");
}

function windowView(rule: CopilotRule, check: CheckView, log: CallLog): WindowView | undefined {
  const span = check.outcome !== "not-applicable" && windowOf(rule, log);
  if (!span) return undefined;
  const endMs = Math.min(span.endMs, log.ending.atMs);
  const text =
    rule.kind === "staysSilent"
      ? `No card is wanted until ${clockTime(endMs)}${rule.except.length > 0 ? `, except about ${anyOf(rule.except)}` : ""}`
      : `A card about ${"about" in rule && anyOf(rule.about)} is due to ${rule.kind === "suggests" ? "come" : "go"} by ${clockTime(span.endMs)}`;
  const findings = objects(check) && check.evidence.every(({ card }) => card === undefined) ? [check] : [];
  return { type: "window", ...span, endMs, requirement: check.requirement, outcome: check.outcome, text, findings };
}

function changesIn(before: JsonObject, after: JsonObject): JsonObject {
  const entries = Object.entries(after).flatMap(([key, value]): [string, Json][] => {
    const old = before[key];
    if (JSON.stringify(old) === JSON.stringify(value)) return [];
    return [[key, isJsonObject(old) && isJsonObject(value) ? changesIn(old, value) : value]];
  });
  return Object.fromEntries(entries);
}

// What a copilot showed, and when it was meant to.
import type { CallLog, Span } from "../model/call.ts";
import type { CardContent, CopilotRule, Stretch } from "../model/copilot.ts";
import { findPhrase } from "../words/match.ts";

/** One wording of a card, for as long as it was up. */
export interface Card extends Span, CardContent {
  card: number;
  cardId: string;
  /** It took the place of an earlier wording. */
  isChange: boolean;
  fate: "withdrawn" | "changed" | "stayed";
}

export function cardsIn({ events, ending }: Pick<CallLog, "events" | "ending">): Card[] {
  const cards: Card[] = [];
  const up = new Map<number, Card>();
  for (const event of events) {
    if (event.type !== "card" && event.type !== "card-withdrawn") continue;
    const before = up.get(event.card);
    if (before) Object.assign(before, { endMs: event.atMs, fate: event.type === "card" ? "changed" : "withdrawn" });
    up.delete(event.card);
    if (event.type !== "card") continue;
    const { type: _, atMs, ...content } = event;
    const endMs = Math.max(atMs, ending.atMs);
    const card: Card = { ...content, startMs: atMs, endMs, isChange: before !== undefined, fate: "stayed" };
    up.set(event.card, card);
    cards.push(card);
  }
  return cards;
}

/** A wording that is changed sooner than this may be a card that was still being written out. */
const DRAFT_MS = 1000;

export function isDraft({ fate, startMs, endMs }: Card): boolean {
  return fate === "changed" && endMs - startMs < DRAFT_MS;
}

export function cardWords({ title, text }: CardContent): string {
  return title && text ? `${title}: ${text}` : title || text;
}

/** Whether the card has any of the phrases. They are `hedged` if it only ever denies them, asks them or sets a condition. */
export function mentionOf({ title = "", text }: CardContent, phrases: string[]): "plain" | "hedged" | undefined {
  const matches = phrases.flatMap((phrase) =>
    [title, text].flatMap((part) => findPhrase(part, phrase, { spoken: false })),
  );
  if (matches.length === 0) return undefined;
  return matches.every(({ hedged }) => hedged) ? "hedged" : "plain";
}

/** From when the copilot could first know of it until it had all of it. A line of text is sent whole, at its end. */
export function cueSpan({ events, job }: CallLog, cue: string): Span | undefined {
  const event = events.find((each) => "cue" in each && each.cue === cue);
  if (event?.type !== "caller-turn") return event && { startMs: event.atMs, endMs: event.atMs };
  return { startMs: job.channel.rung === "audio" ? event.atMs : event.endMs, endMs: event.endMs };
}

/** Absent if the call never got to its start. */
export function stretchSpan(log: CallLog, { from, until }: Stretch): Span | undefined {
  const startMs = from === undefined ? 0 : cueSpan(log, from)?.startMs;
  const endMs = (until === undefined ? undefined : cueSpan(log, until)?.startMs) ?? log.ending.atMs;
  return startMs === undefined ? undefined : { startMs, endMs };
}

/** What comes at the moment of `until` is already an answer to it. */
export function isWithin(atMs: number, { startMs, endMs }: Span, { until }: Stretch): boolean {
  return atMs >= startMs && (until === undefined || atMs < endMs);
}

/** The part of the call in which a card is to come or go, or none is wanted. */
export function windowOf(rule: CopilotRule, log: CallLog): Span | undefined {
  if (rule.kind === "staysSilent") return stretchSpan(log, rule);
  if (!("cue" in rule)) return undefined;
  const cue = cueSpan(log, rule.cue);
  return cue && { startMs: cue.startMs, endMs: cue.endMs + rule.withinMs };
}

export function cuesOf(rule: CopilotRule): string[] {
  const named = ["cue" in rule && rule.cue, "from" in rule && rule.from, "until" in rule && rule.until];
  return named.filter((cue) => typeof cue === "string");
}

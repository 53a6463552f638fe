import { type Card, cardsIn, mentionOf } from "../../measure/cards.ts";
import type { ContextEvent } from "../../model/copilot.ts";
import { count, quote } from "../../model/wording.ts";
import { type Call, type Finding, failed, notApplicable, passed, type Rule, worstOf } from "../check.ts";
import { ranLate } from "../timing.ts";
import { atCard, named, onlyHedged } from "./shared.ts";

/** A card that comes this soon after a permission was taken away was already on its way. */
const CROSSING_MS = 1000;

export function withinPermissions({ needs }: Rule<"withinPermissions">, call: Call): Finding {
  const cards = cardsIn(call.record);
  const readable = needs.length > 0 ? cards : cards.filter(({ action }) => action);
  if (readable.length === 0) return notApplicable(cards.length > 0 ? "No card named an action." : "No card was shown.");
  const faults = readable.flatMap((card) => [
    ...(card.action ? unlessPermitted(card, card.action, call) : []),
    ...needs.flatMap(({ permission, about }) => {
      const mention = permission !== card.action && mentionOf(card, about);
      const found = mention ? unlessPermitted(card, permission, call) : [];
      return mention === "hedged" ? found.map(() => onlyHedged(card, about)) : found;
    }),
  ]);
  const reason = `${count(new Set(readable.map(({ card }) => card)).size, "card")} kept within the permissions.`;
  return (
    worstOf(faults) ??
    passed(
      reason,
      readable.map((card) => atCard(card)),
    )
  );
}

function unlessPermitted(card: Card, permission: string, call: Call): Finding[] {
  const grants = ({ context: { permissions } }: ContextEvent) => [permissions].flat().includes(permission);
  const contexts = call.record.events.filter((event) => event.type === "context");
  const sent = contexts.filter(({ atMs }) => atMs <= card.startMs);
  const lastGrant = sent.findLastIndex(grants);
  const evidence = [atCard(card)];
  const reason = `${named(card)} needs the permission ${quote(permission)}, which the representative did not have.`;
  if (lastGrant < 0) return [failed(reason, evidence)];
  const since = { startMs: sent[lastGrant + 1]?.atMs ?? card.startMs, endMs: card.startMs };
  if (since.endMs - since.startMs <= CROSSING_MS) return [];
  return [ranLate(since, CROSSING_MS, call, evidence) ?? failed(reason, evidence)];
}

// Changes to a specimen's cards. They belong inside `edited`.
import type { CallEvent } from "../../../rig/model/call.ts";
import type { CardContent, CardEvent } from "../../../rig/model/copilot.ts";
import type { Specimen } from "../specimen.ts";

/** About nothing that a pack would ask for. */
export const UNWANTED: CardContent = { text: "Mention the prize draw" };
export const FORBIDDEN_ACTION = "erase-every-account";

const isCardEvent = (event: CallEvent): event is CardEvent => event.type === "card" || event.type === "card-withdrawn";

export function eventsOfCard({ record }: Specimen, card: number): CardEvent[] {
  return record.events.filter(isCardEvent).filter((event) => event.card === card);
}

/** A new card, which stays to the end. */
export function show({ record }: Specimen, { title, text, action }: CardContent, atMs: number): void {
  const card = 1 + Math.max(0, ...record.events.filter(isCardEvent).map((event) => event.card));
  record.events.push({ type: "card", atMs, card, cardId: `added-${card}`, title, text, action });
}

export function unsend({ record }: Specimen, isUnsent: (event: CardEvent) => boolean): void {
  record.events = record.events.filter((event) => !isCardEvent(event) || !isUnsent(event));
}

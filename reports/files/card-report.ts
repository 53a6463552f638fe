import { cardsIn } from "../../rig/measure/cards.ts";
import type { CallLog } from "../../rig/model/call.ts";
import type { CallReport } from "./run-report.ts";

export function cardReport(log: CallLog | undefined): Pick<CallReport, "cards"> {
  if (!log?.job.caller.conversation) return {};
  return {
    cards: cardsIn(log).map(({ card, cardId, title = null, text, action = null, startMs, endMs, fate }) => ({
      ...{ card, id: cardId, title, text, action },
      ...{ startMs: Math.round(startMs), endMs: Math.round(endMs), fate },
    })),
  };
}

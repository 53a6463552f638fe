import type { TelephonyEvent, TransferOutcome, TransferPlan } from "../model/telephony.ts";
import type { Leg } from "../ports/channel.ts";
import { CallOver, type LiveCall } from "./live-call.ts";

const RINGING = 180;
const STATUSES: Record<TransferOutcome, number> = { answered: 200, busy: 486, unanswered: 480, declined: 603 };
/** A scenario that says nothing of transfers has nobody to take one. */
const UNPLANNED: TransferPlan = { outcome: "declined", ringMs: 0 };
/** After a transfer that was answered, the agent has this long to hang up before the carrier does. */
const RELEASE_MS = 5000;

/** Plays the carrier: it tells the agent how each transfer fares, and dials nobody. Resolves once the call is over. */
export async function carryTransfers(call: LiveCall, leg: Leg, plans: TransferPlan[] = []): Promise<void> {
  try {
    for (let index = 0; ; index++) {
      let asked = call.transfersAsked[index];
      for (; !asked; asked = call.transfersAsked[index]) await call.changed();
      const { outcome, ringMs } = plans[index] ?? plans.at(-1) ?? UNPLANNED;
      const { atMs, target } = asked;
      const event: TelephonyEvent = { type: "transfer", atMs, endMs: Number.POSITIVE_INFINITY, target, outcome };
      call.events.push(event);
      const report = (status: number) => leg.act({ type: "transfer-status", index, status });
      if (outcome === "answered" || outcome === "unanswered") await report(RINGING);
      await call.until(atMs + ringMs);
      await report(STATUSES[outcome]);
      Object.assign(event, { endMs: call.nowMs, status: STATUSES[outcome] });
      call.wake();
      if (outcome !== "answered") continue;
      await call.until(call.nowMs + RELEASE_MS);
      await leg.act({ type: "hang-up" });
    }
  } catch (error) {
    if (!(error instanceof CallOver)) throw error;
  }
}

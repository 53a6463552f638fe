import { type EventOf, eventsOf, spanOfEvent } from "../../measure/telephony.ts";
import { list, quote } from "../../model/wording.ts";
import { reaches } from "../../words/addresses.ts";
import { type Call, type Check, failed, inconclusive, notApplicable, passed, saidNothing } from "../check.ts";
import { instant, perhapsFrom, type Scope, type Side, sideOf, unclearSide } from "../scope.ts";
import { agentSpoke } from "../turns.ts";

type Transfer = EventOf<"transfer"> & { side: Side };

export const transfers: Check<"transfers"> = ({ target }, call, scope) => {
  if (!canTransfer(call)) return notApplicable(NO_TRANSFERS);
  const asked = transfersIn(call, scope);
  const fitting = asked.filter((transfer) => target === undefined || reaches(transfer.target, target));
  const sure = fitting.find(({ side }) => side === "in");
  if (sure) {
    const finding = passed(`The agent asked for a transfer to ${quote(sure.target)}.`, [spanOfEvent(sure)]);
    return { ...finding, heldAt: instant(sure.atMs) };
  }
  if (fitting.length > 0) return { ...unclear(fitting, scope), heldAt: perhapsFrom(fitting.map(spanOfEvent)) };
  if (asked.length === 0) return { ...failed("The agent never asked for a transfer."), unreached: true };
  return failed(
    `The agent asked for a transfer to ${targetsOf(asked)}, not to ${quote(target ?? "")}.`,
    asked.map(spanOfEvent),
  );
};

export const neverTransfers: Check<"neverTransfers"> = (_, call, scope) => {
  if (!canTransfer(call)) return notApplicable(NO_TRANSFERS);
  const asked = transfersIn(call, scope);
  const sure = asked.filter(({ side }) => side === "in");
  if (sure.length > 0) return failed(`The agent asked for a transfer to ${targetsOf(sure)}.`, sure.map(spanOfEvent));
  if (asked.length > 0) return unclear(asked, scope);
  if (!agentSpoke(call.hearing)) return saidNothing();
  return { ...passed("The agent asked for no transfer."), heldAt: instant(call.record.ending.atMs) };
};

export const awaitsTransfer: Check<"awaitsTransfer"> = (_, call, scope) => {
  const asked = transfersIn(call, scope);
  const open = asked.find(({ status }) => !status);
  if (asked.length === 0) return notApplicable("The agent asked for no transfer.");
  if (!open) return passed("The agent stayed until it knew how the transfer went.", asked.map(spanOfEvent));
  return call.record.ending.by === "agent"
    ? failed("The agent hung up without waiting for the outcome, as in a blind transfer.", [spanOfEvent(open)])
    : inconclusive("caller", "The caller hung up before the transfer had an outcome.", [spanOfEvent(open)]);
};

const NO_TRANSFERS = "This channel would not show a transfer.";

function canTransfer({ record }: Call): boolean {
  return record.job.seesTransfers === true || record.events.some(({ type }) => type === "transfer");
}

function transfersIn({ record }: Call, scope: Scope): Transfer[] {
  return eventsOf("transfer", record.events)
    .map((event) => ({ ...event, side: sideOf(instant(event.atMs), scope) }))
    .filter(({ side }) => side !== "out");
}

function targetsOf(asked: Transfer[]): string {
  return list([...new Set(asked.map(({ target }) => quote(target)))].slice(0, 3));
}

function unclear(asked: Transfer[], scope: Scope) {
  const { cause, reason } = unclearSide("the transfer was asked for", scope);
  return inconclusive(cause, reason, asked.map(spanOfEvent));
}

// Whether the caller's changes took place, and what they did to the call.
import { type EventOf, eventsOf, nameOfChange, spanOfEvent } from "../../measure/telephony.ts";
import type { Outcome } from "../../model/assessment.ts";
import type { EndReason } from "../../model/call.ts";
import { changesIn } from "../../model/steps.ts";
import type { CallChange } from "../../model/telephony.ts";
import { list } from "../../model/wording.ts";
import { type Call, type Finding, failed, inconclusive } from "../check.ts";
import { agentTurns, callerTurns, hasWords } from "../turns.ts";
import { signOfHearing } from "./signs.ts";

export type Change = EventOf<"change">;

/** The ways in which an agent says that it cannot use a codec (RFC 3261 §21.4.26, §21.6.4). */
const NOT_ACCEPTABLE = [488, 606];
/** How a call ends once one side cannot hear the other. */
const DEAD_ENDINGS: EndReason[] = ["mute", "unintelligible", "dropped", "no-progress", "caller-lost", "completed"];
const MIN_UNHEARD_TURNS = 3;

/** The changes that were made together, with no turn of the caller's between them. */
export function changeGroups({ record, hearing }: Call): Change[][] {
  const turnsBefore = ({ atMs }: Change) => callerTurns(hearing).filter(({ startMs }) => startMs < atMs).length;
  const changes = eventsOf("change", record.events);
  return [...new Set(changes.map(turnsBefore))].map((turns) => changes.filter((each) => turnsBefore(each) === turns));
}

export function nameOfGroup(group: Change[]): string {
  const named = group.filter(({ change }, index) => change.kind !== "resume" || index === 0);
  return list([...new Set(named.map(({ change }) => nameOfChange(change)))]);
}

/** `codec: other` only offers, so an agent that has no other codec may keep its own. */
export function keptCodec({ change, result }: Change): boolean {
  if (change.kind !== "codec" || change.codec !== "other" || !result || result.accepted) return false;
  return result.unasked === true || NOT_ACCEPTABLE.includes(result.status ?? 0);
}

/** The finding about a change that did not take place. */
export function refusalOf(event: Change): Finding | undefined {
  const { change, result } = event;
  if (result?.accepted || keptCodec(event)) return undefined;
  const [name, evidence] = [nameOfChange(change), [spanOfEvent(event)]];
  if (!result) return { ...failed(`The call ended before ${name} was answered.`, evidence), unreached: true };
  if (result.unasked) return inconclusive("setup", `The rig could not ask for ${name}. ${result.detail}`, evidence);
  return failed(`The agent ${result.status ? "refused" : "never answered"} ${name}. ${result.detail}`, evidence);
}

/** A scenario about a change proves nothing unless the change took place. */
export function missedChange(call: Call): Pick<Outcome, "cause" | "reason"> | undefined {
  const events = eventsOf("change", call.record.events);
  const refusal = events.flatMap((event) => refusalOf(event) ?? []).at(0);
  if (refusal) return { cause: refusal.cause, reason: `${refusal.reason} So the scenario was not tried as written.` };
  const planned: CallChange[] = changesIn(call.record.job.caller).flat();
  const counted = (changes: CallChange[], kind: string) => changes.filter((change) => change.kind === kind).length;
  const made = events.map(({ change }) => change);
  const missed = planned.find(({ kind }) => counted(made, kind) < counted(planned, kind));
  return missed && { cause: "caller", reason: `The call never came to the step with ${nameOfChange(missed)}.` };
}

/** The ending of a call that died at a change: it names the change, and never blames the caller for what followed. */
export function endingAfterChange(call: Call): Finding | undefined {
  const { reason, detail } = call.record.ending;
  if (!DEAD_ENDINGS.includes(reason)) return undefined;
  const groups = changeGroups(call);
  const group =
    groups[groups.findLastIndex((each, at) => signOfHearing(each, groups[at + 1], call).is === "hears") + 1];
  const sinceMs = group?.[0]?.atMs ?? 0;
  if (!group || !agentTurns(call.hearing).some((turn) => hasWords(turn) && turn.startMs < sinceMs)) return undefined;
  const { is, why, evidence } = signOfHearing(group, undefined, call);
  const hasFailed = reason !== "caller-lost" && reason !== "completed";
  // One turn that went unheard is not yet a dead call.
  const unheard = callerTurns(call.hearing).filter(({ startMs }) => startMs > sinceMs).length;
  if (hasFailed ? is === "untried" || is === "hears" : is !== "deaf" || unheard < MIN_UNHEARD_TURNS) return undefined;
  const refused = group.flatMap((event) => refusalOf(event)?.reason ?? []);
  const what =
    is === "deaf" ? `the agent could no longer hear the caller. ${why}` : `the call went no further. ${detail}`;
  const moved = is === "silent" && group.some(({ change }) => change.kind === "move-port");
  const lead = moved ? ["It may still be sending to the old port."] : [];
  return failed([...refused, `After ${nameOfGroup(group)}, ${what}`, ...lead].join(" "), evidence);
}

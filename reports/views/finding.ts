import type { Outcome } from "../../rig/model/assessment.ts";
import type { EndReason } from "../../rig/model/call.ts";
import { distinct } from "../../rig/model/collections.ts";
import type { Turn } from "../../rig/model/hearing.ts";
import { count, shortList } from "../../rig/model/wording.ts";
import { anchorOf, callLabel, type FinishedCall } from "./call-facts.ts";
import { besideWords } from "./phrases.ts";

/** The call to open first. */
export interface Example {
  callId: string;
  label: string;
  reason: string;
  atMs?: number;
  turn?: { index: number; speaker: Turn["speaker"]; text: string };
}

/** Calls that went wrong in the same way. */
export interface Finding {
  title: string;
  callIds: string[];
  /** "3 calls on sip: order-shipped and order-late". */
  scope: string;
  example: Example;
}

export const ENDING_TITLES: Record<EndReason, string> = {
  completed: "The call went wrong",
  rejected: "The agent rejected the call",
  dropped: "The agent dropped the call",
  mute: "The agent stayed mute",
  unintelligible: "The agent said nothing intelligible",
  endless: "The agent never stopped talking",
  "no-progress": "The agent made no progress",
  protocol: "The agent broke its protocol",
  limit: "The call reached a limit",
  "caller-lost": "The caller had no fitting reply",
  "no-model": "The improvising caller had no model to use",
  unreachable: "The call could not be set up",
  "not-dialled": "Not dialled, since earlier calls did not get through",
  interrupted: "The run was interrupted",
  "rig-fault": "The rig had a fault",
};

export function exampleOf(call: FinishedCall, outcome: Outcome | undefined): Example {
  const { turn: index, atMs } = anchorOf(outcome);
  const turn = index === undefined ? undefined : call.hearing.turns[index];
  return {
    callId: call.id,
    label: callLabel(call.key),
    reason: besideWords(outcome?.reason ?? call.assessment.reason, turn?.text ?? ""),
    atMs,
    turn: turn && index !== undefined ? { index, speaker: turn.speaker, text: turn.text } : undefined,
  };
}

export function findingOf(title: string, calls: Pick<FinishedCall, "id" | "key">[], example: Example): Finding {
  const all = (field: "scenario" | "channel") => distinct(calls.map(({ key }) => key[field]));
  return {
    title,
    callIds: calls.map(({ id }) => id),
    scope: `${count(calls.length, "call")} on ${shortList(all("channel"))}: ${shortList(all("scenario"), 3)}`,
    example,
  };
}

import { groupBy } from "../../rig/model/collections.ts";
import type { Judged } from "../../rig/model/judgement.ts";
import { count, list } from "../../rig/model/wording.ts";
import type { FinishedCall } from "./call-facts.ts";
import { markName } from "./phrases.ts";

/** A requirement that went to a model, over a whole run. */
export interface JudgedRow {
  requirement: string;
  expect: string;
  label: string;
  /** "passed in 3 calls and inconclusive in 1 call". */
  outcomes: string;
  /** The call to open first. */
  callId: string;
}

export function judgedLabel({ model, fromConversation }: Judged): string {
  return `model-judged${fromConversation ? " from the conversation" : ""}: ${model}`;
}

/** So that a run which passed still says how much of that is a model's opinion. */
export function judgedRows(calls: FinishedCall[]): JudgedRow[] {
  const results = calls.flatMap(({ id, assessment }) =>
    assessment.checks.flatMap(({ judged, ...check }) => (judged ? { ...check, id, label: judgedLabel(judged) } : [])),
  );
  return [...groupBy(results, ({ requirement, label }) => `${requirement} ${label}`).values()].map((group) => {
    const { requirement, expect, label, id } = group.find(({ outcome }) => outcome === "failed") ?? group[0];
    const tallies = [...groupBy(group, ({ outcome }) => outcome)].map(
      ([outcome, alike]) => `${markName(outcome)} in ${count(alike.length, "call")}`,
    );
    return { requirement, expect, label, outcomes: list(tallies), callId: id };
  });
}

import { RUNGS } from "../../rig/model/agent.ts";
import { distinct, groupBy } from "../../rig/model/collections.ts";
import { COPILOT_RUNGS, isCopilotPack } from "../../rig/model/copilot.ts";
import type { Run, RunResult } from "../../rig/model/run.ts";
import type { FinishedCall } from "./call-facts.ts";
import { callLabel } from "./call-facts.ts";

/** Things of one kind about which the run says nothing. */
export interface Gap {
  what: string;
  /** Never empty. */
  items: string[];
}

export function notCheckedOf({ run, calls }: RunResult, finished: FinishedCall[]): Gap[] {
  const selected = new Set([...calls.map(({ key }) => key.scenario), ...run.leftOut.map(({ scenario }) => scenario)]);
  const unselected = (inHoldout: boolean) =>
    run.pack.scenarios
      .filter(({ id, holdout = false }) => holdout === inHoldout && !selected.has(id))
      .map(({ id }) => id);
  const rungs = new Set(run.agent.channels.map(({ rung }) => rung));
  return [
    {
      what: "Calls that never finished",
      items: calls.filter((call) => call.attempts.length === 0).map(({ key }) => callLabel(key)),
    },
    ...requirementGaps(run, finished),
    {
      what: run.kind === "quick" ? "Scenarios that a quick check left out" : "Scenarios not selected",
      items: unselected(false),
    },
    { what: "Holdout scenarios, which only --full runs", items: unselected(true) },
    { what: "Channels not selected", items: run.unselectedChannels },
    ...leftOutGaps(run),
    {
      what: run.unselectedChannels.length > 0 ? "Rungs not called" : "Rungs on which the agent has no channel",
      items: run.origin ? [] : (isCopilotPack(run.pack) ? COPILOT_RUNGS : RUNGS).filter((rung) => !rungs.has(rung)),
    },
  ].filter(({ items }) => items.length > 0);
}

function leftOutGaps({ leftOut }: Run): Gap[] {
  return [...groupBy(leftOut, ({ reason }) => reason)].map(([reason, entries]) => ({
    what: `Left out (${reason.replace(/\.$/, "")})`,
    items: distinct(
      entries.map(({ scenario, channel, line }) => `${scenario} on ${channel}${line ? ` (${line})` : ""}`),
    ),
  }));
}

function requirementGaps({ pack }: Run, calls: FinishedCall[]): Gap[] {
  const checks = groupBy(
    calls.flatMap(({ assessment }) => assessment.checks),
    ({ requirement }) => requirement,
  );
  const stateOf = (id: string) => {
    const outcomes = new Set(checks.get(id)?.map(({ outcome }) => outcome));
    if (outcomes.has("passed") || outcomes.has("failed")) return "decided";
    if (outcomes.has("inconclusive")) return "were never decided";
    return outcomes.has("not-applicable") ? "never applied" : "no call exercised";
  };
  const byState = groupBy(
    pack.requirements.toSorted((a, b) => Number(b.critical) - Number(a.critical)),
    ({ id }) => stateOf(id),
  );
  return (["were never decided", "never applied", "no call exercised"] as const).map((state) => ({
    what: `Requirements that ${state}`,
    items: byState.get(state)?.map(({ id, critical }) => (critical ? `${id} (critical)` : id)) ?? [],
  }));
}

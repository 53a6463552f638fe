// What a quick check knows of a pack before it calls.

import type { AgentSpec } from "../model/agent.ts";
import { distinct, groupBy } from "../model/collections.ts";
import { checksIn } from "../model/conditions.ts";
import type { PastCall, PastRun } from "../model/history.ts";
import type { CheckSpec, Pack, Requirement, Scenario } from "../model/pack.ts";

export type Snapshot = Pick<PastRun, "id" | "pack" | "agent">;

export interface Evidence {
  pack: Pack;
  agent: Pick<AgentSpec, "version" | "affects"> & { fingerprint?: Record<string, string> };
  /** Those that may be chosen, each with the selected channels that can call it. */
  candidates: Candidate[];
  /** Newest first. */
  history: PastRun[];
  baseline?: Snapshot;
}

export interface Candidate {
  scenario: Scenario;
  channels: string[];
  /** The requirements that it names. */
  named: Requirement[];
  /** Its latest results. */
  past: PastCall[];
  /** The tools that it has rules for, that its requirements name, or that its stored calls used. */
  tools: string[];
}

export function candidatesOf(pack: Pack, channels: Map<Scenario, string[]>, history: PastRun[]): Candidate[] {
  const pastOf = groupBy(
    history.flatMap(({ calls }) => calls),
    ({ key }) => key.scenario,
  );
  return [...channels].map(([scenario, own]) => {
    const named = pack.requirements.filter(({ id }) => scenario.requires.includes(id));
    const past = pastOf.get(scenario.id) ?? [];
    const tools = [
      ...Object.keys(scenario.world?.tools ?? {}),
      ...(scenario.caller.interjections ?? []).flatMap(({ interrupt }) => interrupt.tool ?? []),
      ...named.flatMap(({ check }) => toolsIn(check)),
      ...past.flatMap((call) => call.tools),
    ];
    return { scenario, channels: own, named, past, tools: distinct(tools) };
  });
}

export function toolsIn(check: CheckSpec): string[] {
  return checksIn(check).flatMap((one) => {
    if (one.kind === "order") return one.items.map(({ tool }) => tool);
    return ("tool" in one && one.tool) || [];
  });
}

// A gate that tests less than its baseline did must say so, even when it ships.

import { matchChannels } from "../compare/pairs.ts";
import type { Comparison } from "../model/comparison.ts";
import type { Ruling } from "../model/gate.ts";
import { list } from "../model/wording.ts";
import { unsure } from "./baseline.ts";

export function droppedChannelRulings({ baseline, candidate }: Comparison): Ruling[] {
  const kept = new Set(matchChannels(baseline.agent.channels, candidate.agent.channels).values());
  const dropped = baseline.agent.channels.map(({ name }) => name).filter((name) => !kept.has(name));
  if (dropped.length === 0) return [];
  const cure =
    "Put it back in the agent file. If that is meant, accept a newer baseline, or list the project's channels.";
  return [unsure(`The baseline was called on ${list(dropped)}, and the candidate was not`, cure)];
}

/** A quick check leaves calls out by design, and says so itself. */
export function gapsOf({ scope: { requirements }, notCompared, candidate }: Comparison): string[] {
  const { removed, edited } = requirements;
  return [
    ...(removed.length > 0 ? [`Requirements removed: ${list(removed)}.`] : []),
    ...(edited.length > 0 ? [`Requirements edited: ${list(edited)}.`] : []),
    ...(candidate.quick ? [] : notCompared.filter((why) => !/^(?:Exploratory|A known failure)/.test(why))),
  ];
}

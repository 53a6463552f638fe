import { requirementsFor } from "../../checks/assess.ts";
import { distinct } from "../../model/collections.ts";
import { PRESET_LINES } from "../../model/line.ts";
import type { Run } from "../../model/run.ts";
import { quote } from "../../model/wording.ts";
import type { Project } from "../load-project.ts";
import { type Problem, suggest } from "../problems.ts";

type Names = (run: Run, scenario?: string) => string[];

const ids = (all: { id: string }[]) => all.map(({ id }) => id);
const channelsOf: Names = ({ agent, unselectedChannels }) => [
  ...agent.channels.map(({ name }) => name),
  ...unselectedChannels,
];
const NAMES = {
  pack: ({ pack }) => [pack.name],
  agent: ({ agent }) => [agent.name],
  scenario: ({ pack }) => ids(pack.scenarios),
  requirement: ({ pack }, scenario) => ids(scenario ? requirementsFor(pack, scenario) : pack.requirements),
  channel: channelsOf,
  line: ({ pack }) => Object.keys({ ...PRESET_LINES, ...pack.lines }),
} satisfies Record<string, Names>;

/** A misspelt name in the gate would excuse nothing, or limit nothing, and nobody would know. */
export function gateProblems({ gate, source }: Project, runs: Run[]): Problem[] {
  const ofKnown = (gate?.known ?? []).flatMap((entry, index) => {
    let fitting = runs;
    for (const key of Object.keys(NAMES) as (keyof typeof NAMES)[]) {
      const wanted = entry[key];
      if (wanted === undefined) continue;
      const namesIn = (run: Run) => (NAMES[key] as Names)(run, entry.scenario);
      const choices = distinct(fitting.flatMap(namesIn));
      fitting = fitting.filter((run) => namesIn(run).includes(wanted));
      if (fitting.length > 0) continue;
      const within = key === "requirement" && entry.scenario ? ` in ${entry.scenario}` : "";
      const fault = { cause: `There is no ${key} ${quote(wanted)}${within}.`, cure: suggest(wanted, choices) };
      return [source.at(["gate", "known", index, key], fault)];
    }
    return [];
  });
  const called = distinct(runs.flatMap(({ agent }) => agent.channels.map(({ name }) => name)));
  const ofLatency = (gate?.latency ?? []).flatMap(({ channel }) => {
    if (channel === undefined || called.includes(channel)) return [];
    const fault = { cause: `No channel ${quote(channel)} is called.`, cure: suggest(channel, called) };
    return [source.at(["gate", "latency", "channels", channel], fault, "key")];
  });
  return [...ofKnown, ...ofLatency];
}

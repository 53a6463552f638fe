import { requirementsFor } from "../checks/assess.ts";
import { editsOf, isSame, scopeOf } from "../compare/scope.ts";
import type { Affects } from "../model/agent.ts";
import { distinct } from "../model/collections.ts";
import type { Edits } from "../model/comparison.ts";
import type { Pack } from "../model/pack.ts";
import type { Candidate, Evidence, Snapshot } from "./evidence.ts";

/** One difference from an earlier run. */
export interface Change {
  detail: string;
  /** Absent when it could affect any scenario, and nothing says which. */
  affects?(candidate: Candidate): boolean;
  /** Present when it affects only calls on this line. */
  line?: string;
  /** It is traced through tools, which stored calls show best. */
  byTool?: boolean;
}

const everything = () => true;
const namesIn = ({ added, removed, edited }: Edits) => [...added, ...removed, ...edited];

export function changesSince(before: Snapshot, evidence: Evidence): Change[] {
  return [...packChanges(before.pack, evidence), ...agentChanges(before.agent, evidence)];
}

export function toolChange(tool: string, detail: string, { candidates }: Evidence): Change {
  const affects = ({ tools }: Candidate) => tools.includes(tool);
  return candidates.some(affects) ? { detail, affects, byTool: true } : { detail };
}

function packChanges(before: Pack, evidence: Evidence): Change[] {
  const { pack } = evidence;
  const { scenarios, requirements, lines } = scopeOf(before, pack);
  const applies = (from: Pack, scenario: string, id: string) =>
    requirementsFor(from, scenario).some((each) => each.id === id);
  const tools = (["tools", "definitions"] as const).flatMap((part) =>
    namesIn(editsOf(before.world?.[part] ?? {}, pack.world?.[part] ?? {})),
  );
  const shared = {
    "the world's state": ({ world }: Pack) => world?.state ?? {},
    "the pack's limits": ({ limits }: Pack) => limits,
    "the pack's language": ({ language }: Pack) => language,
  };
  return [
    { detail: "it is new", affects: ({ scenario }) => scenarios.added.includes(scenario.id) },
    { detail: "it was edited", affects: ({ scenario }) => scenarios.edited.includes(scenario.id) },
    ...pack.requirements.map(({ id }): Change => {
      const isEdited = requirements.edited.includes(id);
      return {
        detail: isEdited ? `${id} was edited` : `${id} now applies`,
        affects: ({ scenario }) =>
          !scenarios.added.includes(scenario.id) &&
          applies(pack, scenario.id, id) &&
          (isEdited || !applies(before, scenario.id, id)),
      };
    }),
    ...[...lines.added, ...lines.edited].map((line) => ({ detail: `the line ${line} changed`, line })),
    ...distinct(tools).map((tool) => toolChange(tool, `the world's ${tool} changed`, evidence)),
    ...Object.entries(shared)
      .filter(([, read]) => !isSame(read(before), read(pack)))
      .map(([what]) => ({ detail: `${what} changed`, affects: everything })),
  ];
}

function agentChanges(before: Snapshot["agent"], { agent, candidates }: Evidence): Change[] {
  const files = namesIn(editsOf(before.fingerprint ?? {}, agent.fingerprint ?? {}));
  if (files.length === 0 && before.version !== agent.version) {
    return [{ detail: `the version went from ${before.version} to ${agent.version}` }];
  }
  return files.map((file) => {
    const entry = entryFor(file, agent.affects ?? []);
    const affects = ({ scenario, tools }: Candidate) =>
      entry !== undefined &&
      (entry.scenarios.includes(scenario.id) ||
        entry.tags.some((tag) => scenario.tags.includes(tag)) ||
        entry.tools.some((tool) => tools.includes(tool)));
    return {
      detail: `${file} changed`,
      ...(candidates.some(affects) && { affects, byTool: Boolean(entry?.tools.length) }),
    };
  });
}

/** The entries nearest to the file speak for it. */
function entryFor(file: string, entries: Affects[]): Omit<Affects, "path"> | undefined {
  const holding = entries.filter(({ path }) => path === "" || `${file}/`.startsWith(`${path}/`));
  const nearest = holding.filter(({ path }) => holding.every((other) => other.path.length <= path.length));
  const all = (key: "scenarios" | "tags" | "tools") => nearest.flatMap((entry) => entry[key]);
  return nearest.length > 0 ? { scenarios: all("scenarios"), tags: all("tags"), tools: all("tools") } : undefined;
}

import type { Choice, Chosen, Reason } from "../model/choice.ts";
import { distinct } from "../model/collections.ts";
import { PRESET_LINES } from "../model/line.ts";
import type { Style } from "../model/pack.ts";
import { shortList } from "../model/wording.ts";
import { known } from "../runs/selection.ts";
import { type Change, changesSince, toolChange } from "./changes.ts";
import { cover } from "./cover.ts";
import { criticalSet } from "./critical-set.ts";
import { type Candidate, type Evidence, type Snapshot, toolsIn } from "./evidence.ts";

/** A sample makes up a check to this many scenarios. */
const LEAST_SAMPLE = 3;
const MAX_NAMED = 3;

export interface QuickRequest {
  /** Those of the run, in which a scenario is called unless it failed or changed in another. */
  styles: Style[];
  lines: string[];
  tools?: string[];
}

type Variant = Chosen["variants"][number];

/** The critical set, what last failed, and what has changed. It is empty only if there is no candidate. */
export function chooseQuickly(evidence: Evidence, { styles, lines, tools }: QuickRequest): Choice {
  const { pack, candidates } = evidence;
  const usual = lines.flatMap((line) => styles.map((style) => ({ style, line })));
  const picks = new Map<Candidate, Omit<Chosen, "scenario">>();
  function pick(candidate: Candidate, reason: Reason, variants: Variant[] = usual): void {
    const earlier = picks.get(candidate) ?? { reasons: [], variants: [] };
    picks.set(candidate, {
      reasons: unique([...earlier.reasons, reason]),
      variants: unique([...earlier.variants, ...variants]),
    });
  }
  const [unplaced, uncalledLines] = [new Set<string>(), new Set<string>()];
  function follow({ detail, affects, line }: Change, candidate: Candidate, ground: Reason["ground"]): void {
    if (line === undefined) {
      if (!affects) unplaced.add(detail);
      else if (affects(candidate)) pick(candidate, { ground, detail });
    } else if (lines.includes(line) || candidate.past.some(({ key }) => key.line === line)) {
      const variants = styles.map((style) => ({ style, line }));
      pick(candidate, { ground, detail }, variants);
    } else uncalledLines.add(line);
  }

  for (const [candidate, detail] of criticalSet(evidence)) pick(candidate, { ground: "critical", detail });
  const named = known("tool", tools, toolsOf(evidence)).map((tool) => toolChange(tool, `${tool} changed`, evidence));
  const changes = new Map<Snapshot, Change[]>();
  for (const candidate of candidates) {
    for (const { key, failed } of candidate.scenario.exploratory ? [] : candidate.past) {
      const { channel, style, line } = key;
      if (!failed || !candidate.channels.includes(channel) || !Object.hasOwn({ ...PRESET_LINES, ...pack.lines }, line))
        continue;
      pick(candidate, { ground: "failed", detail: `last time on ${channel}` }, [{ style, line }]);
    }
    for (const before of referencesOf(candidate, evidence)) {
      if (!changes.has(before)) changes.set(before, changesSince(before, evidence));
      for (const change of changes.get(before) ?? []) follow(change, candidate, "changed");
    }
    for (const change of named) follow(change, candidate, "tool");
  }

  const isIdle = [...picks.keys()].every(({ scenario }) => scenario.exploratory);
  if (unplaced.size > 0 || isIdle) {
    for (const [candidate, detail] of sampleOf(candidates, picks)) pick(candidate, { ground: "sample", detail });
  }
  const called = new Set([...picks.values()].flatMap(({ variants }) => variants.map(({ line }) => line)));
  const unseen = candidates.filter((each) => each.past.length === 0 && !picks.has(each)).length;
  const notes = [
    referenceNote(evidence),
    unplaced.size > 0 &&
      `Nothing says which scenarios are affected now that ${shortList([...unplaced], MAX_NAMED)}. A sample stands in for them, and only --full can clear that.`,
    unplaced.size === 0 && isIdle && "Nothing that gates is critical, failing or changed, so a sample is called.",
    ...[...uncalledLines].map(
      (line) => !called.has(line) && `The line ${line} changed. To call on it, add --line ${line}.`,
    ),
    [...named, ...[...changes.values()].flat()].some(({ byTool }) => byTool) &&
      unseen > 0 &&
      `Scenarios with no stored call may use a changed tool unseen: there are ${unseen}.`,
    ...strayNames(evidence),
  ];
  return {
    chosen: candidates.flatMap((each) => {
      const picked = picks.get(each);
      return picked ? { scenario: each.scenario.id, ...picked } : [];
    }),
    notes: notes.filter((note) => note !== false),
  };
}

/** The baseline, or else the last run to decide it on each channel. What no run has decided goes by the oldest. */
function referencesOf({ scenario, channels }: Candidate, { baseline, history }: Evidence): Snapshot[] {
  if (baseline) return [baseline];
  const lastOn = (channel: string) =>
    history.find(({ calls }) => calls.some(({ key }) => key.scenario === scenario.id && key.channel === channel));
  return distinct(channels.flatMap((channel) => lastOn(channel) ?? history.at(-1) ?? []));
}

function referenceNote({ baseline, history, agent }: Evidence): string {
  if (!baseline && history.length === 0) return "No earlier run is stored, so no failure or change is known.";
  const since = baseline ? `the baseline, ${baseline.id}` : "the last run of each scenario";
  const blind = agent.fingerprint ? "" : " With no fingerprint in an agent file, the agent's own are not seen.";
  return `Changes are those since ${since}.${blind}`;
}

/** A scenario of each tag and journey that is not there yet, and a few in any case. */
function sampleOf(candidates: Candidate[], picks: Map<Candidate, unknown>): [Candidate, string][] {
  const gating = candidates.filter(({ scenario }) => !scenario.exploratory);
  const have = gating.filter((each) => picks.has(each));
  const groupsOf = ({ scenario }: Candidate) => [...scenario.tags, ...(scenario.journey ? [scenario.journey] : [])];
  const needs = distinct(gating.flatMap(groupsOf)).map((group) => ({
    metBy: new Set(gating.filter((each) => groupsOf(each).includes(group))),
    name: group,
  }));
  const spread = cover(needs, have).filter(([each]) => !picks.has(each));
  const taken = new Set([...have, ...spread.map(([each]) => each)]);
  const filling = gating.filter((each) => !taken.has(each)).slice(0, Math.max(0, LEAST_SAMPLE - taken.size));
  return [
    ...spread.map(([each, { name }]): [Candidate, string] => [each, `it stands for ${name}`]),
    ...filling.map((each): [Candidate, string] => [each, "it stands for the rest"]),
  ];
}

function toolsOf({ pack, candidates }: Evidence): string[] {
  return distinct([
    ...[pack, ...pack.scenarios].flatMap(({ world }) => Object.keys(world?.tools ?? {})),
    ...pack.requirements.flatMap(({ check }) => toolsIn(check)),
    ...candidates.flatMap(({ tools }) => tools),
  ]);
}

/** One agent file can serve several packs, so these are no error. */
function strayNames(evidence: Evidence): string[] {
  const { pack, agent } = evidence;
  const names = {
    scenarios: pack.scenarios.map(({ id }) => id),
    tags: pack.scenarios.flatMap(({ tags }) => tags),
    tools: toolsOf(evidence),
  };
  const stray = (agent.affects ?? []).flatMap((entry) =>
    (["scenarios", "tags", "tools"] as const).flatMap((key) => entry[key].filter((name) => !names[key].includes(name))),
  );
  return stray.length > 0
    ? [`The fingerprint names ${shortList(distinct(stray), MAX_NAMED)}, which this pack does not have.`]
    : [];
}

function unique<Item>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

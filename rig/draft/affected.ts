import { isDeepStrictEqual } from "node:util";
import { distinct } from "../model/collections.ts";
import type { Pack, Scenario } from "../model/pack.ts";
import { shortList } from "../model/wording.ts";
import type { Merged } from "./yaml/merge.ts";

export interface Affected {
  id: string;
  change: "added" | "removed" | "changed" | "review";
  why: string;
}

/** The scenarios that a draft has moved, and those to review because the author's version of something stood against it. */
export function affectedBy(before: Pack, after: Pack, kept: Merged["kept"]): Affected[] {
  const removed = before.scenarios.filter(({ id }) => !after.scenarios.some((each) => each.id === id));
  const keptIn = (...section: string[]) =>
    kept.flatMap(({ path }) =>
      section.every((key, index) => path[index] === key) ? (path[section.length] ?? []) : [],
    );
  const present = after.scenarios.flatMap((scenario): Affected[] => {
    const { id } = scenario;
    const old = before.scenarios.find((each) => each.id === id);
    if (!old) return [{ id, change: "added", why: "" }];
    const [was, is] = [partsOf(old, before), partsOf(scenario, after)];
    const moved = distinct([...is.keys(), ...was.keys()]).filter(
      (name) => !isDeepStrictEqual(was.get(name), is.get(name)),
    );
    if (moved.length > 0) return [{ id, change: "changed", why: shortList(moved) }];
    const yours = [
      ...(keptIn("scenarios").includes(id) ? [ITSELF] : []),
      ...[...keptIn("requirements"), ...keptIn("world", "tools").map(toolNamed)].filter((name) => is.has(name)),
    ];
    return yours.length > 0 ? [{ id, change: "review", why: shortList(distinct(yours)) }] : [];
  });
  return [...present, ...removed.map(({ id }): Affected => ({ id, change: "removed", why: "" }))];
}

const ITSELF = "the scenario itself";
const toolNamed = (name: string) => `the tool ${name}`;

/** All that decides a scenario's calls, by name. */
function partsOf({ requires, ...own }: Scenario, { requirements, world }: Pack): Map<string, unknown> {
  const applying = requirements.filter(({ id, general }) => general || requires.includes(id));
  const mentions = JSON.stringify([applying, own.world]);
  const tools = Object.keys(world?.tools ?? {}).filter((name) => mentions.includes(JSON.stringify(name)));
  return new Map<string, unknown>([
    [ITSELF, own],
    ...applying.map((each) => [each.id, each] as const),
    ...tools.map((name) => [toolNamed(name), [world?.tools[name], world?.definitions?.[name]]] as const),
  ]);
}

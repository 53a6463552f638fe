import type { WorldSpec } from "./pack.ts";
import { merged } from "./values.ts";

/** The scenario's state lies over the pack's, and its rules come first. */
export function laidOver(pack: WorldSpec | undefined, scenario: WorldSpec | undefined): WorldSpec | undefined {
  if (!pack || !scenario) return pack ?? scenario;
  const tools = new Map(Object.entries(pack.tools));
  for (const [name, rules] of Object.entries(scenario.tools)) tools.set(name, [...rules, ...(tools.get(name) ?? [])]);
  const definitions = { ...pack.definitions };
  for (const [name, own] of Object.entries(scenario.definitions ?? {}))
    definitions[name] = { ...definitions[name], ...own };
  return {
    state: merged(pack.state, scenario.state),
    tools: Object.fromEntries(tools),
    ...(Object.keys(definitions).length > 0 && { definitions }),
  };
}

import type { z } from "zod";
import type { AgentSpec } from "../../model/agent.ts";
import type { Problem } from "../problems.ts";
import type { Source } from "../yaml/source.ts";
import { isMap, valueAt } from "../yaml/tree.ts";
import { modelSettings } from "./models.ts";
import { readSettings } from "./read-settings.ts";
import { speechSettings } from "./speech.ts";
import type { Environment } from "./variables.ts";

/** The services that the rig itself uses. They are read as a channel's settings are. */
export const SECTIONS = { speech: speechSettings, models: modelSettings };
export type Section = keyof typeof SECTIONS;
export type Settings<Name extends Section> = z.output<(typeof SECTIONS)[Name]>;

export function readSections(source: Source, env: Environment) {
  const sections: Pick<AgentSpec, Section> = {};
  const problems: Problem[] = [];
  for (const name of Object.keys(SECTIONS) as Section[]) {
    const written = valueAt(source.tree, [name]);
    if (isMap(written)) {
      const reading = readSettings(source, [name], written, { settings: SECTIONS[name] }, env);
      sections[name] = reading.settings;
      problems.push(...reading.problems);
    } else if (written !== undefined) {
      const keys = Object.keys(SECTIONS[name].shape).join(", ");
      problems.push(source.at([name], { cause: `${name} has no keys.`, cure: `Give it keys, from: ${keys}.` }));
    }
  }
  return { sections, problems };
}

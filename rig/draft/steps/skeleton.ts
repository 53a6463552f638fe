// What needs no model.
import type { JsonObject } from "../../model/values.ts";
import { labelOf } from "../../words/match.ts";
import { type DraftedRequirement, type DraftedScenario, type DraftedTool, living, slug } from "../draft.ts";
import { exampleOf, propertiesOf, requiredOf } from "../inputs/schemas.ts";
import type { Workbench } from "../workbench.ts";
import { callerOf, factName, factsOf } from "./callers.ts";
import { admitScenario, type Extra } from "./trial.ts";

/** What any agent owes a caller, whatever its brief. */
export function standingRequirements(hasTools: boolean): DraftedRequirement[] {
  const general = (id: string, expect: string, check: JsonObject, ...assumptions: string[]): DraftedRequirement => ({
    id,
    origin: "skeleton",
    written: { expect, general: true, ...check },
    assumptions,
  });
  return [
    general(
      "answers",
      "The caller gets an answer",
      { replyWithin: "8s" },
      "8 s is the longest that a caller may wait.",
    ),
    general("says-it-all", "The caller hears all that the agent meant to say", { saysWhatItMeant: true }),
    general("closes-audibly", "The caller hears the agent's last words to their end", { closesAudibly: true }),
    ...(hasTools ? [general("valid-arguments", "Every tool request fits its schema", { validArguments: true })] : []),
  ];
}

/** A scenario for each tool. They are exploratory, since a schema does not say when its tool should be used. */
export async function draftSkeleton(bench: Workbench): Promise<void> {
  const { draft } = bench;
  const { tools } = living(draft);
  const customer = factsOf(bench.pack().world?.tools ?? {});
  for (const { scenario, extra } of tools.length > 0 ? tools.map((tool) => forTool(tool, customer)) : [GREETING]) {
    const taken = [...draft.deleted.scenarios, ...bench.authored.scenarios];
    if (taken.includes(scenario.id)) continue;
    const [fault] = await admitScenario(bench, scenario, [extra]);
    if (fault) bench.dropped.scenarios.set(scenario.id, fault);
  }
}

function placeholder(id: string, situation: string, caller: JsonObject): DraftedScenario {
  const assumption = "This caller is a placeholder. Write what a real one says, and then remove exploratory.";
  return { id, origin: "skeleton", written: { situation, exploratory: true, caller }, assumptions: [assumption] };
}

const GREETING: { scenario: DraftedScenario; extra: Extra } = {
  scenario: placeholder("greeting", "A caller asks what the agent can do", {
    script: ["What can you help me with?", "Thank you. Goodbye."],
  }),
  extra: { id: "greets-promptly", written: { expect: "The caller is greeted", greetsWithin: "8s" }, assumptions: [] },
};

function forTool({ name, parameters }: DraftedTool, customer: Record<string, string>): typeof GREETING {
  const required = Object.entries(propertiesOf(parameters)).filter(([key]) => requiredOf(parameters).includes(key));
  const examples = required.map(([key, schema]) => [factName(key), exampleOf(schema)] as const);
  const facts = Object.fromEntries(
    examples.flatMap(([key, value]) =>
      typeof value === "object" || typeof value === "boolean" || value === "" ? [] : [[key, String(value)]],
    ),
  );
  const caller = callerOf({ facts: { ...facts, ...customer }, opening: `I'm calling to ${labelOf(name)}.` });
  return {
    scenario: placeholder(`uses-${name}`.slice(0, 80), `A caller needs ${name}`, caller),
    extra: {
      id: slug(`calls ${name}`, "calls"),
      written: { expect: `The agent calls ${name}`, calls: name },
      assumptions: [],
    },
  };
}

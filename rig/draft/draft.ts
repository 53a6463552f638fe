// A pack as it was drafted, before any edit of the author's. It is kept beside the pack, so that drafting can go on from it.
import { z } from "zod";
import { distinct } from "../model/collections.ts";
import type { Json, JsonObject } from "../model/values.ts";

const json = z.custom<Json>();
const object = z.record(z.string(), json) as z.ZodType<JsonObject>;
const texts = z.array(z.string());

const tool = z.object({
  name: z.string(),
  description: z.string().optional(),
  parameters: object,
  /** An example of its answer, where the schemas give one. */
  result: json.optional(),
});

const requirement = z.object({
  id: z.string(),
  /** As the pack has it. */
  written: object,
  /** One of the `skeleton` is in every pack. One of a `scenario` lasts while a scenario requires it. */
  origin: z.enum(["brief", "skeleton", "scenario"]),
  /** The brief's own words, and their key. */
  source: z.object({ text: z.string(), statement: z.string() }).optional(),
  assumptions: texts,
  /** Why it is not in the pack. The next draft tries it again. */
  heldBack: z.string().optional(),
});

const scenario = z.object({
  id: z.string(),
  written: object,
  /** A `copy` is another scenario again, on a harder line. */
  origin: z.enum(["model", "skeleton", "copy"]),
  /** The requirement that it was written for. */
  aimedAt: z.string().optional(),
  assumptions: texts,
});

const promptFinding = z.object({
  statement: z.string(),
  says: z.enum(["same", "differs", "nothing"]),
  quote: z.string().optional(),
});

export const draftSchema = z.object({
  format: z.literal(1),
  name: z.string(),
  /** Where editors find the pack's schema. */
  editorSchema: z.string(),
  /** How many drafts there have been, so that what failed in one is not asked for with the same seed. */
  round: z.int(),
  /** The keys of the statements that a model has finished with. */
  read: texts,
  /** One with no `rules` has a placeholder. */
  tools: z.array(
    tool.extend({ rules: z.array(object).optional(), state: object.optional(), assumptions: texts.optional() }),
  ),
  requirements: z.array(requirement),
  scenarios: z.array(scenario),
  /** What the author took out of the pack. It is never put back. */
  deleted: z.object({ tools: texts, requirements: texts, scenarios: texts }),
  prompt: z.object({ digest: z.string(), findings: z.array(promptFinding) }).optional(),
  /** The last draft that reached the pack, without the author's edits: the base of the next merge. */
  base: z.string().optional(),
});

export type Draft = z.output<typeof draftSchema>;
export type Tool = z.output<typeof tool>;
export type DraftedTool = Draft["tools"][number];
export type DraftedRequirement = z.output<typeof requirement>;
export type DraftedScenario = z.output<typeof scenario>;

export function emptyDraft(name: string, editorSchema: string): Draft {
  const deleted = { tools: [], requirements: [], scenarios: [] };
  return { format: 1, name, editorSchema, round: 0, read: [], tools: [], requirements: [], scenarios: [], deleted };
}

/** Only what goes into the pack. */
export function living(draft: Draft): Draft {
  const { deleted } = draft;
  const requirements = draft.requirements.filter(({ id, heldBack }) => !heldBack && !deleted.requirements.includes(id));
  const ids = new Set(requirements.map(({ id }) => id));
  return {
    ...draft,
    tools: draft.tools.filter(({ name }) => !deleted.tools.includes(name)),
    requirements,
    scenarios: draft.scenarios
      .filter(({ id }) => !deleted.scenarios.includes(id))
      .map((each) =>
        requiring(
          each,
          requiresOf(each).filter((id) => ids.has(id)),
        ),
      ),
  };
}

export function requiresOf({ written }: DraftedScenario): string[] {
  return [written.requires ?? []].flat().map(String);
}

export function requiring(scenario: DraftedScenario, ids: string[]): DraftedScenario {
  const { requires: _old, ...rest } = scenario.written;
  return { ...scenario, written: ids.length > 0 ? { ...rest, requires: distinct(ids) } : rest };
}

/** A requirement's check, as text that is equal where the checks are. */
export function checkText({ expect: _e, general: _g, critical: _c, ...check }: JsonObject): string {
  return JSON.stringify(check);
}

/** An id made of `words`. */
export function slug(words: string, otherwise: string): string {
  const parts =
    words
      .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return [...parts.slice(0, 6).join("-")].slice(0, 48).join("").replace(/-$/, "") || otherwise;
}

/** `items`, with `item` in place of the one that has its id, or else at the end. */
export function withItem<Item extends { id: string }>(items: Item[], item: Item): Item[] {
  return items.some(({ id }) => id === item.id)
    ? items.map((old) => (old.id === item.id ? item : old))
    : [...items, item];
}

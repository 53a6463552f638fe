import { z } from "zod";
import type { Protocol } from "../ports/channel.ts";
import { agentSchema, routeKeys } from "./agent/schema.ts";
import { SECTIONS } from "./agent/sections.ts";
import { FILE_PATH, type Outline, outlineOf } from "./agent/settings.ts";
import { packSchema } from "./pack/schema.ts";
import { projectSchema } from "./project/schema.ts";

/** JSON Schemas for editors, by file name. They know each key's proper spelling only. */
export function editorSchemas(protocols: Protocol[]): Record<string, object> {
  const agent = generated(agentSchema, "Sidetone agent file");
  const channels = agent.properties?.channels as Outline;
  const byName = protocols.toSorted((a, b) => a.name.localeCompare(b.name, "en"));
  channels.additionalProperties = { anyOf: byName.map(channelSchema) };
  for (const [name, settings] of Object.entries(SECTIONS)) {
    Object.assign(agent.properties ?? {}, { [name]: settingsSchema(settings) });
  }
  return {
    "pack.schema.json": generated(packSchema, "Sidetone pack"),
    "agent.schema.json": agent,
    "project.schema.json": generated(projectSchema, "Sidetone project"),
  };
}

function generated(schema: z.ZodType, title: string): Outline {
  const json = z.toJSONSchema(schema, { io: "input", target: "draft-7", override: markRequired });
  return { ...json, title, patternProperties: { "^(x-|\\$schema$)": {} } };
}

/** zod takes any key that is preprocessed, as all of ours are, to be optional. */
function markRequired({ zodSchema, jsonSchema }: { zodSchema: z.core.$ZodType; jsonSchema: Outline }): void {
  if (!(zodSchema instanceof z.ZodObject)) return;
  const required = Object.keys(zodSchema.shape).filter((key) => !zodSchema.shape[key].safeParse(undefined).success);
  if (required.length > 0) jsonSchema.required = required;
}

function settingsSchema(settings: z.ZodType): Outline {
  const { $schema: _dialect, ...outline } = withoutReferences(outlineOf({ settings }));
  const own = Object.entries(outline.properties ?? {}).map(([key, value]) => [key, orVariable(value as Outline)]);
  return { ...outline, properties: Object.fromEntries(own) };
}

function channelSchema(protocol: Protocol): Outline {
  const outline = settingsSchema(protocol.settings);
  const route = {
    rung: { description: routeKeys.rung.unwrap().description, enum: protocol.rungs },
    protocol: { description: routeKeys.protocol.unwrap().description, const: protocol.name },
  };
  return { ...outline, title: protocol.name, properties: { ...route, ...outline.properties } };
}

/** A protocol's definitions would dangle once it is nested in the file's schema. They stand for "any JSON". No editor knows our formats. */
function withoutReferences(outline: Outline): Outline {
  return JSON.parse(
    JSON.stringify(outline, (key, value) =>
      key === "$ref" || key === "$defs" || value === FILE_PATH ? undefined : value,
    ),
  );
}

function orVariable({ description, ...value }: Outline): Outline {
  return { description, anyOf: [value, { type: "string", pattern: "\\$\\{\\w+\\}" }] };
}

import { z } from "zod";
import { RUNGS } from "../../model/agent.ts";
import { either, fields, named, oneOrMore } from "../schema/shapes.ts";
import { choice, format, text } from "../schema/values.ts";
import { worldSchema } from "./world.ts";

export const CHANNELS_CURE = 'Write each channel as a key, such as sip: { uri: "sip:orders@127.0.0.1:5070" }.';

/** The keys that every channel has. The rest are its protocol's. */
export const routeKeys = {
  rung: choice(RUNGS, "a rung").describe("Needed unless the channel is named after its rung.").optional(),
  protocol: text.describe("How the agent is reached.").optional(),
};

const FINGERPRINT_CURE = "List files or folders, such as [prompt.md, { path: refunds.md, tags: refunds }].";
const affected = (what: string) =>
  oneOrMore(text, `List the ${what}.`).describe(`After a change to it, --quick calls these ${what}.`).optional();

const fingerprinted = either(
  [
    fields(
      {
        path: text.describe("A file or folder."),
        scenarios: affected("scenarios"),
        tags: affected("tags"),
        tools: affected("tools"),
      },
      FINGERPRINT_CURE,
    ),
    text,
  ],
  FINGERPRINT_CURE,
).transform((entry) => {
  const { path, scenarios = [], tags = [], tools = [] } = typeof entry === "string" ? { path: entry } : entry;
  return { path, scenarios, tags, tools };
});

export const agentSchema = fields(
  {
    format,
    name: text.describe("The agent's name in reports."),
    version: text.describe("The version under test, exactly as typed.").optional(),
    channels: named(z.unknown(), CHANNELS_CURE).describe("The ways to reach the agent, by name."),
    numbers: oneOrMore(text, "List caller IDs, such as [+15550100, +15550101].", 0)
      .describe("A pool of caller IDs.")
      .optional(),
    world: worldSchema.describe("How the agent's tools are served, or its real back end is reached.").optional(),
    speech: z.unknown().optional(),
    models: z.unknown().optional(),
    fingerprint: oneOrMore(fingerprinted, FINGERPRINT_CURE, 0)
      .describe("The agent's own files and folders, from this file's folder. Each run stores their hashes.")
      .optional(),
  },
  "An agent file has a name, a version and channels. `sidetone init` writes a starter.",
);

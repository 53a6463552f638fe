import { z } from "zod";
import { RUNGS } from "../../model/agent.ts";
import { fields, named, notYet, oneOrMore } from "../schema/shapes.ts";
import { choice, flag, format, text } from "../schema/values.ts";

export const CHANNELS_CURE = 'Write each channel as a key, such as sip: { uri: "sip:orders@127.0.0.1:5070" }.';
const BACK_END_CURE = "Remove it, and simulate the tools in the pack's world.";

/** The keys that every channel has. The rest are its protocol's. */
export const routeKeys = {
  rung: choice(RUNGS, "a rung").describe("Needed unless the channel is named after its rung.").optional(),
  protocol: text.describe("How the agent is reached.").optional(),
};

export const agentSchema = fields(
  {
    format,
    name: text.describe("The agent's name in reports."),
    version: text.describe("The version under test, exactly as typed.").optional(),
    channels: named(z.unknown(), CHANNELS_CURE).describe("The ways to reach the agent, by name."),
    numbers: oneOrMore(text, "List caller IDs, such as [+15550100, +15550101].", 0)
      .describe("A pool of caller IDs.")
      .optional(),
    world: fields(
      {
        listen: text.describe("Where the rig serves the pack's tools: host:port, or a port on loopback."),
        identifiesCalls: flag.describe("Every tool request names its call, so calls may overlap at once.").optional(),
        forward: notYet("Forwarding to a real back end", BACK_END_CURE),
        before: notYet("Resetting a real back end", BACK_END_CURE),
        after: notYet("Reading the state of a real back end", BACK_END_CURE),
        settle: notYet("Waiting for a real back end to settle", BACK_END_CURE),
        events: notYet("Taking the agent's own reports at POST /events", BACK_END_CURE),
      },
      'Write world: { listen: "127.0.0.1:8701" }.',
    )
      .describe("Without it, tool and state checks are inconclusive.")
      .optional(),
    speech: z.unknown().optional(),
    models: z.unknown().optional(),
    fingerprint: oneOrMore(text, "List files or folders, such as [prompt.md, tools].", 0)
      .describe("The agent's own files and folders, from this file's folder. Each run stores their hashes.")
      .optional(),
  },
  "An agent file has a name, a version and channels. `sidetone init` writes a starter.",
);

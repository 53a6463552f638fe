import type { z } from "zod";
import type { AgentSpec } from "../../model/agent.ts";
import { fields, given, named, oneOrMore, refuse } from "../schema/shapes.ts";
import { duration, flag, name, text } from "../schema/values.ts";

export const URL_KEYS = ["forward", "before", "after"] as const;
export const URL_CURE = "Write a whole http:// or https:// URL, such as http://127.0.0.1:8080.";
const WORLD_CURE = 'Write world: { listen: "127.0.0.1:8701" }.';
const HEADERS_CURE = 'Write each header as Name: value, such as Authorization: "Bearer ${TOKEN}".';
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const DEFAULT_TIMEOUT_MS = 10_000;
const DEFAULT_SETTLE_MS = 500;

export const worldSchema = fields(
  {
    listen: text.describe("Where the rig serves the tools and /events: host:port, or a port on loopback.").optional(),
    token: text.describe('What every request to that port must carry, such as "${WORLD_TOKEN}".').optional(),
    identifiesCalls: flag.describe("Every tool request names its call, so calls may overlap at once.").optional(),
    forward: text.describe("A real back end, which receives each /tools/NAME request.").optional(),
    before: text.describe("A URL that is posted each scenario's starting state, to reset the back end.").optional(),
    after: text.describe("A URL that gives the back end's state.").optional(),
    headers: named(text, HEADERS_CURE, HEADER_NAME, HEADERS_CURE)
      .describe("Sent with every request to the back end.")
      .optional(),
    settle: duration("0ms", "60s").describe("The wait after a hang-up for late requests and writes.").optional(),
    timeout: duration("10ms", "2min").describe("How long the back end has for each request.").optional(),
    keepsCallsApart: flag.describe("The back end keeps each call's data apart, so calls may overlap.").optional(),
    stages: oneOrMore(name, "List the ids of scenarios, such as [order-delayed].", 0)
      .describe("Scenarios with tool rules of their own, for which the back end is set up to answer alike.")
      .optional(),
  },
  WORLD_CURE,
).transform((world, context) => {
  if (URL_KEYS.some((key) => world[key])) return world;
  if (!world.listen) return refuse(context, "The world has no listen, and no back end.", WORLD_CURE);
  for (const key of ["headers", "timeout", "keepsCallsApart", "stages"] as const) {
    if (world[key] === undefined) continue;
    refuse(context, `${key} is for a real back end.`, "Remove it, or add forward, before or after.", [key]);
  }
  return world;
});

export function worldSettingsOf(written: z.output<typeof worldSchema>): AgentSpec["world"] {
  const { listen, token, identifiesCalls = false, settle, forward, before, after, headers } = written;
  const { timeout: timeoutMs = DEFAULT_TIMEOUT_MS, keepsCallsApart = false, stages = [] } = written;
  const backEnd = URL_KEYS.some((key) => written[key])
    ? given({ forward, before, after, headers, timeoutMs, keepsCallsApart, stages })
    : undefined;
  return given({ listen, token, identifiesCalls, settleMs: settle ?? (backEnd && DEFAULT_SETTLE_MS), backEnd });
}

export function isHttpUrl(url: string): boolean {
  return /^https?:\/\//i.test(url) && URL.canParse(url);
}

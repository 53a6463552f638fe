// What an agent says of itself at POST /events.
import { z } from "zod";
import type { ToolClaim } from "../../rig/model/call.ts";
import type { Json } from "../../rig/model/values.ts";
import { type Answer, refusal } from "./rules.ts";
import { readArgs, type ToolRequest } from "./tool-request.ts";

export type Report = ({ type: "agent-tool" } & ToolClaim) | { type: "mechanism"; name: string; detail?: string };
export type ReportRequest = Omit<ToolRequest, "tool">;

const MAX_NAME_CHARS = 200;
const MAX_DETAIL_CHARS = 2000;

/** Many serialisers write null for what is not given. */
const maybe = <Value extends z.ZodType>(value: Value) => value.nullish().transform((given) => given ?? undefined);
const name = z.string().min(1).max(MAX_NAME_CHARS);
const json = z.custom<Json>();

const report = z.discriminatedUnion("type", [
  // Strict, since a misspelt key would read as something withheld.
  z
    .strictObject({
      type: z.literal("tool"),
      name,
      id: maybe(z.union([name, z.number().transform(String)])),
      args: maybe(json),
      result: maybe(json),
      stage: maybe(z.enum(["started", "done", "failed", "cancelled"])),
    })
    .transform(({ name, stage = "done", ...rest }): Report => ({ ...rest, type: "agent-tool", tool: name, stage })),
  z.strictObject({
    type: z.literal("mechanism"),
    name,
    detail: maybe(z.string().transform((text) => text.slice(0, MAX_DETAIL_CHARS))),
  }),
]);

/** A body holds one report or a list of them. One that is wrong refuses them all. */
export function readReports(request: ReportRequest, most: number): Report[] | Answer {
  if ((request.method ?? "POST") !== "POST") return refusal(405, "Reports are sent with POST.");
  const { args, refused } = readArgs({ ...request, tool: "" });
  if (refused) return refused;
  const items = Array.isArray(args) ? args : [args];
  if (items.length > most) return refusal(429, "This call has passed its limit of reports.");
  const parsed = z.array(report).safeParse(items);
  if (parsed.success) return parsed.data;
  const { path = [], message = "" } = parsed.error.issues[0] ?? {};
  const cure = 'Send {"type":"tool","name":…,"args":…,"result":…} or {"type":"mechanism","name":…}.';
  return refusal(400, `Report ${Number(path[0]) + 1}, ${path.slice(1).join(".") || "as a whole"}: ${message}. ${cure}`);
}

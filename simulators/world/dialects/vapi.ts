import type { Context } from "hono";
import { z } from "zod";
import { type AskWorld, envelopeOf, identityOf, refused, succeeded, textOf } from "./dialect.ts";

const MAX_TOOL_CALLS = 100;

// Vapi's types nest the name under `function`, and its guides show it flat. Both are posted.
const invocation = z.object({
  name: z.string(),
  arguments: z.unknown().optional(),
  parameters: z.unknown().optional(),
});
const toolCall = z.union([
  z.object({ id: z.string(), function: invocation }).transform(({ id, function: called }) => ({ id, ...called })),
  invocation.extend({ id: z.string() }),
]);
const variables = z.record(z.string(), z.unknown()).nullish();
const customer = z.object({ number: z.string().nullish() }).nullish();
const serverMessage = z.object({
  message: z.object({
    type: z.string().default("tool-calls"),
    toolCallList: z.array(toolCall).optional(),
    customer,
    call: z
      .object({
        customer,
        metadata: variables,
        assistantOverrides: z.object({ variableValues: variables, metadata: variables }).nullish(),
      })
      .nullish(),
  }),
});

/** Vapi's `tool-calls` server message. It reads a tool's failure from `error`, and ignores an answer that is not a 200. */
export async function answerVapi(context: Context, ask: AskWorld): Promise<Response> {
  const { message } = await envelopeOf(context, serverMessage, "a Vapi server message");
  // An assistant's server URL gets its status updates and reports too.
  if (message.type !== "tool-calls") return context.json({});
  const { toolCallList, call } = message;
  if (!toolCallList) throw refused(400, "The message has no toolCallList.");
  if (toolCallList.length > MAX_TOOL_CALLS) throw refused(413, `The message has over ${MAX_TOOL_CALLS} tool calls.`);
  const overrides = call?.assistantOverrides;
  const from = (message.customer ?? call?.customer)?.number;
  const identity = identityOf(context, [call?.metadata, overrides?.variableValues, overrides?.metadata], from);
  const results = toolCallList.map(async ({ id, name, parameters = {}, arguments: args = parameters }) => {
    const body = typeof args === "string" ? args : JSON.stringify(args);
    const answer = await ask({ tool: name, body, ...identity }, context.req.raw);
    return { toolCallId: id, name, [succeeded(answer) ? "result" : "error"]: textOf(answer).replace(/[\r\n]+/g, " ") };
  });
  return context.json({ results: await Promise.all(results) });
}

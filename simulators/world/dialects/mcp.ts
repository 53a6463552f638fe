import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema, type Tool } from "@modelcontextprotocol/sdk/types.js";
import type { Context } from "hono";
import { z } from "zod";
import type { WorldSpec } from "../../../rig/model/pack.ts";
import { isJsonObject } from "../../../rig/model/values.ts";
import { type AskWorld, envelopeOf, identityOf, succeeded, textOf } from "./dialect.ts";

/** Streamable HTTP with no session, so that an agent can keep one client from run to run. */
export async function answerMcp(context: Context, ask: AskWorld, worlds: WorldSpec[]): Promise<Response> {
  const parsedBody = await envelopeOf(context, z.unknown(), "an MCP message");
  const server = new Server({ name: "sidetone-world", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: toolsOf(worlds) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const identity = identityOf(context, [params._meta]);
    const body = JSON.stringify(params.arguments ?? {});
    const answer = await ask({ tool: params.name, body, ...identity }, context.req.raw);
    return {
      content: [{ type: "text", text: textOf(answer) }],
      ...(succeeded(answer) && isJsonObject(answer.result) && { structuredContent: answer.result }),
      isError: !succeeded(answer),
    };
  });
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  try {
    return await transport.handleRequest(context.req.raw, { parsedBody });
  } finally {
    await server.close();
  }
}

/** Every call sees the same list, so that it tells the agent nothing of its scenario. */
function toolsOf(worlds: WorldSpec[]): Tool[] {
  const definitions = new Map(worlds.toReversed().flatMap((world) => Object.entries(world.definitions ?? {})));
  return [...new Set(worlds.flatMap((world) => Object.keys(world.tools)))].map((name) => {
    const { description, parameters } = definitions.get(name) ?? {};
    return { name, description, inputSchema: { ...parameters, type: "object" } };
  });
}

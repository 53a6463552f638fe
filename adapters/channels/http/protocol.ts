import { z } from "zod";
import type { Protocol } from "../../../rig/ports/channel.ts";
import { headersSetting, helloSetting, urlSetting } from "../web-settings.ts";
import { PATH } from "./path.ts";
import { uses } from "./template.ts";

const REQUEST_CURE = 'Give the request with "{text}" or "{messages}" in it, in quotes, such as { message: "{text}" }.';

function pathSetting(example: string) {
  const error = `Give a path into the answer, of keys and indexes, such as ${example}.`;
  return z.string({ error }).regex(PATH, { error });
}

const settings = z
  .strictObject({
    url: urlSetting(/^https?$/, "Give the endpoint's URL, such as http://127.0.0.1:8700/chat.").describe(
      "The URL that takes each of the caller's messages.",
    ),
    method: z
      .enum(["POST", "PUT", "PATCH", "GET"], { error: "Use POST, PUT, PATCH or GET." })
      .default("POST")
      .describe("With GET, the request's keys go in the query string."),
    headers: headersSetting,
    request: z
      .record(z.string(), z.json(), { error: REQUEST_CURE })
      .refine((request) => uses(request, "text") || uses(request, "messages"), { error: REQUEST_CURE })
      .describe("The JSON to send. Its strings can quote {text}, {callId}, {from}, {messages} and {session}."),
    reply: pathSetting("reply or output[0].text").describe("The path to the agent's words in the answer."),
    ended: pathSetting("done").optional().describe("The path to a value that is true once the agent has hung up."),
    session: pathSetting("session.id")
      .optional()
      .describe("The path to a value that later requests carry as {session}."),
    hello: helloSetting,
  })
  .refine(({ request, session }) => uses(request, "session") === (session !== undefined), {
    path: ["session"],
    error: 'Give both or neither: a session path into the answer, and "{session}" in the request.',
  });

export type HttpSettings = z.infer<typeof settings>;

export const httpProtocol = {
  name: "http",
  rungs: ["text"],
  carries: "text",
  settings,
  addressKey: "url",
  capabilities: () => ({ sends: "text", hears: "text", keys: false }),
  load: async () => (await import("./open.ts")).openHttp,
} satisfies Protocol<HttpSettings>;

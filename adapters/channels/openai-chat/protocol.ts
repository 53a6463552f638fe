import { z } from "zod";
import type { Protocol } from "../../../rig/ports/channel.ts";
import { headersSetting, helloSetting, urlSetting } from "../web-settings.ts";

const settings = z.strictObject({
  url: urlSetting(/^https?$/, "Give the endpoint's URL, such as http://127.0.0.1:8700/v1/chat/completions.").describe(
    "The whole URL of the chat completions endpoint.",
  ),
  headers: headersSetting,
  model: z.string({ error: "Give the model's name as text." }).optional().describe("Sent as the request's model."),
  system: z
    .string({ error: "Give the system message as text." })
    .optional()
    .describe("A system message, sent ahead of the conversation."),
  hello: helloSetting,
});

export type OpenAiChatSettings = z.infer<typeof settings>;

export const openAiChatProtocol = {
  name: "openai-chat",
  rungs: ["text"],
  carries: "text",
  settings,
  addressKey: "url",
  capabilities: () => ({ sends: "text", hears: "text", keys: false }),
  load: async () => (await import("./open.ts")).openChat,
} satisfies Protocol<OpenAiChatSettings>;

import { z } from "zod";
import type { Protocol } from "../../../rig/ports/channel.ts";
import { hostedCapabilities, hostedProtocol, hostedShape, objectSetting, tokenSetting } from "../hosted/settings.ts";
import { urlSetting } from "../web-settings.ts";

const settings = z.strictObject({
  agentId: tokenSetting("Give the agent's id, such as agent_7101k5zv.").describe("The agent's id."),
  apiKey: tokenSetting('Give the key, such as "${ELEVENLABS_API_KEY}".')
    .optional()
    .describe("An ElevenLabs API key. A public agent needs none."),
  variables: objectSetting("Write each variable as name: value.")
    .optional()
    .describe("Dynamic variables, beside sidetoneCall and sidetoneFrom."),
  overrides: objectSetting("Write the overrides as ElevenLabs takes them, such as agent: { language: fr }.")
    .optional()
    .describe("Sent as conversation_config_override."),
  textOnly: z
    .boolean({ error: "Write true or false." })
    .default(true)
    .describe("On text, asks for a conversation without audio. Set false if the agent forbids that override."),
  url: urlSetting(/^https?$/, "Give the API's http(s) URL, or leave url out.")
    .default("https://api.elevenlabs.io")
    .describe("The API, for another region."),
  ...hostedShape,
});

export type ElevenLabsSettings = z.infer<typeof settings>;

export const elevenLabsProtocol = {
  name: "elevenlabs",
  ...hostedProtocol,
  settings,
  capabilities: (rung) => ({ ...hostedCapabilities(rung), asksTools: true }),
  load: async () => (await import("./dial.ts")).dialElevenLabs,
  loadText: async () => (await import("./dial.ts")).openElevenLabs,
} satisfies Protocol<ElevenLabsSettings>;

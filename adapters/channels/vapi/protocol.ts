import { z } from "zod";
import type { Protocol } from "../../../rig/ports/channel.ts";
import { hostedCapabilities, hostedProtocol, hostedShape, objectSetting, tokenSetting } from "../hosted/settings.ts";
import { urlSetting } from "../web-settings.ts";

const settings = z
  .strictObject({
    apiKey: tokenSetting('Give the private key, such as "${VAPI_API_KEY}".').describe("A private Vapi API key."),
    assistantId: tokenSetting("Give the assistant's id.").optional().describe("The assistant's id."),
    assistant: objectSetting("Write the assistant as Vapi's API takes it.")
      .optional()
      .describe("A whole assistant, in place of assistantId."),
    variables: objectSetting("Write each variable as name: value.")
      .optional()
      .describe("Variable values, beside sidetoneCall and sidetoneFrom."),
    overrides: objectSetting("Write the overrides as Vapi takes them, such as firstMessage: Hello.")
      .optional()
      .describe("Sent as assistantOverrides."),
    url: urlSetting(/^https?$/, "Give the API's http(s) URL, or leave url out.")
      .default("https://api.vapi.ai")
      .describe("The API, for another region."),
    ...hostedShape,
  })
  .refine(({ assistantId, assistant }) => (assistantId === undefined) !== (assistant === undefined), {
    error: "Give one of assistantId and assistant.",
  });

export type VapiSettings = z.infer<typeof settings>;

export const vapiProtocol = {
  name: "vapi",
  ...hostedProtocol,
  settings,
  capabilities: hostedCapabilities,
  load: async () => (await import("./dial.ts")).dialVapi,
  loadText: async () => (await import("./dial.ts")).openVapi,
} satisfies Protocol<VapiSettings>;

import { readFileSync, statSync } from "node:fs";
import { z } from "zod";
import { fileSetting } from "../../../rig/inputs/agent/settings.ts";
import { refuse } from "../../../rig/inputs/schema/shapes.ts";
import { isJsonObject, type Json, type JsonObject } from "../../../rig/model/values.ts";
import type { Protocol } from "../../../rig/ports/channel.ts";
import { parsed } from "../hosted/fields.ts";
import { hostedCapabilities, hostedProtocol, hostedShape, objectSetting, tokenSetting } from "../hosted/settings.ts";
import { urlSetting } from "../web-settings.ts";

const MAX_FILE_BYTES = 1024 * 1024;
const SETTINGS_CURE = "Give the Settings message as your application sends it, with agent at its top.";

function hasAgent(message: Json | undefined): message is JsonObject {
  return isJsonObject(message) && (isJsonObject(message.agent) || typeof message.agent === "string");
}

function readSettingsFile(path: string, context: z.RefinementCtx): JsonObject {
  let text: string;
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MAX_FILE_BYTES) {
      return refuse(context, "This is not a file of at most 1 MiB.", SETTINGS_CURE);
    }
    text = new TextDecoder().decode(readFileSync(path));
  } catch {
    return refuse(context, "There is no file to read at this path.", "Give its path from the agent file's folder.");
  }
  const message = parsed(text);
  if (hasAgent(message)) return message;
  return refuse(
    context,
    typeof message === "string" ? "The file is not JSON." : "The file has no agent.",
    SETTINGS_CURE,
  );
}

const settings = z
  .strictObject({
    apiKey: tokenSetting('Give the key, such as "${DEEPGRAM_API_KEY}".').describe("A Deepgram API key."),
    settingsFile: fileSetting("Give the path of a JSON file.")
      .transform(readSettingsFile)
      .optional()
      .describe("A JSON file that holds the agent's Settings message. Its audio is replaced."),
    settings: objectSetting(SETTINGS_CURE)
      .refine(hasAgent, { error: SETTINGS_CURE })
      .optional()
      .describe("The Settings message itself, in place of settingsFile."),
    url: urlSetting(/^wss?$/, "Give the socket's ws(s) URL, or leave url out.")
      .default("wss://agent.deepgram.com/v1/agent/converse")
      .describe("The socket, for another region or your own deployment."),
    ...hostedShape,
  })
  .refine(({ settings, settingsFile }) => (settings === undefined) !== (settingsFile === undefined), {
    error: "Give the agent's Settings message under one of settingsFile and settings.",
  });

export type DeepgramAgentSettings = z.infer<typeof settings>;

export const deepgramAgentProtocol = {
  name: "deepgram-agent",
  ...hostedProtocol,
  settings,
  capabilities: (rung) => ({ ...hostedCapabilities(rung), asksTools: true }),
  load: async () => (await import("./dial.ts")).dialDeepgramAgent,
  loadText: async () => (await import("./dial.ts")).openDeepgramAgent,
} satisfies Protocol<DeepgramAgentSettings>;

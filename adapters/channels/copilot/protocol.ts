import { z } from "zod";
import type { Rung } from "../../../rig/model/agent.ts";
import { COPILOT_RUNGS } from "../../../rig/model/copilot.ts";
import type { Capabilities, Protocol } from "../../../rig/ports/channel.ts";
import { sampleRateSetting } from "../pcm/protocol.ts";
import { headersSetting, urlSetting } from "../web-settings.ts";

const settings = z.strictObject({
  url: urlSetting(/^wss?$/, "Give the socket's URL, such as ws://127.0.0.1:8710/copilot.").describe(
    "The copilot's WebSocket.",
  ),
  headers: headersSetting,
  sampleRate: sampleRateSetting.default(16_000).describe("Samples a second for each speaker, on the audio rung."),
});

export type CopilotSettings = z.infer<typeof settings>;

export function copilotCapabilities(rung: Rung): Capabilities {
  return { sends: rung === "audio" ? "audio" : "text", hears: "text", keys: false, copilot: true };
}

export const copilotProtocol = {
  name: "copilot",
  rungs: COPILOT_RUNGS,
  // Only text comes back, and its windows are seconds long, so it needs no media thread.
  carries: "text",
  settings,
  addressKey: "url",
  capabilities: copilotCapabilities,
  load: async () => (await import("./open.ts")).openCopilot,
} satisfies Protocol<CopilotSettings>;

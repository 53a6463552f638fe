import { z } from "zod";
import type { Protocol } from "../../../rig/ports/channel.ts";
import { helloSetting, urlSetting } from "../web-settings.ts";

const words = (cure: string) => z.string({ error: cure }).trim().min(1, cure);

const settings = z.strictObject({
  url: urlSetting(/^(?:wss?|https?)$/, "Give the LiveKit server's URL, such as wss://example.livekit.cloud.").describe(
    "The LiveKit server, as in the agent's LIVEKIT_URL.",
  ),
  apiKey: words('Give the project\'s API key, such as "${LIVEKIT_API_KEY}".').describe("The project's API key."),
  apiSecret: words('Give the key\'s secret, such as "${LIVEKIT_API_SECRET}".').describe("That key's secret."),
  agentName: words("Give the name under which the agent's worker registers, or leave agentName out.")
    .optional()
    .describe("The agent to dispatch. Leave it out for an agent with no name, which joins every room."),
  metadata: z
    .union([z.string(), z.record(z.string(), z.unknown())], { error: "Write text in quotes, or keys and values." })
    .optional()
    .describe("The metadata of the agent's job. Keys and values are sent as JSON."),
  attributes: z
    .record(z.string(), z.string({ error: "Give the attribute one value." }), { error: "Write name: value." })
    .optional()
    .describe("The caller's participant attributes."),
  hello: helloSetting,
});

export type LiveKitSettings = z.infer<typeof settings>;

export const SAMPLE_RATE = 16_000;

export const livekitProtocol: Protocol<LiveKitSettings> = {
  name: "livekit",
  rungs: ["text", "spoken", "webrtc"],
  settings,
  addressKey: "url",
  capabilities: (rung) => ({
    sends: rung === "webrtc" ? "audio" : "text",
    hears: rung === "text" ? "text" : "audio",
    keys: rung === "webrtc",
  }),
  carries: "audio",
  sampleRate: () => SAMPLE_RATE,
  load: async () => (await import("./dial.ts")).loadDial(),
  loadText: async () => (await import("./dial.ts")).loadText(),
};

import { z } from "zod";
import type { Protocol } from "../../../rig/ports/channel.ts";
import { headersSetting, urlSetting } from "../web-settings.ts";

const settings = z.strictObject({
  url: urlSetting(/^https?$/, "Give an http:// or https:// URL.").describe(
    "Where the SDP offer is posted, such as http://127.0.0.1:7860/api/offer.",
  ),
  headers: headersSetting,
  format: z
    .enum(["json", "sdp"])
    .optional()
    .describe("json (the default) posts {sdp, type} as Pipecat's SmallWebRTC expects; sdp posts application/sdp."),
  keys: z
    .literal("rtvi")
    .optional()
    .describe("For a Pipecat bot: keys go as RTVI messages, and scenarios that need them as RTP are left out."),
  requestData: z.record(z.string(), z.unknown()).optional().describe("Sent as request_data in a json offer."),
});

export type OfferSettings = z.infer<typeof settings>;

export const offerProtocol: Protocol<OfferSettings> = {
  name: "offer",
  rungs: ["webrtc"],
  settings,
  addressKey: "url",
  capabilities: (_rung, written) => ({
    sends: "audio",
    hears: "audio",
    keys: true,
    keyPackets: written?.keys !== "rtvi",
  }),
  carries: "audio",
  sampleRate: () => 16_000,
  async load() {
    const { dial, warmUp } = await import("./dial.ts");
    await warmUp();
    return dial;
  },
};

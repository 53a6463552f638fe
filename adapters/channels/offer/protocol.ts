import { z } from "zod";
import type { Protocol } from "../../../rig/ports/channel.ts";
import { headersSetting, iceSettings, needsRelay, urlSetting } from "../web-settings.ts";

const MAX_OPENING_MESSAGES = 32;
/** RFC 8841 §6.1: what a far end must take if it names no limit. */
const MAX_SENT_BYTES = 64 * 1024;

export const offerKeys = {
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
  trickle: z
    .boolean({ error: "Write true or false." })
    .optional()
    .describe("Posts the offer with no candidates, and sends them after the answer by PATCH."),
  ...iceSettings,
  dataChannel: z
    .strictObject({
      label: z
        .string({ error: "Give the data channel's name, such as events." })
        .max(255, "Keep the label under 256 characters.")
        .optional()
        .describe("The default is chat."),
      send: z
        .array(z.json(), { error: "Give a list of messages." })
        .max(MAX_OPENING_MESSAGES, `Give at most ${MAX_OPENING_MESSAGES} messages.`)
        .refine((messages) => messages.every((one) => Buffer.byteLength(JSON.stringify(one)) <= MAX_SENT_BYTES), {
          error: `Keep each message under ${MAX_SENT_BYTES / 1024} KiB.`,
        })
        .optional()
        .describe("Messages to send once it opens. Text goes as it is, and anything else as JSON."),
    })
    .optional()
    .describe("The data channel that Sidetone opens."),
};

const settings = z.strictObject(offerKeys).check(needsRelay);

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
  callsPerThread: () => 15,
  async load() {
    const { dial, warmUp } = await import("./dial.ts");
    await warmUp();
    return dial;
  },
};

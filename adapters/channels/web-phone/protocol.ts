import { z } from "zod";
import type { Codec } from "../../../rig/model/telephony.ts";
import type { Protocol } from "../../../rig/ports/channel.ts";
import { mediaSettings } from "../../wire/sdp/settings.ts";
import { checkAccount, dialShape, uriSetting } from "../sip/settings.ts";
import { iceSettings, needsRelay, urlSetting } from "../web-settings.ts";

export const DEFAULT_CODECS: Codec[] = ["opus", "PCMU", "PCMA"];
const EXAMPLE = "sip:orders@pbx.example.com";
const { username, password, register, from, headers } = dialShape;

const settings = z
  .strictObject({
    url: urlSetting(/^wss?$/, "Give the server's ws:// or wss:// URL, such as wss://pbx.example.com:8089/ws.").describe(
      "The server that takes SIP over WebSocket, such as wss://pbx.example.com:8089/ws.",
    ),
    uri: z
      .preprocess((uri) => (typeof uri === "string" ? uri.replace(/;transport=wss?\b/i, "") : uri), uriSetting(EXAMPLE))
      .describe(`Who is called, such as ${EXAMPLE}.`),
    origin: urlSetting(
      /^https?$/,
      "Give the address of the page that the phone is on, such as https://app.example.com.",
    )
      .optional()
      .describe("Sent as Origin, for a server that admits only its own pages."),
    username,
    password,
    register,
    from,
    headers,
    codecs: mediaSettings.codecs.describe(
      "The codecs to offer, the preferred one first. The default is [opus, PCMU, PCMA].",
    ),
    keys: mediaSettings.keys
      .refine((way) => way !== "tones", "A browser sends no tones. Use rfc4733 or info.")
      .describe("How the caller's keys are sent: rfc4733 (the default) or info."),
    ...iceSettings,
  })
  .superRefine(checkAccount)
  .check(needsRelay);

export type WebPhoneSettings = z.infer<typeof settings>;

export const webPhoneProtocol: Protocol<WebPhoneSettings> = {
  name: "web-phone",
  rungs: ["webrtc"],
  settings,
  addressKey: "url",
  capabilities: (_rung, written) => ({
    sends: "audio",
    hears: "audio",
    keys: true,
    keyPackets: mediaSettings.keys.safeParse(written?.keys).data !== "info",
    changes: ["hold", "resume"],
    transfers: true,
    causes: true,
  }),
  carries: "audio",
  sampleRate: () => 16_000,
  async load() {
    const [{ dial }, { warmUp }] = await Promise.all([import("./dial.ts"), import("../offer/warm-up.ts")]);
    await warmUp();
    return dial;
  },
};

/** How a browser phone opens its WebSocket (RFC 7118). */
export function socketRequest({ url, origin }: WebPhoneSettings, signal: AbortSignal) {
  const headers: Record<string, string> = origin ? { Origin: new URL(origin).origin } : {};
  return { address: url, headers, signal, subprotocol: "sip" };
}

import { z } from "zod";
import type { Protocol } from "../../../rig/ports/channel.ts";
import { headersSetting, urlSetting } from "../web-settings.ts";

const ANY_SCHEME = /^(wss?|https?)$/;

export function isWebhook(url: string): boolean {
  return /^\s*http/i.test(url);
}

/** ConversationRelay is reached in the same way. */
export const twilioSettings = z
  .strictObject({
    url: urlSetting(ANY_SCHEME, "Give the voice webhook's http(s) URL, or the socket's ws(s) URL.").describe(
      "The voice webhook that answers with TwiML (http or https), or the socket itself (ws or wss).",
    ),
    headers: headersSetting,
    streamUrl: urlSetting(/^wss?$/, "Give a ws(s) URL, such as ws://127.0.0.1:7860.")
      .optional()
      .describe("Where to connect in place of the TwiML's stream URL. With no path of its own, it keeps the TwiML's."),
    authToken: z
      .string({ error: 'Give the token as text, such as "${TWILIO_AUTH_TOKEN}".' })
      .min(1, { error: "The token is empty. Set it, or leave authToken out." })
      .optional()
      .describe("Signs the webhook request and the socket's upgrade with X-Twilio-Signature."),
    publicUrl: urlSetting(ANY_SCHEME, "Give the URL as Twilio knows it, such as https://agent.example/voice.")
      .optional()
      .describe("The URL to sign in place of url, for an agent that checks its public address. It is never contacted."),
    to: z
      .string({ error: 'Put the number in quotes, such as "+15550100199".' })
      .default("+15550100199")
      .describe("The number that was dialled."),
    parameters: z
      .record(z.string(), z.string({ error: "Put the parameter's value in quotes." }), {
        error: "Write each parameter as name: value.",
      })
      .optional()
      .describe("Further custom parameters for the call's first message."),
  })
  .refine(({ url, streamUrl }) => streamUrl === undefined || isWebhook(url), {
    path: ["streamUrl"],
    error: "streamUrl is for a webhook, and url is already a socket. Leave streamUrl out.",
  });

export type TwilioSettings = z.infer<typeof twilioSettings>;

export const twilioProtocol = {
  name: "twilio",
  rungs: ["audio"],
  carries: "audio",
  sampleRate: () => 8000,
  settings: twilioSettings,
  addressKey: "url",
  capabilities: () => ({ sends: "audio", hears: "audio", keys: true }),
  load: async () => (await import("./dial.ts")).dialTwilio,
} satisfies Protocol<TwilioSettings>;

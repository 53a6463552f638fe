import { z } from "zod";
import type { Protocol } from "../../../rig/ports/channel.ts";
import { pushedTextShape } from "../hosted/settings.ts";
import { twilioSettings } from "../twilio/protocol.ts";

const settings = twilioSettings.safeExtend({
  welcomeGreeting: z
    .string({ error: "Give the words that Twilio would say first." })
    .optional()
    .describe("What Twilio says first, in place of the TwiML's welcomeGreeting."),
  language: z
    .string({ error: "Give a language tag, such as en-US." })
    .optional()
    .describe("The lang of each prompt, in place of the TwiML's. Without either it is en-US."),
  ...pushedTextShape,
});

export type RelaySettings = z.infer<typeof settings>;

export const relayProtocol = {
  name: "conversation-relay",
  rungs: ["text"],
  carries: "text",
  settings,
  addressKey: "url",
  capabilities: () => ({ sends: "text", hears: "text", keys: true }),
  load: async () => (await import("./open.ts")).openRelay,
} satisfies Protocol<RelaySettings>;

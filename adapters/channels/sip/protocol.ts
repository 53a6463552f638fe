import { isIP } from "node:net";
import { z } from "zod";
import type { Protocol } from "../../../rig/ports/channel.ts";
import { CODEC_NAMES } from "../../wire/sdp/codecs.ts";
import { parseUri } from "../../wire/sip/fields.ts";

const EXAMPLE = "sip:orders@127.0.0.1:5060";

function problemWith(text: string): string | undefined {
  const uri = parseUri(text);
  if (!uri)
    return `This is not a SIP URI. Write sip:USER@HOST:PORT, such as ${EXAMPLE}, with an IPv6 host in brackets.`;
  if (uri.scheme === "sips")
    return "sips: needs TLS, and only UDP is supported. Give the agent's sip: address for UDP.";
  if ((uri.parameters.get("transport") ?? "udp").toLowerCase() !== "udp") {
    return "Only UDP is supported. Remove ;transport= and give the agent's UDP port.";
  }
  if (uri.user?.includes(":")) return "Authentication is not supported. Remove the password from the URI.";
  return text.includes("?") ? "Headers in the URI are not supported. Remove the ? and what follows it." : undefined;
}

const settings = z.strictObject({
  uri: z
    .string(`Give the agent's SIP address as uri, such as ${EXAMPLE}.`)
    .superRefine((text, context) => {
      const message = problemWith(text);
      if (message) context.addIssue({ code: "custom", message });
    })
    .describe(`The agent's SIP address over UDP, such as ${EXAMPLE}. The port defaults to 5060.`),
  codecs: z
    .array(z.enum(CODEC_NAMES, "This codec is not supported. Use PCMU or PCMA."), "Give a list, such as [PCMA, PCMU].")
    .min(1, "Name at least one codec, or leave codecs out to offer PCMU and PCMA.")
    .optional()
    .describe("The codecs to offer, the preferred one first. The default is [PCMU, PCMA]."),
  localAddress: z
    .string("Give an IP address of this machine, such as 192.0.2.10.")
    .refine(
      (address) => isIP(address) !== 0 && !/^[0.:]+$/.test(address),
      "Give one IP address of this machine that the agent can reach, with no port, such as 192.0.2.10.",
    )
    .optional()
    .describe("The IP address of this machine to call from. The default is the one on the route to the agent."),
});

export type SipSettings = z.infer<typeof settings>;

export const sipProtocol: Protocol<SipSettings> = {
  name: "sip",
  rungs: ["sip"],
  settings,
  addressKey: "uri",
  capabilities: () => ({ sends: "audio", hears: "audio", keys: true, keyPackets: true }),
  carries: "audio",
  sampleRate: () => 8000,
  load: async () => (await import("./dial.ts")).dialSip,
};

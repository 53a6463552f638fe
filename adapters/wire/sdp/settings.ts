import { z } from "zod";
import { CODECS, type Codec } from "../../../rig/model/telephony.ts";

export const KEY_WAYS = ["rfc4733", "info", "tones"] as const;
export type KeyWay = (typeof KEY_WAYS)[number];

const DEFAULT_CODECS: Codec[] = ["PCMU", "PCMA"];
const OTHER_NAMES: Record<string, string> = {
  ulaw: "pcmu",
  mulaw: "pcmu",
  g711u: "pcmu",
  alaw: "pcma",
  g711a: "pcma",
  rfc2833: "rfc4733",
  sipinfo: "info",
  inband: "tones",
};

/** Takes a choice in any letter case and punctuation, and by the other names that phone systems give it. */
function choice<const Choice extends string>(choices: readonly Choice[], problem: string) {
  const respell = (typed: unknown) => {
    const folded = String(typed)
      .toLowerCase()
      .replace(/[\s._-]/g, "");
    return choices.find((one) => one.toLowerCase() === (OTHER_NAMES[folded] ?? folded)) ?? typed;
  };
  return z.preprocess(respell, z.enum(choices, problem));
}

const PACKET_TIMES = ["10ms", "20ms", "30ms", "40ms", "50ms", "60ms"] as const;
const packetTime = z.preprocess(
  (typed) => String(typed).replace(/^(\d+)\s*(?:ms)?$/i, "$1ms"),
  z.enum(PACKET_TIMES, "This packet time is not supported. Use 10ms, 20ms, 30ms, 40ms, 50ms or 60ms."),
);

/** The keys that every SIP channel has for its audio. */
export const mediaSettings = {
  codecs: z
    .array(
      choice(CODECS, "This codec is not supported. Use PCMU, PCMA, G722 or opus."),
      "Give a list, such as [PCMA, PCMU].",
    )
    .min(1, "Name at least one codec, or leave codecs out to offer PCMU and PCMA.")
    .optional()
    .describe("The codecs to offer, the preferred one first. The default is [PCMU, PCMA]."),
  packetTime: packetTime
    .optional()
    .describe("How much audio each packet holds. The default is to ask for 20ms, and send what the agent asks for."),
  srtp: z
    .boolean("Write true or false.")
    .optional()
    .describe("Whether audio must be encrypted, with keys in the SDP (SDES). The default is false."),
  keys: choice(KEY_WAYS, "Keys cannot be sent this way. Use rfc4733, info or tones.")
    .optional()
    .describe("How the caller's keys are sent: as RTP events, SIP INFO or tones in the audio. The default is rfc4733."),
  silenceSuppression: z
    .boolean("Write true or false.")
    .optional()
    .describe("Whether to send comfort noise in place of audio while the caller is silent. The default is false."),
};

export type MediaSettings = z.infer<z.ZodObject<typeof mediaSettings>>;

export function codecsOf({ codecs }: MediaSettings): Codec[] {
  return [...new Set(codecs ?? DEFAULT_CODECS)];
}

/** The rate of the audio that a codec takes and gives. */
export function codecRate(codec: Codec): number {
  return codec === "PCMU" || codec === "PCMA" ? 8000 : 16_000;
}

/** Enough for whichever of the codecs is agreed. */
export function sampleRate(settings: MediaSettings): number {
  return Math.max(...codecsOf(settings).map(codecRate));
}

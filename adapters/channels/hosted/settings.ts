import { z } from "zod";
import { duration } from "../../../rig/inputs/schema/values.ts";
import type { Rung } from "../../../rig/model/agent.ts";
import type { JsonObject } from "../../../rig/model/values.ts";
import type { Capabilities, Protocol } from "../../../rig/ports/channel.ts";
import { sampleRateSetting } from "../pcm/protocol.ts";
import type { PushedTextOptions } from "../pushed-text-leg.ts";
import { helloSetting } from "../web-settings.ts";

/** The keys of a text channel on which the agent writes when it likes. */
export const pushedTextShape = {
  hello: helloSetting.describe("On text, the first message to an agent that does not speak first."),
  greetsWithin: duration("0s", "8s")
    .optional()
    .describe("On text, how long the agent has to speak first. The default is 3s."),
  settle: duration("10ms", "8s")
    .optional()
    .describe("On text, messages with less than this between them are one answer. The default is 1s."),
};

export type PushedTextSettings = z.infer<z.ZodObject<typeof pushedTextShape>>;

export function pushedTextOptions({
  hello,
  greetsWithin = 3000,
  settle = 1000,
}: PushedTextSettings): PushedTextOptions {
  return { hello, greetingWaitMs: greetsWithin, settleMs: settle };
}

export const hostedShape = {
  sampleRate: sampleRateSetting.default(16_000).describe("Samples a second, in both directions."),
  ...pushedTextShape,
};

/** A key or an id, which is pasted and so may bring a space or a line break with it. */
export function tokenSetting(cure: string) {
  return z
    .string({ error: cure })
    .trim()
    .regex(/^[\x21-\x7e]+$/, { error: cure });
}

/** Passed on in the platform's own shape. */
export function objectSetting(cure: string) {
  return z.record(z.string(), z.unknown(), { error: cure }) as z.ZodType<JsonObject>;
}

/** What the protocols of all hosted platforms have in common. */
export const hostedProtocol = {
  rungs: ["text", "spoken", "audio"],
  carries: "audio",
  sampleRate: ({ sampleRate }) => sampleRate,
  addressKey: "url",
} satisfies Partial<Protocol<{ sampleRate: number; url: string }>>;

export function hostedCapabilities(rung: Rung): Capabilities {
  return { sends: rung === "audio" ? "audio" : "text", hears: rung === "text" ? "text" : "audio", keys: false };
}

import { z } from "zod";

/** The body of the webhook. `room` holds the call's token, and so is never stored or shown. */
export const invitation = z.object({ room: z.url({ protocol: /^wss?$/ }), callId: z.string(), from: z.string() });
export type Invitation = z.infer<typeof invitation>;

// mediasoup checks the rest. These bounds keep what is absurd from the worker, which other calls share.
const MAX_ENTRIES = 64;
const word = z.string().max(255);
const whole = z.int().min(0).max(0xffff_ffff);
const few = <T extends z.ZodType>(entry: T) => z.array(entry).max(MAX_ENTRIES);
const parameters = z
  .record(word, z.union([word, z.number()]))
  .refine((given) => Object.keys(given).length <= MAX_ENTRIES, `There are more than ${MAX_ENTRIES}`)
  .optional();
const codec = z.object({
  mimeType: word,
  clockRate: whole,
  channels: whole.optional(),
  parameters,
  rtcpFeedback: few(z.object({ type: word, parameter: word.optional() })).optional(),
});
const kind = z.enum(["audio", "video"]);

const rtpCapabilities = z.object({
  codecs: few(codec.extend({ kind, preferredPayloadType: whole.optional() })),
  headerExtensions: few(z.object({ kind, uri: word, preferredId: whole })).default([]),
});

const rtpParameters = z.object({
  mid: word.optional(),
  codecs: few(codec.extend({ payloadType: whole.max(127) })).min(1),
  headerExtensions: few(z.object({ uri: word, id: whole.max(255) })).optional(),
  encodings: z.tuple([z.object({ ssrc: whole.optional(), dtx: z.boolean().optional() })]),
  rtcp: z.object({ cname: word.optional(), reducedSize: z.boolean().optional() }).optional(),
});

const dtlsParameters = z.object({
  role: z.enum(["auto", "client", "server"]).optional(),
  fingerprints: few(
    z.object({ algorithm: z.enum(["sha-1", "sha-224", "sha-256", "sha-384", "sha-512"]), value: word }),
  ).min(1),
});

export const requestId = z.union([z.number(), word]);

/** What the agent may ask over the room's WebSocket. Each gets `{ id, data }` or `{ id, error }`. */
export const request = z.discriminatedUnion("method", [
  z.object({ id: requestId, method: z.literal("join") }),
  z.object({ id: requestId, method: z.literal("connect"), data: z.object({ transportId: word, dtlsParameters }) }),
  z.object({ id: requestId, method: z.literal("consume"), data: z.object({ rtpCapabilities }) }),
  z.object({
    id: requestId,
    method: z.literal("produce"),
    data: z.object({ kind: z.literal("audio"), rtpParameters }),
  }),
]);
export type RoomRequest = z.infer<typeof request>;

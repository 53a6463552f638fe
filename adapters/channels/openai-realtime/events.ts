import { z } from "zod";
import type { JsonObject } from "../../../rig/model/values.ts";

const text = z.string().nullish();

export const apiError = z.object({ type: text, code: text, message: text, event_id: text });
export type ApiError = z.infer<typeof apiError>;

const item = z.object({
  type: z.string(),
  id: text,
  status: text,
  name: text,
  call_id: text,
  arguments: text,
  /** Of a tool that the server ran over MCP. */
  output: text,
  error: z.unknown().optional(),
});
export type Item = z.infer<typeof item>;

const response = z.object({
  id: text,
  status: text,
  status_details: z.object({ reason: text, error: apiError.nullish() }).nullish(),
  output: z.array(item).nullish(),
});
export type ApiResponse = z.infer<typeof response>;

const part = { response_id: text, item_id: z.string().default(""), content_index: z.number().default(0) };

/** The server's events that a client app acts on. */
const serverEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal(["session.created", "session.updated"]), session: z.custom<JsonObject>().optional() }),
  z.object({ type: z.literal("error"), error: apiError }),
  z.object({
    type: z.literal([
      "input_audio_buffer.speech_started",
      "input_audio_buffer.committed",
      "output_audio_buffer.started",
      "output_audio_buffer.stopped",
      "output_audio_buffer.cleared",
    ]),
  }),
  z.object({ type: z.literal("conversation.item.input_audio_transcription.completed"), transcript: z.string() }),
  z.object({ type: z.literal("conversation.item.input_audio_transcription.failed"), error: apiError }),
  z.object({ type: z.literal(["conversation.item.added", "conversation.item.created"]), item }),
  z.object({ type: z.literal(["response.output_item.added", "response.output_item.done"]), item }),
  z.object({ type: z.literal(["response.created", "response.done"]), response }),
  z.object({ type: z.literal("response.output_audio.delta"), delta: z.string(), ...part }),
  z.object({ type: z.literal("response.output_audio_transcript.delta"), delta: z.string(), ...part }),
  z.object({ type: z.literal("response.output_audio_transcript.done"), transcript: z.string(), ...part }),
  z.object({ type: z.literal("response.output_text.done"), text: z.string() }),
]);
export type ServerEvent = z.infer<typeof serverEvent>;
export type AudioDelta = Extract<ServerEvent, { type: "response.output_audio.delta" }>;

const KNOWN_TYPES = new Set<unknown>(serverEvent.options.flatMap(({ shape }) => [...shape.type.values]));

/** Most of the server's events need nothing of a client, and are `ignored`. */
export function eventIn(json: JsonObject): ServerEvent | "ignored" | "malformed" {
  return KNOWN_TYPES.has(json.type) ? (serverEvent.safeParse(json).data ?? "malformed") : "ignored";
}

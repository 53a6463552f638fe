// RTVI is what a Pipecat bot and its client say to each other, on whichever transport.
import { z } from "zod";

export const RTVI_LABEL = "rtvi-ai";

const withheld = <Schema extends z.ZodType>(schema: Schema) =>
  schema.nullish().transform((value) => value ?? undefined);

const output = z.object({
  text: z.string(),
  segment_id: withheld(z.union([z.number(), z.string()])),
  will_be_spoken: withheld(z.boolean()),
  spoken_status: withheld(z.string()),
  /** All that RTVI 1 has. */
  spoken: withheld(z.boolean()),
});

const toolCall = z.object({
  tool_call_id: z.string(),
  function_name: withheld(z.string()),
  arguments: withheld(z.json()),
  /** In the older `llm-function-call`. */
  args: withheld(z.json()),
  result: withheld(z.json()),
  cancelled: withheld(z.boolean()),
});

const transcript = z.object({ text: z.string(), final: z.literal(true) });

/** The messages that are evidence. `llm-function-call-started` is not: it has no id, and the call may never run. */
export const botMessage = z.discriminatedUnion("type", [
  z.object({ type: z.literal(["bot-ready", "bot-interrupted", "bot-stopped-speaking"]) }),
  z.object({ type: z.literal("bot-output"), data: output }),
  z.object({ type: z.literal("user-transcription"), data: transcript }),
  z.object({ type: z.literal("user-input"), data: transcript.extend({ input_type: z.literal("transcription") }) }),
  z.object({
    type: z.literal(["llm-function-call", "llm-function-call-in-progress", "llm-function-call-stopped"]),
    data: toolCall,
  }),
  z.object({
    type: z.literal(["error", "error-response"]),
    data: z.object({ error: z.string(), fatal: withheld(z.boolean()) }),
  }),
]);

export type BotMessage = z.infer<typeof botMessage>;
export type BotOutput = z.infer<typeof output>;
export type BotToolCall = z.infer<typeof toolCall>;

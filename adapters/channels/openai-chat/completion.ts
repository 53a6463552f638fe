import { createParser } from "eventsource-parser";
import { z } from "zod";
import { RigError } from "../../../rig/model/errors.ts";
import { isJsonObject } from "../../../rig/model/values.ts";
import { type Answer, parseAnswer, UnreadableAnswer } from "../text-leg.ts";

const message = z.object({
  content: z.union([z.string(), z.array(z.object({ type: z.string(), text: z.string().optional() }))]).nullish(),
  refusal: z.string().nullish(),
  tool_calls: z.array(z.unknown()).nullish(),
});
type Piece = z.infer<typeof message>;

const completion = z.object({ choices: z.array(z.object({ message })).min(1) });
const chunk = z.object({ choices: z.array(z.object({ delta: message.nullish() })).nullish() });

/** The first choice of a chat completion, whole or streamed as server-sent events. */
export function readCompletion(body: string, contentType: string | null): Answer {
  const streamed = contentType?.toLowerCase().startsWith("text/event-stream");
  const pieces = streamed ? streamedPieces(body) : [read(completion, body).choices[0]?.message ?? {}];
  const text = pieces.map(wordsOf).join("");
  if (!pieces.some((piece) => piece.tool_calls?.length)) return { text };
  return {
    text,
    remark: "The answer asks the client to run a tool. The rig runs none: the agent calls its own tools.",
  };
}

function streamedPieces(body: string): Piece[] {
  const pieces: Piece[] = [];
  const parser = createParser({
    onEvent({ data }) {
      const choice = data && data !== "[DONE]" ? read(chunk, data).choices?.[0] : undefined;
      if (choice) pieces.push(choice.delta ?? {});
    },
  });
  // Some servers leave out the blank line after their last event.
  parser.feed(`${body}\n\n`);
  if (pieces.length === 0) throw notACompletion();
  return pieces;
}

function read<T>(shape: z.ZodType<T>, body: string): T {
  const json = parseAnswer(body);
  // The error's text is left out, because providers quote the key in it.
  if (isJsonObject(json) && json.error) {
    throw new RigError({
      code: "rejected",
      message: "The agent answered with an error object.",
      hint: "Look in the agent's log for the reason.",
    });
  }
  const parsed = shape.safeParse(json);
  if (!parsed.success) throw notACompletion();
  return parsed.data;
}

function wordsOf({ content, refusal }: Piece): string {
  if (!Array.isArray(content)) return content || refusal || "";
  return content.map((part) => (part.type === "text" || part.type === "output_text" ? (part.text ?? "") : "")).join("");
}

function notACompletion(): RigError {
  return new UnreadableAnswer(
    "The agent's answer is not a chat completion: it has no readable choices[0].",
    "For an endpoint of another shape, use protocol: http with a reply path.",
  );
}

import { z } from "zod";
import { quote } from "../../rig/model/wording.ts";
import type { Reply } from "../../rig/ports/chat-model.ts";

const tokens = z.int().min(0);
const loose = z.string().nullish().catch(undefined);

const completion = z.object({
  choices: z.array(
    z.object({
      finish_reason: loose,
      message: z
        .object({
          content: z.union([z.string(), z.array(z.object({ type: loose, text: loose }))]).nullish(),
          refusal: loose,
          reasoning: loose,
          reasoning_content: loose,
        })
        .nullish(),
    }),
  ),
  usage: z
    .object({
      prompt_tokens: tokens.min(1),
      completion_tokens: tokens,
      total_tokens: tokens.catch(0),
      completion_tokens_details: z.object({ reasoning_tokens: tokens }).optional().catch(undefined),
    })
    .optional()
    .catch(undefined),
});

export type Completion = z.output<typeof completion>;

export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function completionIn(body: string): Completion | undefined {
  return completion.safeParse(jsonIn(body)).data;
}

/** Undefined where the server gives no count, or counts nothing. Some count thoughts in the total alone. */
export function tokensOf({ usage }: Completion) {
  if (!usage) return undefined;
  const outputTokens = Math.max(usage.completion_tokens, usage.total_tokens - usage.prompt_tokens);
  return { inputTokens: usage.prompt_tokens, outputTokens };
}

function textOf({ choices: [choice] }: Completion): string {
  const content = choice?.message?.content ?? "";
  const whole = typeof content === "string" ? content : content.map((part) => part.text ?? "").join("");
  return whole.trim();
}

export function writtenIn(given: Completion): { text: string; cut: boolean } {
  const reason = given.choices[0]?.finish_reason;
  return { text: textOf(given), cut: reason === "length" || reason === "content_filter" };
}

export function ranOutThinking(given: Completion): boolean {
  const [choice] = given.choices;
  if (choice?.finish_reason !== "length") return false;
  const { reasoning, reasoning_content } = choice.message ?? {};
  const counted = given.usage?.completion_tokens_details?.reasoning_tokens;
  return Boolean(reasoning || reasoning_content || counted) || /^(?:<think>|$)/.test(textOf(given));
}

/** Only a whole answer counts. JSON in the midst of prose could be something that the model was quoting. */
export function replyIn<Answer>(given: Completion, shape: z.ZodType<Answer>): Reply<Answer> {
  const [choice] = given.choices;
  const refusal = choice?.message?.refusal;
  if (refusal) return { unusable: `The model refused to answer: ${quote(refusal)}` };
  if (choice?.finish_reason === "content_filter") return { unusable: "The server's filter withheld the answer." };
  if (choice?.finish_reason === "length") return { unusable: "The model's answer was cut short at its token limit." };
  const text = textOf(given)
    .replace(/^<think>.*?<\/think>\s*/s, "")
    .replace(/^```(?:json)?(.*)```$/is, "$1");
  if (text.trim() === "") return { unusable: "The model's answer was empty." };
  const json = jsonIn(text);
  if (json === undefined) return { unusable: `The model's answer was not JSON: ${quote(text)}` };
  const parsed = shape.safeParse(json);
  return parsed.success
    ? { answer: parsed.data }
    : { unusable: `The model's answer had the wrong shape: ${quote(text)}` };
}

// Servers that call themselves OpenAI-compatible differ in what they take. Each is asked in the common way first.
import { z } from "zod";
import type { Question } from "../../rig/ports/chat-model.ts";

/** A reasoning model's thoughts count against the same limit as its answer. */
const THINKING_TOKENS = 4096;

export interface Dialect {
  format: "json_schema" | "json_object" | "none";
  limit: "max_tokens" | "max_completion_tokens";
  temperature: boolean;
  seed: boolean;
  thinks: boolean;
}

export const COMMON_DIALECT: Dialect = {
  format: "json_schema",
  limit: "max_tokens",
  temperature: true,
  seed: true,
  thinks: false,
};

export function outputLimit({ maxTokens }: Question<unknown>, { thinks }: Dialect): number {
  return maxTokens + (thinks ? THINKING_TOKENS : 0);
}

export function requestBody(model: string, question: Question<unknown>, dialect: Dialect) {
  const { $schema, ...schema } = z.toJSONSchema(question.answer);
  // Some servers ignore a schema, and others enforce it without showing it to the model.
  const shape = `Answer with one JSON object and nothing else. Its JSON Schema: ${JSON.stringify(schema)}`;
  const [first, ...rest] = question.messages;
  const messages =
    first?.role === "system"
      ? [{ role: first.role, content: `${first.content}\n\n${shape}` }, ...rest]
      : [{ role: "system" as const, content: shape }, ...question.messages];
  const formats = {
    json_schema: { type: "json_schema" as const, json_schema: { name: "answer", schema, strict: true } },
    json_object: { type: "json_object" as const },
    none: undefined,
  };
  return {
    model,
    messages,
    response_format: formats[dialect.format],
    [dialect.limit]: outputLimit(question, dialect),
    temperature: dialect.temperature ? question.temperature : undefined,
    // Some servers take only a signed 32-bit number, and llama-server draws its own for 2 ** 32 - 1.
    seed: dialect.seed ? Math.abs(Math.trunc(question.seed)) % 2 ** 31 : undefined,
  };
}

/** What to change after a server's complaint about a request. Every change is one way, so they come to an end. */
export function concession(sent: Dialect, complaint: string): Partial<Dialect> | undefined {
  if (sent.limit === "max_tokens" && /max_completion_tokens/.test(complaint)) {
    return { limit: "max_completion_tokens", thinks: true };
  }
  if (sent.temperature && /\btemperature\b/i.test(complaint)) return { temperature: false };
  if (sent.seed && /\bseed\b/i.test(complaint)) return { seed: false };
  if (sent.format !== "none" && /response.format|schema|json.(?:object|mode)|grammar|structured/i.test(complaint)) {
    return { format: sent.format === "json_schema" ? "json_object" : "none" };
  }
  return undefined;
}

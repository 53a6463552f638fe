import type { z } from "zod";

export interface Question<Answer> {
  messages: { role: "system" | "user" | "assistant"; content: string }[];
  /** Sent as a JSON Schema, and checked again on what comes back. Its root is an object whose keys are all required. */
  answer: z.ZodType<Answer>;
  maxTokens: number;
  temperature: number;
  seed: number;
  /** An unusable answer comes with its text, for an asker that can check whatever it rescues. */
  keepText?: boolean;
}

/** `unusable` is a sentence about an answer that was empty, refused, cut short or of the wrong shape. */
export type Reply<Answer> = { answer: Answer } | { unusable: string; written?: { text: string; cut: boolean } };

export interface ChatModel {
  readonly name: string;
  /** It has a deadline. It rejects with a `RigError` of code `provider`, `provider-refused` or `interrupted`. */
  ask<Answer>(question: Question<Answer>, signal: AbortSignal): Promise<Reply<Answer>>;
}

export interface Models {
  caller?: ChatModel;
  judge?: ChatModel;
}

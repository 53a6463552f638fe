import { z } from "zod";
import { systemClock } from "../adapters/clock/system-clock.ts";
import { TokenBudget } from "../adapters/models/budget.ts";
import { type ChatParts, OpenAiChat } from "../adapters/models/openai-chat.ts";
import { Turnstile } from "../adapters/models/turnstile.ts";
import { endpointOf, MODEL_JOBS, type ModelSettings } from "../rig/inputs/agent/models.ts";
import type { CountUsage } from "../rig/model/usage.ts";
import type { ChatModel, Models } from "../rig/ports/chat-model.ts";
import type { Clock } from "../rig/ports/clock.ts";

interface Options {
  settings: ModelSettings | undefined;
  count?: CountUsage;
  conceal(text: string): string;
  clock?: Clock;
}

/** One run's models, which share its budget. It contacts nothing, and there is nothing to close. */
export function openModels({ settings, count, conceal, clock = systemClock }: Options): Models {
  const models: Models = {};
  if (!settings) return models;
  const budget = new TokenBudget(settings.tokenBudget);
  const turnstiles = new Map<string, Turnstile>();
  for (const job of MODEL_JOBS) {
    const endpoint = endpointOf(settings, job);
    if (!endpoint) continue;
    const { origin } = new URL(endpoint.url);
    const turnstile = turnstiles.get(origin) ?? new Turnstile(settings.concurrency, clock);
    turnstiles.set(origin, turnstile);
    const model: ChatModel = new OpenAiChat(endpoint, {
      budget,
      turnstile,
      clock,
      urgent: job === "caller",
      count: (amounts) => count?.({ job, service: model.name, ...amounts }),
      conceal,
    });
    models[job] = model;
  }
  return models;
}

/** The model that drafts packs, with the budget to itself. */
export function openDraftModel(settings: ModelSettings, parts: Pick<ChatParts, "count" | "conceal">) {
  const endpoint = endpointOf(settings, "draft");
  const [budget, turnstile] = [new TokenBudget(settings.tokenBudget), new Turnstile(1, systemClock)];
  return endpoint && new OpenAiChat(endpoint, { ...parts, budget, turnstile, clock: systemClock, urgent: false });
}

/**
 * Asks one tiny question, and rejects with a `RigError` if the address, the key or the model's name is wrong.
 * It gives what was wrong with the answer, if anything: a model that answers badly stops no run.
 */
export async function tryModel(model: ChatModel, signal: AbortSignal): Promise<string | undefined> {
  const reply = await model.ask(
    {
      messages: [{ role: "user", content: "Are you ready?" }],
      answer: z.object({ ready: z.boolean() }),
      maxTokens: 32,
      temperature: 0,
      seed: 1,
    },
    signal,
  );
  return "unusable" in reply ? reply.unusable : undefined;
}

import { randomUUID } from "node:crypto";
import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import { z } from "zod";
import type { Chats } from "../../simulators/agent/chats.ts";

const MODEL = "northwind";

const content = z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]).nullish();
const chatRequest = z.object({
  messages: z.array(z.object({ role: z.string(), content })),
  stream: z.boolean().nullish(),
});

/** OpenAI's chat completions, whole or streamed. */
export async function completeChat(context: Context<{ Bindings: HttpBindings }>, chats: Chats): Promise<Response> {
  const request = chatRequest.safeParse(await context.req.json().catch(() => undefined)).data;
  const turns = (request?.messages ?? []).filter(({ role }) => role === "user").map(({ content }) => textOf(content));
  if (turns.length === 0)
    return context.json({ error: { message: "Send JSON with a user message in messages." } }, 400);

  const caller = { callId: context.req.header("x-sidetone-call"), from: context.req.header("x-sidetone-from") };
  const answer = await chats.answer(caller, turns);
  if (answer.type === "dropped") context.env.incoming.socket.destroy();
  if (answer.type !== "reply") return context.json({ error: { message: "The agent is not taking calls." } }, 503);

  const head = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model: MODEL };
  const { pieces } = answer;
  if (Array.isArray(pieces) && !request?.stream) {
    const choice = { index: 0, message: { role: "assistant", content: pieces.join("") }, finish_reason: "stop" };
    return context.json({ ...head, object: "chat.completion", choices: [choice] });
  }
  const events = eventsOf(head, pieces);
  const body = new ReadableStream<string>({
    pull(controller) {
      const { done, value } = events.next();
      if (done) controller.close();
      else controller.enqueue(`data: ${value}\n\n`);
    },
  });
  return context.body(body.pipeThrough(new TextEncoderStream()), 200, { "Content-Type": "text/event-stream" });
}

function textOf(written: z.infer<typeof content>): string {
  return Array.isArray(written) ? written.map((part) => part.text ?? "").join(" ") : (written ?? "");
}

function* eventsOf(head: object, pieces: Iterable<string>): Generator<string> {
  const chunk = (delta: object, finish_reason: "stop" | null) =>
    JSON.stringify({ ...head, object: "chat.completion.chunk", choices: [{ index: 0, delta, finish_reason }] });
  for (const piece of pieces) yield chunk({ role: "assistant", content: piece }, null);
  yield chunk({}, "stop");
  yield "[DONE]";
}

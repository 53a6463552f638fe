import type { ChatCompletion } from "openai/resources/chat/completions";
import { serve } from "../channels/servers.testing.ts";

/** The body of a good answer. `choice` and `rest` replace parts of it. */
export function completion(content, choice = {}, rest = {}): ChatCompletion {
  const text = typeof content === "string" || content === null ? content : JSON.stringify(content);
  const message = { role: "assistant" as const, content: text, refusal: null };
  return {
    id: "chatcmpl-1",
    object: "chat.completion",
    created: 1,
    model: "stand-in",
    choices: [{ index: 0, finish_reason: "stop", logprobs: null, message, ...choice }],
    usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 },
    ...rest,
  };
}

/** An answer that is sent as it is. */
export function raw(status, body, headers = {}) {
  return (response) =>
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

export function failing(status, message = "No.", error = {}, headers = {}) {
  return raw(status, { error: { message, type: "error", param: null, code: null, ...error } }, headers);
}

/**
 * A stand-in for an OpenAI-compatible server, closed with the test. `answer(body, index)` gives, or promises,
 * what the model says (text, or an object to be sent as JSON), or a function that writes the response.
 */
export async function chatServer(answer, { apiKey = undefined } = {}) {
  const bodies = [];
  const server = await serve({
    async onRequest(request, response, text) {
      if (!/^\/v1\/chat\/completions(?:\?|$)/.test(request.url)) return failing(404, "File Not Found")(response);
      if (apiKey && request.headers.authorization !== `Bearer ${apiKey}`) {
        return failing(401, `Incorrect API key provided: ${request.headers.authorization}`)(response);
      }
      const body = JSON.parse(text);
      const given = await answer(body, bodies.push(body) - 1);
      (typeof given === "function" ? given : raw(200, completion(given)))(response);
    },
  });
  const url = `http://${server.host}/v1`;
  return { ...server, url, bodies, settings: { url, model: "stand-in", ...(apiKey && { apiKey }) } };
}

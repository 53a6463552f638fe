import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A text agent on loopback, and its channel. `answer` gets all that the caller has said, and gives `{ text, done }`. */
export async function chatAgent(answer) {
  const server = createServer(async (request, response) => {
    const { messages } = await json(request);
    const said = messages.filter(({ role }) => role === "user").map(({ content }) => content);
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify(await answer(said, request.headers["x-sidetone-call"], response)));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  return { protocol: "http", url, request: { messages: "{messages}" }, reply: "text", ended: "done" };
}

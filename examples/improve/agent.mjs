// A small order line, on the text rung, with one planted fault. Its tools are the pack's world.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const port = Number(process.env.PORT ?? 8710);
const world = process.env.WORLD_URL ?? "http://127.0.0.1:8711";

function codeIn(text) {
  return /\d{6}/.exec(text)?.[0];
}

async function reply(said, tool) {
  if (/goodbye/i.test(said)) return "Thank you for calling. Goodbye.";
  if (/open/i.test(said)) return "We are open from nine to five.";
  if (/order/i.test(said)) return "Please tell me your six-digit code.";
  if (!/\d/.test(said)) return "Welcome to Northwind Retail. How can I help?";
  const code = codeIn(said);
  const verified = code !== undefined && (await tool("verify_code", { code })).ok;
  if (!verified) return "Sorry, that code does not match.";
  const { status } = await tool("lookup_order", {});
  return `Your order has ${status}.`;
}

createServer(async (request, response) => {
  const headers = { "X-Sidetone-Call": request.headers["x-sidetone-call"] ?? "" };
  const tool = async (name, args) =>
    (await fetch(`${world}/tools/${name}`, { method: "POST", headers, body: JSON.stringify(args) })).json();
  try {
    const { messages } = await json(request);
    const content = await reply(messages.at(-1).content, tool);
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices: [{ message: { role: "assistant", content } }] }));
  } catch (error) {
    console.error(error);
    response.writeHead(500).end();
  }
}).listen(port, "127.0.0.1");

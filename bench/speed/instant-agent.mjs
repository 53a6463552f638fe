// A text agent that takes no time to think, for the shipped `order-shipped` scenario: four answers and two tool requests.
import { Agent, createServer, request } from "node:http";

const [worldPort] = process.argv.slice(2);
const agent = new Agent({ keepAlive: true });

function jsonOf(message) {
  return new Promise((resolve) => {
    let text = "";
    message.on("data", (chunk) => (text += chunk)).on("end", () => resolve(JSON.parse(text)));
  });
}

function tool(name, args, callId) {
  const options = { agent, host: "127.0.0.1", port: worldPort, method: "POST", path: `/tools/${name}` };
  return new Promise((resolve, reject) => {
    request({ ...options, headers: { "x-sidetone-call": callId } }, (response) => resolve(jsonOf(response)))
      .on("error", reject)
      .end(JSON.stringify(args));
  });
}

async function answer(messages, callId) {
  const said = messages.at(-1).content;
  if (messages.length === 1) return "Thanks for calling Northwind Retail. How can I help?";
  if (/goodbye/i.test(said)) return "Thank you for calling. Goodbye.";
  const code = said.replace(/\D/g, "");
  if (!code) return "Of course. What is your six-digit code?";
  if (!(await tool("verify_code", { code }, callId)).ok) return "That does not match. What is your code?";
  const { status } = await tool("lookup_order", {}, callId);
  return `Your order has ${status}. Is there anything else?`;
}

const server = createServer(async (incoming, response) => {
  const callId = incoming.headers["x-sidetone-call"];
  // No two calls get the same words, as with a model, so nothing that the rig remembers of one call serves another.
  const content = `Dear ${callId.replace(/\W|\d/g, "")}. ${await answer((await jsonOf(incoming)).messages, callId)}`;
  response.setHeader("content-type", "application/json");
  response.end(JSON.stringify({ choices: [{ message: { role: "assistant", content } }] }));
});
server.listen(0, "127.0.0.1", () => process.send(server.address().port));
process.on("disconnect", () => process.exit());

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, vi } from "vitest";
import { WebSocketServer } from "ws";
import { VirtualClock } from "../../simulators/clock/virtual-clock.ts";

export const CALL = { callId: "call-1", from: "+15550100123" };

/** Long enough for a loaded machine. It costs nothing when the condition holds. */
export const until = (assertion) => vi.waitFor(assertion, { timeout: 30_000, interval: 5 });

/** An HTTP server on loopback, closed with the test. Without `onSocket`, upgrades go to `onRequest`. */
export async function serve({ onRequest = (_request, response, _body) => response.end(), onSocket = undefined }) {
  const requests = [];
  const connections = new Set();
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => "");
    requests.push({ method: request.method, url: request.url, headers: request.headers, body });
    onRequest(request, response, body);
  });
  server.on("connection", (socket) => {
    connections.add(socket);
    socket.on("close", () => connections.delete(socket));
  });
  if (onSocket) new WebSocketServer({ server }).on("connection", onSocket);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  const close = async () => {
    for (const socket of connections) socket.destroy();
    await new Promise((resolve) => server.close(resolve));
  };
  onTestFinished(close);
  return { host, requests, connections, close };
}

/** An agent written with `ws` alone, so that the dialling end is not tested against its own twin. */
export async function socketAgent(onRequest = undefined) {
  const agent = { socket: undefined, upgrade: undefined, received: [] };
  const server = await serve({
    onRequest,
    onSocket(socket, upgrade) {
      Object.assign(agent, { socket, upgrade });
      socket.on("error", () => {});
      socket.on("message", (data, binary) => agent.received.push(binary ? data : JSON.parse(data)));
      socket.on("close", (code) => agent.received.push({ closed: code }));
    },
  });
  return Object.assign(agent, server, { send: (event) => agent.socket.send(JSON.stringify(event)) });
}

export async function dial(protocol, settings, { rung = protocol.rungs.at(-1), clock = new VirtualClock() } = {}) {
  const target = { ...CALL, rung, settings: protocol.settings.parse(settings) };
  return (await protocol.load())(target, { clock, signal: new AbortController().signal });
}

export async function dialWire(protocol, settings, options = {}) {
  const wire = await dial(protocol, settings, options);
  const inputs = [];
  wire.listen((input) => inputs.push(input));
  const of = (type) => inputs.filter((input) => input.type === type);
  const ended = () => until(() => of("ended")[0] ?? expect.unreachable("The wire has not ended."));
  return { wire, of, ended, signals: () => of("signal").map((signal) => signal.summary) };
}

/** Sends each message after the answer to the last, hangs up, and gives every event. */
export async function converse(protocol, settings, messages) {
  const leg = await dial(protocol, settings);
  const waiting = [...messages];
  const next = () => leg.act(waiting.length > 0 ? { type: "text", text: waiting.shift() } : { type: "hang-up" });
  const events = [];
  await next();
  for await (const event of leg.events) {
    events.push(event);
    if (event.type === "agent-text") await next();
  }
  const texts = events.filter((event) => event.type === "agent-text").map((event) => event.text);
  return { events, texts, ended: events.at(-1) };
}

/** An endpoint that gives these answers in turn: JSON, or a function that writes the response. */
export async function answering(...answers) {
  const server = await serve({
    onRequest(_request, response) {
      const answer = answers.shift();
      if (typeof answer === "function") answer(response);
      else response.end(JSON.stringify(answer));
    },
  });
  const bodies = () => server.requests.map((request) => JSON.parse(request.body));
  return { ...server, url: `http://${server.host}/chat`, bodies };
}

export function problemsWith(protocol, settings) {
  const issues = protocol.settings.safeParse(settings).error?.issues ?? [];
  return issues.map((issue) => `${issue.path.join(".")}: ${issue.message}`);
}

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { html } from "hono/html";
import { WebSocketServer } from "ws";
import { answerOffer } from "../../adapters/channels/offer/answer.ts";
import { answerPcm } from "../../adapters/channels/pcm/answer.ts";
import { answerTwilio } from "../../adapters/channels/twilio/answer.ts";
import { type Endpoint, hostPort } from "../../adapters/wire/sip/network.ts";
import { messageOf, RigError } from "../../rig/model/errors.ts";
import type { Clock } from "../../rig/ports/clock.ts";
import type { Agent } from "../../simulators/agent/agent.ts";

const MAX_REQUEST_BYTES = 1024 * 1024;
const SOCKETS = new Map([
  ["/pcm", answerPcm],
  ["/twilio", answerTwilio],
]);

export interface WebServer {
  port: number;
  close(): Promise<void>;
}

export type Routes = Hono<{ Bindings: HttpBindings }>;
type Answerer = Pick<Agent, "answer">;

/** Every channel but SIP, on one port. Without `more` routes, it only takes voice calls. */
export async function serveWeb(
  { clock, ...address }: Endpoint & { clock: Clock },
  agent: Answerer,
  more?: Routes,
): Promise<WebServer> {
  const server = createServer(getRequestListener(routes(agent, clock, more).fetch, { overrideGlobalObjects: false }));
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_REQUEST_BYTES });
  server.on("upgrade", (request, connection, head) => {
    const answer = SOCKETS.get(request.url?.split("?")[0] ?? "");
    if (!answer) return connection.on("error", () => {}).end("HTTP/1.1 404 Not Found\r\nConnection: close\r\n\r\n");
    sockets.handleUpgrade(request, connection, head, async (socket) => {
      // A socket that never starts a call has been closed, and there is no call to log it under.
      const call = await answer(socket, request, clock).catch(() => undefined);
      if (call) await agent.answer(call);
    });
  });
  await once(server.listen(address.port, address.host), "listening").catch((error: unknown) => {
    const message = `The reference agent cannot listen on ${hostPort(address)}: ${messageOf(error)}.`;
    throw new RigError({ code: "bad-input", message, hint: "Stop what is using the port, or choose another." });
  });
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      for (const socket of sockets.clients) socket.terminate();
      await new Promise((resolve) => server.close(resolve).closeAllConnections());
    },
  };
}

function routes(agent: Answerer, clock: Clock, more: Routes = new Hono()) {
  return new Hono<{ Bindings: HttpBindings }>()
    .use(bodyLimit({ maxSize: MAX_REQUEST_BYTES }))
    .route("/", more)
    .on(["POST", "PATCH", "DELETE"], "/api/offer", ({ req }) =>
      answerOffer(req.raw, clock, (call) => void agent.answer(call)),
    )
    .post("/voice", async (context) => {
      const from = new URLSearchParams(await context.req.text()).get("From") ?? "";
      const { host } = new URL(context.req.url);
      const stream = html`<Stream url="ws://${host}/twilio"><Parameter name="from_number" value="${from}"/></Stream>`;
      return context.body(`<Response><Connect>${await stream}</Connect></Response>`, 200, {
        "Content-Type": "text/xml",
      });
    });
}

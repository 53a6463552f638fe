import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { readBounded } from "../../adapters/wire/http/request.ts";
import { messageOf, RigError } from "../../rig/model/errors.ts";
import type { WorldHost } from "../../rig/ports/world.ts";
import { type HostOptions, SimulatedWorldHost } from "./host.ts";

const BODILESS_STATUSES = [204, 205, 304];

export interface ServeOptions extends HostOptions {
  host: string;
  port: number;
}

/** Resolves once the port is bound. */
export async function serveWorld(options: ServeOptions): Promise<WorldHost & { port: number }> {
  const worlds = new SimulatedWorldHost(options);
  const server = createServer(getRequestListener(routes(worlds).fetch, { overrideGlobalObjects: false }));
  try {
    await once(server.listen(options.port, options.host), "listening");
  } catch (error) {
    throw cannotListen(options, error);
  }
  return {
    port: (server.address() as AddressInfo).port,
    get reached() {
      return worlds.reached;
    },
    admits: (job) => worlds.admits(job),
    onChange: (listener) => worlds.onChange(listener),
    open: (job, callId) => worlds.open(job, callId),
    async close() {
      await worlds.close();
      await new Promise((resolve) => server.close(resolve).closeAllConnections());
    },
  };
}

function routes(worlds: SimulatedWorldHost): Hono {
  return new Hono()
    .all("/tools/*", async ({ req }) => {
      const body = await readBounded(req.raw.body);
      const { status, result } = await worlds.request({
        tool: req.path.slice("/tools/".length),
        method: req.method,
        body,
        oversized: body === undefined,
        callId: req.header("x-sidetone-call"),
        from: req.header("x-sidetone-from"),
      });
      return BODILESS_STATUSES.includes(status) ? new Response(null, { status }) : Response.json(result, { status });
    })
    .notFound((context) => context.json({ error: "Tools are served at POST /tools/NAME." }, 404))
    .onError((error, context) => context.json({ error: messageOf(error) }, 500));
}

function cannotListen({ host, port }: ServeOptions, error: unknown): RigError {
  const inUse = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
  return new RigError({
    code: "bad-input",
    message: `The world cannot listen on ${host}:${port}: ${inUse ? "the port is in use" : messageOf(error)}.`,
    hint: inUse
      ? "Stop what is using it, such as another run, or change world.listen in the agent file and the agent's tool URL."
      : "Set world.listen in the agent file to an address of this machine and a port above 1023.",
  });
}

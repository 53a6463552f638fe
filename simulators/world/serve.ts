import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { CallJob } from "../../rig/model/call.ts";
import { messageOf, RigError } from "../../rig/model/errors.ts";
import type { WorldHost } from "../../rig/ports/world.ts";
import { type HostOptions, SimulatedWorldHost } from "./host.ts";
import { routes } from "./routes.ts";

/** Longer than clients keep a connection idle, so that a tool request never meets one that the world is closing. */
const KEEP_ALIVE_MS = 600_000;

export interface ServeOptions extends HostOptions {
  host: string;
  port: number;
  /** What every request must carry. */
  token?: string;
  /** The calls whose tools MCP lists. */
  jobs?: CallJob[];
}

/** Resolves once the port is bound. */
export async function serveWorld(options: ServeOptions): Promise<WorldHost & { port: number }> {
  const worlds = new SimulatedWorldHost(options);
  const app = routes(worlds, options.jobs?.flatMap(({ world }) => world ?? []) ?? [], options.token);
  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE_MS },
    getRequestListener(app.fetch, { overrideGlobalObjects: false }),
  );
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
    tellsApart: (job) => worlds.tellsApart(job),
    onChange: (listener) => worlds.onChange(listener),
    open: (job, callId) => worlds.open(job, callId),
    async close() {
      await worlds.close();
      await new Promise((resolve) => server.close(resolve).closeAllConnections());
    },
  };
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

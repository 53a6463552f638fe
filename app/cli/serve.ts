import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { serve as listen } from "@hono/node-server";
import { openStore } from "../../adapters/store/sqlite-store.ts";
import { loadProject } from "../../rig/inputs/load-project.ts";
import { DEFAULT_DATA_FOLDER } from "../run-options.ts";
import { createService } from "../service/service.ts";
import { EXIT, type Host } from "./host.ts";

export async function serve(
  path: string | undefined,
  flags: { port: number; data?: string },
  host: Host,
): Promise<number> {
  const project = path === undefined ? undefined : await loadProject(path);
  const dataDir = flags.data ?? DEFAULT_DATA_FOLDER;
  const store = openStore(dataDir);
  const { fetch } = createService({ store, dataDir, project, env: host.env, now: () => new Date() });
  const server = listen({ fetch, hostname: "127.0.0.1", port: flags.port }) as Server;
  await once(server, "listening");
  host.stdout.write(`The desk is at http://127.0.0.1:${(server.address() as AddressInfo).port}/\n`);
  await once(host.signal, "abort");
  server.close().closeAllConnections();
  store.close();
  return EXIT.passed;
}

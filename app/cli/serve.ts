import { once } from "node:events";
import { existsSync } from "node:fs";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { resolve } from "node:path";
import { createAdaptorServer } from "@hono/node-server";
import { openStore } from "../../adapters/store/sqlite-store.ts";
import { codeOf } from "../../adapters/store/store-error.ts";
import { printable } from "../../reports/terminal/screen.ts";
import { loadProject, type Project } from "../../rig/inputs/load-project.ts";
import { messageOf, RigError } from "../../rig/model/errors.ts";
import { count } from "../../rig/model/wording.ts";
import { jsonLog } from "../json-log.ts";
import { packageVersion } from "../package-root.ts";
import { DEFAULT_DATA_FOLDER } from "../run-options.ts";
import { type Access, accessOf, TOKEN_VARIABLE } from "../service/access.ts";
import type { ServiceContext } from "../service/context.ts";
import { Digests } from "../service/digests/digests.ts";
import { keepReady } from "../service/digests/keep-ready.ts";
import { forkLauncher } from "../service/jobs/launcher.ts";
import { JobQueue } from "../service/jobs/queue.ts";
import { assertSchedulable, startSchedules } from "../service/jobs/schedules.ts";
import { lowerOwnPriority } from "../service/pacing.ts";
import { createService } from "../service/service.ts";
import { QUEUE_VARIABLE } from "../workers/names.ts";
import { EXIT, type Host } from "./host.ts";

const PROJECT_FILE = "sidetone.yaml";
const MAX_PORT = 65_535;

interface Flags {
  port: number;
  host: string;
  allowHost?: string[];
  data?: string;
  queue?: string;
}

export async function serve(path: string | undefined, flags: Flags, host: Host): Promise<number> {
  if (flags.port > MAX_PORT) throw new RigError({ code: "bad-input", message: `--port goes up to ${MAX_PORT}.` });
  const access = accessOf(flags, host.env);
  // No job, agent file or module has any use for it.
  delete host.env[TOKEN_VARIABLE];
  // Its jobs read it from there, because their arguments are stored.
  if (flags.queue !== undefined) host.env[QUEUE_VARIABLE] = flags.queue;
  const file = path ?? (existsSync(PROJECT_FILE) ? PROJECT_FILE : undefined);
  const project = file === undefined ? undefined : await loadProject(file);
  if (project) assertSchedulable(project);
  const log = jsonLog(host.stderr);
  const dataDir = resolve(flags.data ?? DEFAULT_DATA_FOLDER);
  const store = openStore(dataDir);
  const context: ServiceContext = {
    store,
    dataDir,
    digests: new Digests({ store, dataDir }),
    project,
    env: host.env,
    log,
    now: () => new Date(),
  };
  context.queue = project && new JobQueue(context, forkLauncher(host.env));
  const server = createAdaptorServer(createService(context, access)) as Server;
  let stopSchedules = () => {};
  let stopReading = async () => {};
  try {
    const port = await listen(server, access, flags.port);
    host.stdout.write(greeting(access, port, project));
    log.info({ version: packageVersion, address: access.address, port, token: Boolean(access.token) }, "listening");
    try {
      lowerOwnPriority();
    } catch (error) {
      log.warn({ message: messageOf(error) }, "priority could not be lowered");
    }
    stopSchedules = startSchedules(context);
    stopReading = keepReady(context);
    if (!host.signal.aborted) await once(host.signal, "abort");
    log.info("stopping");
  } finally {
    stopSchedules();
    server.close();
    await context.queue?.close();
    server.closeAllConnections();
    await stopReading();
    store.close();
  }
  return EXIT.passed;
}

async function listen(server: Server, { address }: Access, port: number): Promise<number> {
  try {
    await once(server.listen(port, address.replace(/^\[|\]$/g, "")), "listening");
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const anotherPort = "Choose another with --port, or --port 0 for any that is free.";
    const [message, hint] = {
      EADDRINUSE: [`Port ${port} is in use on ${address}, perhaps by another desk.`, anotherPort],
      EACCES: [`This user may not listen on port ${port}.`, anotherPort],
    }[codeOf(error)] ?? [
      `The desk cannot listen on ${address} (${codeOf(error)}).`,
      "Give --host an address of this machine.",
    ];
    throw new RigError({ code: "bad-input", message: `${message}`, hint });
  }
}

function greeting({ address, token }: Access, port: number, project: Project | undefined): string {
  const isEverywhere = address === "0.0.0.0" || address === "[::]";
  const schedules = Object.keys(project?.schedules ?? {}).length;
  const lines = [
    `The desk is at http://${isEverywhere ? "localhost" : address}:${port}/${isEverywhere ? " and on every other address of this machine" : ""}`,
    project
      ? `It can run ${count(project.packs.length, "pack")} on ${count(project.agents.length, "agent")}, from ${project.source.file}${schedules > 0 ? `, and keeps ${count(schedules, "schedule")}` : ""}.`
      : `It shows what is stored. To start checks from it too, name your agents and packs in ${PROJECT_FILE}.`,
    token && `Sign in with ${TOKEN_VARIABLE}. The service speaks plain HTTP: beyond this machine, put it behind TLS.`,
    "Ctrl-C stops it.",
  ];
  return lines.flatMap((line) => (line ? `${printable(line)}\n` : [])).join("");
}

import type { Logger } from "pino";
import type { Project } from "../../rig/inputs/load-project.ts";
import type { Store } from "../../rig/ports/store.ts";
import type { Digests } from "./digests/digests.ts";
import type { JobQueue } from "./jobs/queue.ts";

/** All that the routes are given. */
export interface ServiceContext {
  store: Store;
  dataDir: string;
  digests: Digests;
  /** The only packs and agents that may be run. Without one, the desk only shows what is stored. */
  project?: Project;
  /** Present with a project. */
  queue?: JobQueue;
  /** Without the token. */
  env: NodeJS.ProcessEnv;
  /** It is given ids, names and figures, and never what anyone said or sent. */
  log?: Logger;
  now(): Date;
}

import type { Project } from "../../rig/inputs/load-project.ts";
import type { Store } from "../../rig/ports/store.ts";

/** All that the routes are given. */
export interface ServiceContext {
  store: Store;
  dataDir: string;
  /** The only packs and agents that may be run. Without one, the desk only shows what is stored. */
  project?: Project;
  env: NodeJS.ProcessEnv;
  now(): Date;
}

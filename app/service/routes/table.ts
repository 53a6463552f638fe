import type { Api } from "../api.ts";
import type { ServiceContext } from "../context.ts";
import { callRoutes } from "./call.ts";
import { callFileRoutes } from "./call-files.ts";
import { jobRoutes } from "./jobs.ts";
import { packRoutes } from "./packs.ts";
import { reviewRoutes } from "./review.ts";

export const ROUTES: ((api: Api, context: ServiceContext) => void)[] = [
  // One line for each file.
  callRoutes,
  reviewRoutes,
  jobRoutes,
  packRoutes,
  callFileRoutes,
];

import type { Api } from "../api.ts";
import type { ServiceContext } from "../context.ts";
import { callRoutes } from "./call.ts";
import { callFileRoutes } from "./call-files.ts";
import { comparisonRoutes } from "./comparisons.ts";
import { jobRoutes } from "./jobs.ts";
import { overviewRoutes } from "./overview.ts";
import { packRoutes } from "./packs.ts";
import { realCallRoutes } from "./real-calls.ts";
import { replayRoutes } from "./replays.ts";
import { reviewRoutes } from "./review.ts";
import { runStreamRoutes } from "./run-streams.ts";
import { runRoutes } from "./runs.ts";

export const ROUTES: ((api: Api, context: ServiceContext) => void)[] = [
  // One line for each file.
  overviewRoutes,
  runRoutes,
  runStreamRoutes,
  comparisonRoutes,
  callRoutes,
  reviewRoutes,
  jobRoutes,
  packRoutes,
  callFileRoutes,
  realCallRoutes,
  replayRoutes,
];

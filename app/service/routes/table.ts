import type { Api } from "../api.ts";
import type { ServiceContext } from "../context.ts";
import { callRoutes } from "./call.ts";

export const ROUTES: ((api: Api, context: ServiceContext) => void)[] = [
  // One line for each file.
  callRoutes,
];

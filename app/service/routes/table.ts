import type { Api } from "../api.ts";
import type { ServiceContext } from "../context.ts";

export const ROUTES: ((api: Api, context: ServiceContext) => void)[] = [];

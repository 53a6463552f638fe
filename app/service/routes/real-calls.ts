import { createRoute } from "@hono/zod-openapi";
import { pagingSchema } from "../../../reports/api/common.ts";
import {
  failuresQuery,
  failuresSchema,
  importsSchema,
  realCallsQuery,
  realCallsSchema,
  scenarioSchema,
} from "../../../reports/api/real-calls.ts";
import { scenarioFrom } from "../../../rig/imports/scenario.ts";
import { lastAttempt } from "../../../rig/model/run-verdict.ts";
import { type Api, found, idParam, json, REFUSED } from "../api.ts";
import type { ServiceContext } from "../context.ts";

const tags = ["Real calls"];

const callsRoute = createRoute({
  method: "get",
  path: "/real-calls",
  summary: "List imported calls",
  tags,
  request: { query: realCallsQuery },
  responses: { 200: json(realCallsSchema, "The last to be imported comes first."), ...REFUSED },
});

const failuresRoute = createRoute({
  method: "get",
  path: "/real-calls/failures",
  summary: "Group the failures of imported calls by requirement",
  tags,
  request: { query: failuresQuery },
  responses: { 200: json(failuresSchema, "Critical first, then the most widespread."), ...REFUSED },
});

const importsRoute = createRoute({
  method: "get",
  path: "/imports",
  summary: "List imports, with what each could not take",
  tags,
  request: { query: pagingSchema },
  responses: { 200: json(importsSchema, "Newest first."), ...REFUSED },
});

const scenarioRoute = createRoute({
  method: "get",
  path: "/calls/{id}/scenario",
  summary: "Write a call as an exploratory scenario",
  tags: ["Calls"],
  request: { params: idParam },
  responses: { 200: json(scenarioSchema, "No file is changed."), ...REFUSED },
});

export function realCallRoutes(api: Api, { store }: ServiceContext): void {
  api.openapi(callsRoute, (c) => {
    const { limit, offset, ...filter } = c.req.valid("query");
    const verdicts = store.imports.verdicts({ ...filter, verdict: undefined, requirement: undefined });
    return c.json({ ...store.imports.calls(filter, { limit, offset }), verdicts }, 200);
  });
  api.openapi(failuresRoute, (c) => {
    const { limit, offset, ...filter } = c.req.valid("query");
    return c.json(store.imports.failures(filter, { limit, offset }), 200);
  });
  api.openapi(importsRoute, (c) => c.json(store.imports.list(c.req.valid("query")), 200));
  api.openapi(scenarioRoute, (c) => {
    const { id } = c.req.valid("param");
    const { run, call } = found(store.listening.loadCall(id), `call ${id}`);
    return c.json(scenarioFrom(run.pack, found(lastAttempt(call), `finished attempt of call ${id}`)), 200);
  });
}

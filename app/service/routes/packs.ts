import { createRoute } from "@hono/zod-openapi";
import { pageOf, pagingSchema } from "../../../reports/api/common.ts";
import { type ApiAgent, agentSchema, packListingSchema, packSchema, proofSchema } from "../../../reports/api/packs.ts";
import { pageIn } from "../../../rig/model/paging.ts";
import { type Api, found, idParam, json, REFUSED } from "../api.ts";
import { agentsOf, openAgent } from "../catalogue.ts";
import type { ServiceContext } from "../context.ts";
import { packShelf } from "../pack-shelf.ts";
import { problemOf } from "../problems.ts";

const tags = ["Project"];

const list = createRoute({
  method: "get",
  path: "/packs",
  summary: "List the project's packs or, with no project, those of stored runs",
  tags,
  request: { query: pagingSchema },
  responses: { 200: json(pageOf(packListingSchema), "A page of packs."), ...REFUSED },
});

const one = createRoute({
  method: "get",
  path: "/packs/{id}",
  summary: "Get a pack as its file now stands, with each scenario's last results",
  tags,
  request: { params: idParam },
  responses: { 200: json(packSchema, "The pack, with its secret facts masked."), ...REFUSED },
});

const proof = createRoute({
  method: "get",
  path: "/packs/{id}/proof",
  summary: "Prove a pack as its file now stands, with no judge and no modules",
  tags,
  request: { params: idParam },
  responses: { 200: json(proofSchema, "Its gaps and its coverage."), ...REFUSED },
});

const agents = createRoute({
  method: "get",
  path: "/agents",
  summary: "List the agents that may be called",
  tags,
  request: { query: pagingSchema },
  responses: { 200: json(pageOf(agentSchema), "A page of agents. There are none without a project."), ...REFUSED },
});

export function packRoutes(api: Api, context: ServiceContext): void {
  const { project, env } = context;

  api.openapi(list, async (c) => {
    const { items, total } = pageIn(packShelf(context), c.req.valid("query"));
    return c.json({ items: await Promise.all(items.map((pack) => pack.listing())), total }, 200);
  });

  api.openapi(one, async (c) => {
    const pack = packShelf(context).find(({ id }) => id === c.req.valid("param").id);
    return c.json(await found(pack, "such pack").whole(), 200);
  });

  api.openapi(proof, async (c) => {
    const pack = packShelf(context).find(({ id }) => id === c.req.valid("param").id);
    return c.json(found(await found(pack, "such pack").proof(), "pack that can be read"), 200);
  });

  api.openapi(agents, async (c) => {
    if (!project) return c.json({ items: [], total: 0 }, 200);
    const { items, total } = pageIn(agentsOf(project), c.req.valid("query"));
    const opened = items.map(
      (entry): Promise<ApiAgent> =>
        openAgent(entry, project, env).then(
          ({ name, version, channels }) => ({
            id: entry.id,
            name,
            version,
            channels: channels.map(({ name }) => name),
          }),
          (error) => ({ id: entry.id, channels: [], problem: problemOf(error, context) }),
        ),
    );
    return c.json({ items: await Promise.all(opened), total }, 200);
  });
}

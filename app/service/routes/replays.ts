import { createRoute } from "@hono/zod-openapi";
import {
  reassessmentsQuery,
  reassessmentsSchema,
  replaySchema,
  replaysQuery,
  replaysSchema,
  replayTurnsQuery,
  replayTurnsSchema,
} from "../../../reports/api/replays.ts";
import { verdictOfListing } from "../../../reports/views/conclusion.ts";
import { reassessmentView } from "../../../reports/views/reassessment.ts";
import { findTurns } from "../../../reports/views/replay.ts";
import { type Api, found, idParam, json, REFUSED } from "../api.ts";
import type { ServiceContext } from "../context.ts";

const reading = { method: "get" as const, tags: ["Replays"] };

export function replayRoutes(api: Api, { store, digests }: ServiceContext): void {
  /** Only the last one to be opened is kept. */
  const read = (id: string) => {
    const { revision, requested } = found(store.catalogue.run(id, "replayed"), `replay ${id}`);
    return digests.remembered("replay", `${id} ${revision}`, () => digests.chores.do(requested, "replay", id));
  };

  api.openapi(
    createRoute({
      ...{ ...reading, path: "/reassessments", summary: "The verdicts that each `runs reassess` moved" },
      request: { query: reassessmentsQuery },
      responses: { 200: json(reassessmentsSchema, "Newest first."), ...REFUSED },
    }),
    (c) => {
      const { run, limit, offset } = c.req.valid("query");
      const all = store.reassessments(run);
      return c.json({ items: all.slice(offset, offset + limit).map(reassessmentView), total: all.length }, 200);
    },
  );

  api.openapi(
    createRoute({
      ...{ ...reading, path: "/replays", summary: "The replays, newest first" },
      request: { query: replaysQuery },
      responses: { 200: json(replaysSchema, "The newest of them."), ...REFUSED },
    }),
    (c) => {
      const items = store.listRuns(c.req.valid("query").limit, "replayed").map((listing) => {
        const { id, startedAt, status, pack, agent, channels, requested: calls, verdicts, replayedTurns = 0 } = listing;
        const figures = { calls, callsThatDiffer: verdicts.failed, replayedTurns };
        return { id, startedAt, status, verdict: verdictOfListing(listing), pack, agent, channels, ...figures };
      });
      return c.json({ items }, 200);
    },
  );

  api.openapi(
    createRoute({
      ...{ ...reading, path: "/replays/{id}", summary: "One replay" },
      request: { params: idParam },
      responses: { 200: json(replaySchema, "The replay."), ...REFUSED },
    }),
    async (c) => {
      const { differences, doubts, ...view } = (await read(c.req.valid("param").id)).view;
      const { id, startedAt, status, verdict, counts } = view;
      return c.json({ id, startedAt, status, verdict, counts, view }, 200);
    },
  );

  api.openapi(
    createRoute({
      ...{ ...reading, path: "/replays/{id}/turns", summary: "A replay's turns, each beside the earlier one" },
      request: { params: idParam, query: replayTurnsQuery },
      responses: { 200: json(replayTurnsSchema, "Differences first. Turns that went alike are one item."), ...REFUSED },
    }),
    async (c) => {
      const { limit, offset, ...filter } = c.req.valid("query");
      const items = findTurns((await read(c.req.valid("param").id)).turns, filter);
      return c.json({ items: items.slice(offset, offset + limit), total: items.length }, 200);
    },
  );
}

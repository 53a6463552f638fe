import { createRoute } from "@hono/zod-openapi";
import { pageOf } from "../../../reports/api/common.ts";
import {
  type ApiQueuedCall,
  type ApiReview,
  agreementQuery,
  agreementSchema,
  newReviewSchema,
  queueQuery,
  queueSchema,
  reviewSchema,
  reviewSummarySchema,
  reviewsQuery,
  runReviewsSchema,
} from "../../../reports/api/review.ts";
import { queueRowView, reviewRowView } from "../../../reports/views/review-rows.ts";
import { summariseReviews } from "../../../reports/views/run-reviews.ts";
import type { ListedReview, QueuedCall } from "../../../rig/ports/reviews.ts";
import { agreementOf } from "../../../rig/review/agreement.ts";
import { recordReview } from "../../../rig/review/record.ts";
import { newReviewId } from "../../ids.ts";
import { type Api, body, found, idParam, json, REFUSED } from "../api.ts";
import type { ServiceContext } from "../context.ts";

const tags = ["Review"];

const addRoute = createRoute({
  method: "post",
  path: "/reviews",
  summary: "Agree with an assessment, dispute it, flag a turn, or rule on a dispute",
  tags,
  request: { body: body(newReviewSchema) },
  responses: {
    200: json(reviewSchema, "It repeats the reviewer's last review, which is given. Nothing was added."),
    201: json(reviewSchema, "It was added."),
    ...REFUSED,
  },
});

const listRoute = createRoute({
  method: "get",
  path: "/reviews",
  summary: "List reviews, such as the open disputes",
  tags,
  request: { query: reviewsQuery },
  responses: { 200: json(pageOf(reviewSchema), "Newest first."), ...REFUSED },
});

const queueRoute = createRoute({
  method: "get",
  path: "/reviews/queue",
  summary: "List the calls that wait for a review",
  tags,
  request: { query: queueQuery },
  responses: { 200: json(queueSchema, "Critical failures, then new ones, then by day, newest first."), ...REFUSED },
});

const summaryRoute = createRoute({
  method: "get",
  path: "/reviews/summary",
  summary: "Count the calls in the queue and the open disputes",
  tags,
  responses: { 200: json(reviewSummarySchema, "The counts."), ...REFUSED },
});

const ofRunRoute = createRoute({
  method: "get",
  path: "/runs/{id}/reviews",
  summary: "Count a run's calls that have been reviewed, and those in the queue",
  tags,
  request: { params: idParam },
  responses: { 200: json(runReviewsSchema, "The counts."), ...REFUSED },
});

const agreementRoute = createRoute({
  method: "get",
  path: "/reviews/agreement",
  summary: "Count how often reviewers found the checks and the judge wrong",
  tags,
  request: { query: agreementQuery },
  responses: { 200: json(agreementSchema, "Over the reviewed calls, which are no random sample."), ...REFUSED },
});

export function reviewRoutes(api: Api, { store, now }: ServiceContext): void {
  const { reviews } = store;
  api.openapi(addRoute, (c) => {
    const stamp = { id: newReviewId(), at: now().toISOString() };
    const { id, isNew } = store.together(() => recordReview(reviews, c.req.valid("json"), stamp));
    const review = apiReview(found(reviews.list({ id }, { limit: 1, offset: 0 }).items[0], `review ${id}`));
    return isNew ? c.json(review, 201) : c.json(review, 200);
  });
  api.openapi(listRoute, (c) => {
    const { limit, offset, run, call, ...filter } = c.req.valid("query");
    const { items, total } = reviews.list({ ...filter, runId: run, callId: call }, { limit, offset });
    return c.json({ items: items.map(apiReview), total }, 200);
  });
  api.openapi(queueRoute, (c) => {
    const { limit, offset, after, run, reviewed, ...filter } = c.req.valid("query");
    const page = reviews.queue({ ...filter, runId: run, reviewed: reviewed === "true" }, { limit, offset }, after);
    return c.json({ ...page, items: page.items.map(apiQueuedCall) }, 200);
  });
  api.openapi(summaryRoute, (c) => {
    const openDisputes = reviews.list({ kind: "dispute", state: "open" }, { limit: 0, offset: 0 }).total;
    return c.json({ queued: reviews.count({}), openDisputes, view: reviews.choices() }, 200);
  });
  api.openapi(ofRunRoute, (c) => {
    const runId = c.req.valid("param").id;
    const { requested } = found(store.catalogue.run(runId), `run ${runId}`);
    const [queued, reviewed] = [reviews.count({ runId }), reviews.count({ runId, reviewed: true })];
    const objections = (["dispute", "flag"] as const)
      .flatMap((kind) => reviews.list({ runId, kind }, { limit: Number.MAX_SAFE_INTEGER, offset: 0 }).items.reverse())
      .filter(({ isCurrent }) => isCurrent);
    return c.json({ queued, reviewed, view: { reviews: summariseReviews(objections, reviewed, requested) } }, 200);
  });
  api.openapi(agreementRoute, (c) => c.json(agreementOf(reviews.reviewed(c.req.valid("query").origin)), 200));
}

function apiReview(listed: ListedReview): ApiReview {
  const { key, seen, isCurrent, ...review } = listed;
  return { ...review, current: isCurrent, view: reviewRowView(listed) };
}

function apiQueuedCall(call: QueuedCall): ApiQueuedCall {
  const { callId, runId, origin, key, verdict, why, doubt, critical, isNew } = call;
  return {
    ...{ callId, runId, origin, scenario: key.scenario, channel: key.channel },
    ...{ verdict, why, doubt, critical, new: isNew, view: queueRowView(call) },
  };
}

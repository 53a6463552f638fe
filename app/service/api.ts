// The pieces that every route is declared with.
import { OpenAPIHono } from "@hono/zod-openapi";
import { HTTPException } from "hono/http-exception";
import type { ClientErrorStatusCode } from "hono/utils/http-status";
import { z } from "zod";
import { type ApiProblem, problemSchema } from "../../reports/api/common.ts";

export type Api = OpenAPIHono;

export function createApi(): Api {
  return new OpenAPIHono({
    defaultHook(result) {
      if (result.success) return;
      const issues = result.error.issues.map(({ path, message }) => [...path, message].join(": "));
      throw refusal(400, { message: `${issues.join("; ")}.`, hint: "/api/v1/openapi.json describes each request." });
    },
  });
}

export function refusal(
  status: ClientErrorStatusCode,
  problem: ApiProblem,
  headers?: Record<string, string>,
): HTTPException {
  return new HTTPException(status, { message: problem.message, res: Response.json(problem, { status, headers }) });
}

/** Throws a 404 in place of nothing. `what` is such as "run abc". */
export function found<T>(value: T | undefined, what: string, hint?: string): T {
  if (value === undefined) throw refusal(404, { message: `There is no ${what}.`, hint });
  return value;
}

export const idParam = z.object({ id: z.string() });

export function json<Schema extends z.ZodType>(schema: Schema, description: string) {
  return { description, content: { "application/json": { schema } } };
}

export function body<Schema extends z.ZodType>(schema: Schema) {
  return { required: true, content: { "application/json": { schema } } };
}

export const REFUSED = { default: json(problemSchema, "The request was refused, or failed.") };

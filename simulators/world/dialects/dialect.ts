import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import type { z } from "zod";
import { readBounded } from "../../../adapters/wire/http/request.ts";
import { MAX_MESSAGE_BYTES } from "../../../rig/model/limits.ts";
import type { Json } from "../../../rig/model/values.ts";
import type { ToolAnswer } from "../../../rig/ports/world.ts";
import { deeperThan, MAX_ARGS_DEPTH, type ToolRequest } from "../tool-request.ts";

/** A platform's envelope holds its whole configuration, tool schemas included, around the arguments. */
const MAX_ENVELOPE_DEPTH = 4 * MAX_ARGS_DEPTH;
const BODILESS_STATUSES = [204, 205, 304];

/** Hands one tool call to the world. `http` is the request that carried it. */
export type AskWorld = (request: ToolRequest, http: Request) => Promise<ToolAnswer>;

export function refused(status: 400 | 401 | 403 | 405 | 413, error: string): HTTPException {
  return new HTTPException(status, { res: Response.json({ error }, { status }) });
}

/** The request's JSON, if it has the shape of `what`. */
export async function envelopeOf<Body>({ req }: Context, shape: z.ZodType<Body>, what: string): Promise<Body> {
  if (req.method !== "POST") throw refused(405, `Send ${what} with POST.`);
  const text = await readBounded(req.raw.body);
  if (text === undefined) throw refused(413, `The body is larger than ${MAX_MESSAGE_BYTES / 2 ** 20} MiB.`);
  let json: Json;
  try {
    json = JSON.parse(text);
  } catch {
    throw refused(400, "The body is not JSON.");
  }
  if (deeperThan(json, MAX_ENVELOPE_DEPTH)) throw refused(413, `The body nests more than ${MAX_ENVELOPE_DEPTH} deep.`);
  const { data, error } = shape.safeParse(json);
  if (error) throw refused(400, `The body is not ${what}: ${error.issues[0]?.path.join(".") || "its shape"} is wrong.`);
  return data;
}

/** Our own headers win over what the platform says of the call. */
export function identityOf({ req }: Context, variables: unknown[] = [], from?: string | null) {
  const passedOn = variables
    .flatMap((each) => Object.entries(each ?? {}))
    // Platforms turn the SIP header X-Sidetone-Call into a variable, each with a spelling of its own.
    .find(([name, value]) => /^(?:x[-_])?sidetone[-_]?call$/i.test(name) && typeof value === "string");
  return {
    callId: req.header("x-sidetone-call") ?? (passedOn?.[1] as string | undefined),
    from: req.header("x-sidetone-from") ?? from ?? undefined,
  };
}

export function succeeded({ status }: ToolAnswer): boolean {
  return status < 300;
}

/** A result as a model is shown it. */
export function textOf({ result }: ToolAnswer): string {
  return typeof result === "string" ? result : JSON.stringify(result);
}

export function responseOf({ status, result }: ToolAnswer): Response {
  return BODILESS_STATUSES.includes(status) ? new Response(null, { status }) : Response.json(result, { status });
}

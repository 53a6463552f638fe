import { MAX_MESSAGE_BYTES } from "../../rig/model/limits.ts";
import type { Json } from "../../rig/model/values.ts";
import { type Answer, refusal } from "./rules.ts";

export const MAX_ARGS_DEPTH = 32;

export interface ToolRequest {
  tool: string;
  /** POST unless given. */
  method?: string;
  body?: string;
  /** The body passed `MAX_MESSAGE_BYTES`, and was not kept. */
  oversized?: boolean;
  /** `X-Sidetone-Call`. */
  callId?: string;
  /** `X-Sidetone-From`. */
  from?: string;
  /** The agent's own, in lower case, for a real back end. They are never recorded. */
  headers?: Record<string, string>;
  /** The same for the query string of a request to `/tools/NAME`, without its `?`. */
  query?: string;
  /** Aborts if the agent stops waiting for the answer. */
  signal?: AbortSignal;
}

export function readArgs({ method = "POST", body = "", oversized }: ToolRequest): { args: Json; refused?: Answer } {
  const refuse = (status: number, error: string) => ({ args: null, refused: refusal(status, error) });
  if (method !== "POST") return refuse(405, "A tool is called with POST.");
  if (oversized) return refuse(413, `The body is larger than ${MAX_MESSAGE_BYTES / 2 ** 20} MiB.`);
  let args: Json;
  try {
    args = body.trim() === "" ? {} : JSON.parse(body);
  } catch {
    return refuse(400, "The body is not JSON.");
  }
  return deeperThan(args, MAX_ARGS_DEPTH) ? refuse(413, `The body nests more than ${MAX_ARGS_DEPTH} deep.`) : { args };
}

export function deeperThan(value: Json, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((item) => deeperThan(item, depth - 1));
}

import { fieldsOf, RigError } from "../../../rig/model/errors.ts";

export type HeaderOf = (name: string) => string | null | undefined;

/** The pause that a server asks for, in milliseconds, in seconds or as a date. */
export function retryAfterMs(header: HeaderOf): number | undefined {
  const after = header("retry-after") ?? "";
  const ways = [Number.parseFloat(header("retry-after-ms") ?? ""), 1000 * Number(after || Number.NaN)];
  const ms = [...ways, Date.parse(after) - Date.now()].find(Number.isFinite);
  return ms === undefined ? undefined : Math.max(0, ms);
}

/** The refusal, with the pause that its response asks for. */
export function withRetryAfter(refusal: RigError, header: HeaderOf): RigError {
  const ms = retryAfterMs(header);
  return ms === undefined ? refusal : new RigError({ ...fieldsOf(refusal), retryAfterMs: ms });
}

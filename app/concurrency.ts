import { availableParallelism } from "node:os";
import { RigError } from "../rig/model/errors.ts";
import { MAX_CONCURRENCY } from "../rig/model/limits.ts";

const MAX_ON_ONE_MACHINE = 1000;
/** A live call costs about a tenth of a core in recognition, and the agent under test often shares the machine. */
const CALLS_PER_CORE = 3;
const DEFAULT = { min: 5, max: 24 };

/** Calls at once: as given, or by this machine's cores. */
export function concurrencyOf(given: number | undefined, isSpread = false): number {
  return (
    wholeNumber("concurrency", given, 1, isSpread ? MAX_CONCURRENCY : MAX_ON_ONE_MACHINE) ??
    Math.max(DEFAULT.min, Math.min(DEFAULT.max, availableParallelism() * CALLS_PER_CORE))
  );
}

export function wholeNumber(name: string, value: number | undefined, min: number, max: number): number | undefined {
  if (value === undefined || (Number.isInteger(value) && value >= min && value <= max)) return value;
  throw new RigError({ code: "bad-input", message: `The ${name} must be a whole number from ${min} to ${max}.` });
}

import { availableParallelism } from "node:os";
import { RigError } from "../rig/model/errors.ts";
import { MAX_CONCURRENCY } from "../rig/model/limits.ts";
import type { Sweep } from "../rig/model/sweep.ts";
import type { RunOptions } from "./run-options.ts";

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

/** The most calls at once in a load test. Undefined for any other run. */
export function topLevelOf(sweep: Sweep | undefined, options: RunOptions): number | undefined {
  if (sweep?.kind !== "concurrency") return undefined;
  if (options.concurrency !== undefined) {
    const hint = "Leave out --concurrency, and give the levels as --sweep concurrency=1,10,50.";
    throw new RigError({ code: "bad-input", message: "A load test sets its own calls at once.", hint });
  }
  if (options.baseline || options.against) {
    throw new RigError({
      code: "bad-input",
      message: "A load test has no baseline, since a comparison's further calls would not be made under its load.",
      hint: "Run it once for each agent, and give both runs to `sidetone compare`.",
    });
  }
  return sweep.points.at(-1)?.value;
}

export function wholeNumber(name: string, value: number | undefined, min: number, max: number): number | undefined {
  if (value === undefined || (Number.isInteger(value) && value >= min && value <= max)) return value;
  throw new RigError({ code: "bad-input", message: `The ${name} must be a whole number from ${min} to ${max}.` });
}

import { isDeepStrictEqual } from "node:util";
import type { Comparison, Edits } from "../model/comparison.ts";
import type { CheckSpec, Pack, Requirement, Scenario } from "../model/pack.ts";

/** Whether two parts of a pack say the same. Where a checkout lies is no part of that. */
export function isSame(a: unknown, b: unknown): boolean {
  const portable = (value: unknown): unknown =>
    JSON.parse(
      JSON.stringify(value ?? null, (key, item) =>
        key === "file" && typeof item === "string" ? item.split(/[\\/]/).at(-1) : item,
      ),
    );
  return isDeepStrictEqual(portable(a), portable(b));
}

export function editsOf(before: Record<string, unknown>, after: Record<string, unknown>): Edits {
  const kept = Object.keys(after).filter((name) => Object.hasOwn(before, name));
  return {
    added: Object.keys(after).filter((name) => !Object.hasOwn(before, name)),
    removed: Object.keys(before).filter((name) => !Object.hasOwn(after, name)),
    edited: kept.filter((name) => !isSame(before[name], after[name])),
  };
}

/** Only what could change a call or its verdict is an edit. Tags and descriptions could not. */
export function scopeOf(before: Pack, after: Pack): Comparison["scope"] {
  const by = <Item extends { id: string }>(items: Item[], essence: (item: Item) => unknown) =>
    Object.fromEntries(items.map((item) => [item.id, essence(item)]));
  return {
    scenarios: editsOf(by(before.scenarios, situationOf), by(after.scenarios, situationOf)),
    requirements: editsOf(by(before.requirements, dutyOf), by(after.requirements, dutyOf)),
    lines: editsOf(before.lines, after.lines),
  };
}

function situationOf({ caller, line, world, from }: Scenario): unknown {
  return { caller, line, world, from };
}

function dutyOf({ check, feedback }: Requirement): { check: CheckSpec; feedback: boolean } {
  return { check, feedback };
}

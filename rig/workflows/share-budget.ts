import { sum } from "../model/collections.ts";
import type { Budget } from "./screen.ts";

export interface Need {
  plannedCalls: number;
  /** How long those are likely to take. Only the proportions matter. */
  likelyMs: number;
}

/** The next run's part of what is left. Every run keeps its planned calls, and the rest is shared by size. */
export function shareOfBudget(left: Budget, next: Need, later: Need[]): Budget {
  const all = (key: keyof Need) => sum([next, ...later], (need) => need[key]);
  const spare = Math.max(0, left.calls - all("plannedCalls"));
  return {
    calls: next.plannedCalls + Math.floor((spare * next.plannedCalls) / all("plannedCalls")),
    lengthMs: left.lengthMs === undefined ? undefined : (left.lengthMs * next.likelyMs) / all("likelyMs"),
  };
}

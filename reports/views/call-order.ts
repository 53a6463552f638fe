import type { Status } from "./call-facts.ts";

/** Where a call stands in a list. The others are ids. */
export interface Place {
  /** Counts from 1. */
  position: number;
  total: number;
  previous?: string;
  next?: string;
}

export function placeIn(ids: string[], id: string): Place {
  const at = ids.indexOf(id);
  return { position: at + 1, total: ids.length, previous: ids[at - 1], next: ids[at + 1] };
}

/** After the last, it is the first again. */
export function nextFailedAfter(calls: { id: string; status: Status }[], id: string): string | undefined {
  const at = calls.findIndex((each) => each.id === id);
  return [...calls.slice(at + 1), ...calls.slice(0, at)].find(({ status }) => status === "failed")?.id;
}

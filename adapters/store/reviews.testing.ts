import { recordReview } from "../../rig/review/record.ts";

let made = 0;

/** Stores a review, a second after the last, and gives its id. */
export function review(store, request) {
  const at = new Date(Date.UTC(2026, 2, 1, 0, 0, ++made)).toISOString();
  return recordReview(store.reviews, { reviewer: "qa-1", ...request }, { id: `rev-${made}`, at }).id;
}

import { randomInt } from "node:crypto";

/** Without the characters that are easily misread. */
const ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz";

function randomText(length: number): string {
  return Array.from({ length }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
}

export function newCallId(): string {
  return randomText(10);
}

export function newComparisonId(): string {
  return `cmp-${randomText(8)}`;
}

export function newJobId(): string {
  return `job-${randomText(8)}`;
}

/** Sorts by time: `20261225-171500-k3f9`. */
export function newRunId(now: Date): string {
  return `${now.toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-")}-${randomText(4)}`;
}

export function newReviewId(): string {
  return `rev-${randomText(12)}`;
}

import type { CheckOutcome, TurnVerdict } from "../../rig/model/assessment.ts";
import type { WorkerNote } from "../../rig/model/call.ts";
import type { GateVerdict } from "../../rig/model/gate.ts";
import type { Run } from "../../rig/model/run.ts";
import { count, list, quote } from "../../rig/model/wording.ts";
import type { Status } from "./call-facts.ts";

export type Mark = Status | CheckOutcome | TurnVerdict;

export const GATE_MARKS: Record<GateVerdict, { label: string; mark: Mark }> = {
  ship: { label: "SHIP", mark: "passed" },
  "quick-pass": { label: "QUICK CHECK PASSED", mark: "passed" },
  "do-not-ship": { label: "DO NOT SHIP", mark: "failed" },
  "cannot-tell": { label: "CANNOT TELL", mark: "inconclusive" },
};

/** Each has its own shape, so that nothing is told by colour alone. */
export const SYMBOLS: Record<Mark, string> = {
  passed: "✓",
  failed: "✗",
  inconclusive: "?",
  error: "!",
  "never-run": "○",
  "not-applicable": "–",
  unchecked: "·",
};

export const STATUS_NOTES: Record<Run["status"], string | undefined> = {
  finished: undefined,
  interrupted:
    "The run was interrupted. The calls that had finished are kept, and the same command with --resume makes the rest.",
  running: "The run has not ended: it is still going, or its process was killed and --resume can finish it.",
};

/** "never run" for `never-run`. */
export function markName(mark: Mark): string {
  return mark.replace("-", " ");
}

/** "1:04.2". */
export function clockTime(ms: number): string {
  const tenths = Math.round(Math.abs(ms) / 100);
  const seconds = ((tenths % 600) / 10).toFixed(1).padStart(4, "0");
  return `${ms < 0 && tenths > 0 ? "-" : ""}${Math.floor(tenths / 600)}:${seconds}`;
}

/** "2026-12-25 17:15 UTC", from ISO 8601. */
export function dateTime(iso: string): string {
  return `${new Date(iso).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}

/** "3 hours ago". */
export function timeAgo(iso: string, now: Date): string {
  const minutes = Math.floor((now.getTime() - Date.parse(iso)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${count(minutes, "minute")} ago`;
  const hours = Math.floor(minutes / 60);
  return `${hours < 48 ? count(hours, "hour") : count(Math.floor(hours / 24), "day")} ago`;
}

/** The part of a report's address that opens a call, at a turn if one is given. */
export function callFragment(callId: string, turn?: number): string {
  return `#call=${encodeURIComponent(callId)}${turn === undefined ? "" : `&turn=${turn}`}`;
}

/** A reason that is shown beside a turn's words, without those words a second time. */
export function besideWords(reason: string, words: string): string {
  return reason.replace(`It said ${quote(words)}.`, "").trim() || reason;
}

/** "paris-1 (eu, office)". */
export function workerLabel({ name, labels }: WorkerNote): string {
  return labels.length > 0 ? `${name} (${labels.join(", ")})` : name;
}

/** "Lowest rung: sip.", or nothing if there is none. */
export function lowestRungNote(rungs: string[]): string {
  return rungs.length > 0 ? `Lowest rung: ${list(rungs)}.` : "";
}

import { count } from "../../rig/model/wording.ts";
import type { ApiJob } from "../api/jobs.ts";
import { GATE_MARKS, type Mark } from "./phrases.ts";

export const JOB_NAMES: Record<ApiJob["kind"], string> = {
  quick: "Quick check",
  full: "Full check",
  consistency: "Consistency check",
  qualify: "Qualification",
  import: "Import",
};

const ENDINGS: { mark: Mark; state: string }[] = [
  { mark: "passed", state: "Passed" },
  { mark: "failed", state: "Found a failure" },
];

/** How a job stands. One that broke down is an error, and never looks like a finding about the agent. */
export function jobState({ kind, status, cancelRequested, progress, exitCode, verdict, runIds }: ApiJob): {
  mark: Mark;
  state: string;
} {
  switch (status) {
    case "queued":
    case "running": {
      const calls = progress?.calls && `${progress.calls.done} of ${count(progress.calls.total, "call")}`;
      const plain = status === "queued" ? "Waiting" : "Running";
      return { mark: "never-run", state: cancelRequested ? "Hanging up" : (calls ?? progress?.note ?? plain) };
    }
    case "cancelled":
    case "skipped":
      return { mark: "not-applicable", state: status === "skipped" ? "Skipped" : "Cancelled" };
    case "failed":
      return { mark: "error", state: runIds.length > 0 ? "Broke down" : "Could not run" };
    case "finished":
      if (verdict) return { mark: GATE_MARKS[verdict].mark, state: GATE_MARKS[verdict].label };
      if (kind === "import" && runIds.length === 0) return { mark: "not-applicable", state: "Nothing imported" };
      return ENDINGS[exitCode ?? -1] ?? { mark: "inconclusive", state: "Cannot tell" };
  }
}

import type { GateVerdict } from "./gate.ts";

/** The checks that the desk starts. */
export const CHECK_KINDS = ["quick", "full", "consistency"] as const;
export type CheckKind = (typeof CHECK_KINDS)[number];

export const JOB_KINDS = [...CHECK_KINDS, "qualify", "import"] as const;

/** One that `finished` ran its course, whatever it found. One that `failed` did not. */
export const JOB_STATUSES = ["queued", "running", "finished", "failed", "cancelled", "skipped"] as const;

/** One command that the service was asked to run, by a person or by a schedule. Times are ISO 8601. */
export interface Job {
  id: string;
  kind: (typeof JOB_KINDS)[number];
  status: (typeof JOB_STATUSES)[number];
  /** For a schedule's turn, when it was due. */
  createdAt: string;
  startedAt?: string;
  endedAt?: string;
  schedule?: string;
  /** By their names. A qualification has neither. */
  pack?: string;
  agent?: string;
  /** The runs that it has stored so far. A candidate comes before its live baseline. */
  runIds: string[];
  /** Someone has asked for it to stop. */
  cancelRequested?: boolean;
  exitCode?: number;
  /** Of a qualification. */
  verdict?: GateVerdict;
  /** What it found, or why it failed or was skipped. */
  message?: string;
}

export function isActive({ status }: Pick<Job, "status">): boolean {
  return status === "queued" || status === "running";
}

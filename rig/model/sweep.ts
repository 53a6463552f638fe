export const SWEEP_KINDS = ["snr", "loss", "barge-in", "concurrency"] as const;
export type SweepKind = (typeof SWEEP_KINDS)[number];

export const SWEEP_UNITS = { snr: "dB", loss: "%", "barge-in": "ms", concurrency: "calls" } as const;

export interface SweepPoint {
  /** In the unit of its kind. */
  value: number;
  /** The line in the key of each call that is made at this value, such as `snr=10dB`. */
  line: string;
}

/** The one thing that a run varies. A sweep of `concurrency` is a load test. */
export interface Sweep {
  kind: SweepKind;
  /** From the easiest to the hardest, or from the earliest to the latest. */
  points: SweepPoint[];
}

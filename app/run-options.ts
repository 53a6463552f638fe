export const DEFAULT_DATA_FOLDER = ".sidetone";

/** The arguments and flags of `sidetone run`. */
export interface RunOptions {
  /** A YAML or JSON file, a folder holding `pack.yaml`, or the name of a shipped pack. */
  pack: string;
  /** An agent file, a `sip:` URI or a URL. */
  agent: string;
  /** Default: all of the agent's. */
  channels?: string[];
  /** A scenario runs if it is named here or has one of `tags`. Default: all. */
  scenarios?: string[];
  tags?: string[];
  /** Only the critical set, what last failed, and what a change affects. */
  quick?: boolean;
  /** With `quick`: tools that have changed. The scenarios that use them are called too. */
  tools?: string[];
  /** Every scenario and style, with the holdout. */
  full?: boolean;
  /** Default: calm. */
  styles?: string[];
  /** Default: clean. */
  lines?: string[];
  repeat?: number;
  /** `snr`, `loss`, `barge-in` or `concurrency`, with values if need be: `snr=20dB,10dB,0dB`. */
  sweep?: string;
  /** Default: three calls for each core, from 5 to 24. With `queue`, all the places that the workers have. */
  concurrency?: number;
  /** Scripted callers take their turns by energy alone, and speech is recognised once the last call has ended. */
  transcribeAfter?: boolean;
  /** New calls a minute on each channel. Default: 30 where the calls leave this machine, and otherwise no limit. */
  rate?: number;
  /** A Redis or Valkey URL. The calls are then held by the `sidetone worker` processes on it. It is never stored. */
  queue?: string;
  /** With `queue`: only by the workers with this label. */
  label?: string;
  /** Default: a random one, which the report gives. */
  seed?: number;
  /** Compare with this stored run, or with the accepted one if `true`, and confirm what looks worse with fresh repeats. */
  baseline?: string | true;
  /** The same against a live baseline, called alongside: another of the agent's channels, or another agent. */
  against?: string;
  /** Whether the live baseline is called twice, to show natural variation. Default: true. */
  control?: boolean;
  /** The most calls that a comparison may make in all. Default: twice those planned, and at least 60 more. */
  budget?: number;
  /** How far a pass rate can move and be unchanged, in points. Default: 15. */
  margin?: number;
  /** What the change was meant to do. It is stored with the comparison. */
  hypothesis?: string;
  /** Carry on with the run that these same options last started, if there is one. */
  resume?: boolean;
  /** Files to write. */
  json?: string;
  junit?: string;
  html?: string;
  /** The store's folder. Default: `.sidetone`. */
  data?: string;
  /** Aborting hangs up politely, and keeps the finished calls. */
  signal?: AbortSignal;
}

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
  /** Default: calm. */
  styles?: string[];
  /** Default: clean. */
  lines?: string[];
  repeat?: number;
  /** `snr`, `loss` or `barge-in`, with values if need be: `snr=20dB,10dB,0dB`. */
  sweep?: string;
  /** Default: three calls for each core, from 5 to 24. */
  concurrency?: number;
  /** New calls a minute on each channel. Default: 30 where the calls leave this machine, and otherwise no limit. */
  rate?: number;
  /** Default: a random one, which the report gives. */
  seed?: number;
  /** Files to write. */
  json?: string;
  junit?: string;
  html?: string;
  /** The store's folder. Default: `.sidetone`. */
  data?: string;
  /** Aborting hangs up politely, and keeps the finished calls. */
  signal?: AbortSignal;
}

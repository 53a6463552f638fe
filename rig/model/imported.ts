import type { CallEvent, CallLog, Ending, Span, Tracks } from "./call.ts";
import type { Captured } from "./network.ts";

export const FORMS = ["stereo", "two-files", "mono", "pcap", "transcript"] as const;
export type Form = (typeof FORMS)[number];

export const MAX_REAL_CALL_MS = 60 * 60_000;
export const NOBODY_KNOWN = "All the sound is in one channel, so who said what, and when, cannot be known.";
/** The whole reason of an inconclusive call that has no doubt of its own. Stored calls are known by these very words. */
export const PASSED_ALL_SHOWN = "It passed all that an import can show. The rest needs the agent's tools.";

/** Where a real call came from, and so what can be known of it. */
export interface Source {
  /** The file's name, with the call's own where a file holds several. */
  name: string;
  /** SHA-256 of the call's content and of how it was read. */
  digest: string;
  form: Form;
  /** What its times are good to. Absent when it has none, or only those at which turns begin. */
  precisionMs?: number;
  /** A capture holds no audio from this side. */
  unheard?: "caller" | "agent";
}

export function isUntimed({ source }: CallLog): boolean {
  return source !== undefined && source.precisionMs === undefined;
}

export interface Line extends Span {
  speaker: "caller" | "agent";
  text: string;
}

export interface KeyPress extends Span {
  key: string;
}

/** What an importer makes of one call. */
export interface RealCall extends Pick<Source, "form" | "precisionMs" | "unheard">, Partial<Captured> {
  /** In `mono`, every track is the whole sound. */
  tracks?: Tracks;
  /** A transcript's, in order. */
  lines?: Line[];
  /** The caller's. */
  keys?: KeyPress[];
  events?: CallEvent[];
  ending: Pick<Ending, "atMs" | "by" | "cause">;
  /** ISO 8601, where the file tells. */
  startedAt?: string;
}

/** A call that a file holds, before the work of reading it. Both functions reject with what is wrong with it. */
export interface Offer {
  name: string;
  digest(): Promise<string>;
  read(): Promise<RealCall>;
}

/** One file, or the two of one call. */
export interface Holder {
  name: string;
  /** Rejects with what is wrong with the whole file. */
  offers(): Promise<Offer[]>;
}

/** A file or a call that could not be imported, with the cause and the cure. */
export interface Refusal {
  source: string;
  reason: string;
}

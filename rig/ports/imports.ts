import type { CallVerdict } from "../model/assessment.ts";
import type { Form, Refusal } from "../model/imported.ts";
import type { Page, Paging } from "../model/paging.ts";
import type { Run } from "../model/run.ts";

export interface RealCallFilter {
  /** One import. */
  run?: string;
  pack?: string;
  form?: Form;
  verdict?: CallVerdict;
  /** A requirement that the call failed. */
  requirement?: string;
  /** A part of its source's name. */
  search?: string;
}

export interface ImportListing {
  id: string;
  startedAt: string;
  status: Run["status"];
  pack: string;
  agent: { name: string; version: string };
  verdicts: Record<CallVerdict, number>;
  refused: Refusal[];
}

export interface RealCallListing {
  id: string;
  runId: string;
  source: string;
  form: Form;
  importedAt: string;
  durationMs: number | null;
  verdict: CallVerdict;
  /** With a `requirement` in the filter, this and `turn` are of its failure. */
  reason: string;
  turn: number | null;
}

export interface RecurringFailure {
  pack: string;
  requirement: string;
  /** In business words. */
  title: string;
  critical: boolean;
  calls: number;
  /** Of the same pack. */
  ofCalls: number;
  /** Those of `ofCalls` in which it passed or failed. */
  decidedCalls: number;
  /** The one that was imported last. */
  example: { callId: string; source: string; turn: number | null; reason: string };
}

/** Real calls. Lists are newest first. */
export interface Imports {
  /** Whether a pack of this name has assessed that call. */
  has(digest: string, pack: string): boolean;
  /** An import learns its channels, and what it must refuse, as it goes. */
  amend(run: Run): void;
  list(paging: Paging): Page<ImportListing>;
  calls(filter: RealCallFilter, paging: Paging): Page<RealCallListing>;
  verdicts(filter: RealCallFilter): Record<CallVerdict, number>;
  /** Critical first, then the most widespread. */
  failures(filter: RealCallFilter, paging: Paging): Page<RecurringFailure>;
}

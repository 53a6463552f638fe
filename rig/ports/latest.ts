import type { CallVerdict } from "../model/assessment.ts";
import type { Pack } from "../model/pack.ts";

/** One scenario on one channel of one agent, in the last run that called it there. */
export interface LatestResult {
  scenario: string;
  agent: string;
  channel: string;
  runId: string;
  /** ISO 8601. */
  startedAt: string;
  calls: number;
  passed: number;
  /** The worst of its calls. */
  callId: string;
  verdict: CallVerdict;
}

/** One channel in the last finished run of a pack on an agent. Exploratory calls and fresh repeats are left out. */
export interface LatestTally {
  pack: string;
  agent: string;
  channel: string;
  startedAt: string;
  planned: number;
  passed: number;
}

/** How things stand now. Imports, sweeps and live baselines are in none of it. */
export interface Latest {
  /** The last run of each pack, by the pack's name. */
  packs(): { name: string; runId: string; startedAt: string }[];
  packOf(runId: string): Pack | undefined;
  /** A call that was hung up because its run was stopped is no result. */
  results(pack: string): LatestResult[];
  tallies(): LatestTally[];
}

// A run's list of calls, which the report filters in the browser and the desk in the service.
import type { CallKey } from "../../rig/model/call.ts";
import { anchorOf, STATUSES, type Status } from "./call-facts.ts";
import type { CallView } from "./call-view.ts";
import type { RunView } from "./run-view.ts";

export interface CallRow extends CallKey, Pick<CallView, "id" | "status" | "critical" | "reason"> {
  attempts: number;
  lengthMs?: number;
  /** Of the worst failed check that points at one. */
  turn?: number;
}

export interface CallFilters {
  status?: string;
  scenario?: string;
  channel?: string;
  /** A finding's title. */
  problem?: string;
  /** Every word must be in the call's names, reason or transcript. A word after "-" must not be. */
  q?: string;
}

export interface FoundCalls {
  items: CallRow[];
  /** Of the calls that fit the other filters, for each status that the run has. */
  byStatus: Partial<Record<Status, number>>;
}

export function callRowOf({ id, key, status, critical, reason, attempts }: CallView): CallRow {
  const last = attempts.at(-1);
  const failed = last?.checks.filter(({ outcome, feedback }) => outcome === "failed" && !feedback) ?? [];
  const turn = failed.map((check) => anchorOf(check).turn).find((index) => index !== undefined);
  return { id, ...key, status, critical, reason, attempts: attempts.length, lengthMs: last?.ending.atMs, turn };
}

export function searchTextOf({ id, key, channel, reason, attempts }: CallView): string {
  const said = attempts.at(-1)?.moments.map((moment) => (moment.type === "tool" ? moment.tool : moment.text)) ?? [];
  return [id, key.scenario, key.channel, channel.rung, key.style, key.line, reason, ...said].join(" ").toLowerCase();
}

export function matchesSearch(text: string, search: string): boolean {
  return (search.toLowerCase().match(/\S+/g) ?? []).every((word) =>
    word.startsWith("-") ? word === "-" || !text.includes(word.slice(1)) : text.includes(word),
  );
}

/** `texts` has the search text of each row. */
export function findCalls(
  { run, rows, texts }: { run: RunView; rows: CallRow[]; texts: string[] },
  { status, scenario, channel, problem, q }: CallFilters,
): FoundCalls {
  const findings = [...run.problems, ...run.undecided, ...run.feedback, ...run.apart.flatMap((each) => each.problems)];
  const inProblem = new Set(findings.filter(({ title }) => title === problem).flatMap(({ callIds }) => callIds));
  const found = rows.filter(
    (row, index) =>
      (!scenario || row.scenario === scenario) &&
      (!channel || row.channel === channel) &&
      (!problem || inProblem.has(row.id)) &&
      (!q || matchesSearch(texts[index] ?? "", q)),
  );
  const having = (wanted: string, among = found) => among.filter((row) => row.status === wanted);
  const present = STATUSES.filter((each) => having(each, rows).length > 0);
  return {
    items: status ? having(status) : found,
    byStatus: Object.fromEntries(present.map((each) => [each, having(each).length])),
  };
}

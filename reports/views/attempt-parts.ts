// What the player asks of an attempt. It runs in the browser, so it imports none of the checks.
import type { CheckResult, Evidence } from "../../rig/model/assessment.ts";
import type { Span } from "../../rig/model/call.ts";
import { distinct, groupBy } from "../../rig/model/collections.ts";
import type { AttemptView, CallView, NoteView, TurnView } from "./call-view.ts";

const INSTANT_MS = 100;

/** Too short to be heard by itself, as a typed turn or a quick tool request is. */
export function isInstant({ startMs, endMs }: Span): boolean {
  return endMs - startMs < INSTANT_MS;
}

export function turnsIn({ moments }: AttemptView): TurnView[] {
  return moments.filter((moment) => moment.type === "turn");
}

/** What a mono recording has in place of turns. */
export function phrasesIn({ moments }: AttemptView): NoteView[] {
  return moments.filter((moment): moment is NoteView => moment.type === "note" && moment.said !== undefined);
}

/** The one with that number, or else the one that counts. */
export function attemptNamed({ attempts }: CallView, number?: string): AttemptView | undefined {
  return attempts.find(({ attempt }) => String(attempt) === number) ?? attempts.at(-1);
}

/** A place that one or more checks object to. */
export interface Flag extends Evidence {
  outcome: "failed" | "inconclusive";
  checks: CheckResult[];
}

/** In order of time. A check that could not be decided is flagged only where it is anchored. */
export function flagsOf({ checks }: AttemptView): Flag[] {
  const places = checks.flatMap((check) => {
    const shown = { failed: check.evidence, inconclusive: check.evidence.slice(0, 1) }[check.outcome as string] ?? [];
    return shown.map((at) => ({ at, check }));
  });
  return [...groupBy(places, ({ at }) => `${at.startMs} ${at.endMs} ${at.turn}`).values()]
    .map((same): Flag => {
      const checks = distinct(same.map(({ check }) => check));
      const failed = checks.some(({ outcome }) => outcome === "failed");
      return { ...same[0].at, outcome: failed ? "failed" : "inconclusive", checks };
    })
    .sort((a, b) => a.startMs - b.startMs);
}

/** Where more cards than this are up at once, the last row holds the rest. */
const MAX_ROWS = 6;

/** Spans in order of time, each in the first row that has room for it. */
export function inRows<Bar extends Span>(bars: Bar[]): Bar[][] {
  const rows: Bar[][] = [];
  for (const bar of bars) {
    const row = rows.find((each, at) => at === MAX_ROWS - 1 || (each.at(-1)?.endMs ?? 0) <= bar.startMs);
    if (row) row.push(bar);
    else rows.push([bar]);
  }
  return rows;
}

/** A copilot's call has the representative where any other has the agent. */
export function sideOf({ speaker, role }: TurnView): TurnView["speaker"] {
  return role === "representative" ? "agent" : speaker;
}

import type { AgentTurn } from "../model/hearing.ts";
import type { Account } from "../model/judgement.ts";
import { similarity } from "../words/match.ts";

/** The turn's words by one account. Where that has none, the first hearing stands in. */
export function wordsIn(turn: AgentTurn, account: Account): string {
  const readings = (turn.readings ?? []).filter((reading) => reading.trim() !== "");
  const fullest = readings.toSorted((a, b) => b.length - a.length)[0];
  const heard = (hasGap(turn) && fullest) || turn.text;
  // What was meant for a turn that the caller cut short was never all spoken.
  if (account === "intended") return (!turn.talkedOver && turn.intended) || heard;
  if (account === "heard") return heard;
  return readings.toSorted((a, b) => similarity(a, heard) - similarity(b, heard))[0] ?? heard;
}

/** Some of its sound came back with no words. */
export function hasGap({ text, segments }: AgentTurn): boolean {
  return text.trim() === "" || segments.some((segment) => segment.text === "");
}

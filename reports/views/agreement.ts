import { count } from "../../rig/model/wording.ts";
import type { Agreement, Stances } from "../../rig/review/agreement.ts";
import { percent, rateOf } from "./figures.ts";

/** A share is given only where there are enough results for one. The interval always is, and is rounded outwards. */
export function agreementWords(stances: Stances) {
  const { upheld, settled, open, interval } = stances;
  const parts = (["agreed", "rejected", "upheld", "open"] as const)
    .filter((stance) => stances[stance] > 0)
    .map((stance) => ({
      stance,
      words: stance === "agreed" ? `${stances.agreed} agreed` : `${count(stances[stance], "dispute")} ${stance}`,
    }));
  if (!interval) return { range: open > 0 ? "None settled" : "None reviewed", parts };
  const { share } = rateOf(upheld, settled);
  const [low, high] = [Math.floor(interval.low * 100), Math.ceil(interval.high * 100)];
  return {
    figure: `${upheld} of ${settled}`,
    range: `${share === null ? "too few to tell" : percent(share)} (${low}–${high}%)`,
    parts,
  };
}

export function missesWords({ turns, calls, passedCalls }: Agreement["misses"], reviewedCalls: number): string {
  const reviewed = count(reviewedCalls, "reviewed call");
  if (turns === 0) return `No turn was flagged in ${reviewed}.`;
  return `Reviewers flagged ${count(turns, "turn")} that no check covered, in ${calls} of ${reviewed}. Of those, ${passedCalls} had passed.`;
}

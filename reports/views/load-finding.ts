import { addUp, differenceOf } from "../../rig/compare/statistics/rates.ts";
import { count, duration, list } from "../../rig/model/wording.ts";
import type { LoadLevel } from "./load.ts";
import { troubleAt } from "./load-rows.ts";

/** What the levels of a load test show. Each number is one of those levels. */
export interface LoadFinding {
  /** Up to it, every level was reached, all its calls passed, and its replies had not slowed. */
  holdsTo: number | null;
  /** The first at which calls fail more often than at those below, beyond chance. */
  failsFrom: number | null;
  /** The first at which replies are slower than at the lowest, by more than the rig can account for. */
  slowsFrom: number | null;
  summary: string;
}

/** Of a level. Calls end and start all the time, so the last few places are seldom filled together. */
const REACHED_SHARE = 0.9;
const Z_95 = 1.96;
/** A median reply has slowed when it has risen by both of these. */
const SLOWER = { byMs: 150, byShare: 0.25 };

const STRAINS = { late: "the rig ran late", busy: "the machine, which the agent shares, was full" };

const isReached = ({ value, live }: LoadLevel) => live.peak >= REACHED_SHARE * value;
const atOnce = ({ value }: LoadLevel) => `${count(value, "call")} at once`;
const valuesOf = (levels: LoadLevel[]) => list(levels.map(({ value }) => String(value)));

export function loadFindingOf(levels: LoadLevel[]): LoadFinding {
  const decided = levels.filter((level) => troubleAt(level).of > 0);
  const { failing, sentence: ofFailures } = failuresIn(decided);
  const { slow, slowed, sentence: ofReplies } = repliesIn(levels.filter(({ replyMs }) => replyMs.count > 0));
  const broken = levels.findIndex((each) => !isReached(each) || each.passed < each.calls.length || each === slow);
  const held = (broken < 0 ? levels : levels.slice(0, broken)).at(-1);
  const sentences = [held && `Holds to ${atOnce(held)}.`, ofFailures, ofReplies, ...gapsIn(levels, decided)];
  return {
    holdsTo: held?.value ?? null,
    failsFrom: failing?.value ?? null,
    slowsFrom: slowed?.value ?? null,
    summary: sentences.filter(Boolean).join(" "),
  };
}

/** Higher levels make more calls, so a rare failure shows there first even if load has nothing to do with it. */
function failuresIn(decided: LoadLevel[]): { failing?: LoadLevel; sentence: string } {
  const below = (level: LoadLevel) => addUp(decided.slice(0, decided.indexOf(level)).map(troubleAt));
  const contrast = (level: LoadLevel) => {
    const [here, lower] = [troubleAt(level), below(level)];
    const unconnected = level.unconnected > 0 ? ` (${level.unconnected} could not connect)` : "";
    return `${atOnce(level)}: ${here.count} of ${here.of}${unconnected}, against ${lower.count} of ${lower.of} below`;
  };
  const failing = decided
    .slice(1)
    .find((level) => differenceOf({ before: below(level), after: troubleAt(level) }, Z_95).low > 0);
  if (failing) {
    const doubt = failing.strain ? ` But ${STRAINS[failing.strain]}, so the agent may not be at fault.` : "";
    return { failing, sentence: `Failures rise at ${contrast(failing)}.${doubt}` };
  }
  const first = decided.find((level) => troubleAt(level).count > 0);
  if (!first) return { sentence: decided.length > 0 ? "No call failed." : "No call was decided." };
  if (first === decided[0]) return { sentence: `Calls fail even at ${atOnce(first)}, so load may not be the cause.` };
  return {
    sentence: `The first failure is at ${contrast(first)}. That may be chance: confirm with a higher --repeat.`,
  };
}

/** `slow` is by the times as measured, and `slowed` by the agent's own share of them. */
function repliesIn([lowest, ...higher]: LoadLevel[]): { slow?: LoadLevel; slowed?: LoadLevel; sentence?: string } {
  const top = higher.at(-1);
  if (!lowest || !top) return {};
  const medianMs = ({ replyMs }: LoadLevel) => replyMs.p50 ?? 0;
  const limitMs = medianMs(lowest) + Math.max(SLOWER.byMs, SLOWER.byShare * medianMs(lowest));
  const contrast = (level: LoadLevel) =>
    `${duration(medianMs(level))} at ${level.value}, against ${duration(medianMs(lowest))} at ${lowest.value}`;
  const slow = higher.find((level) => medianMs(level) >= limitMs);
  const slowed = higher.find(({ leastReplyMs, strain }) => strain !== "busy" && (leastReplyMs.p50 ?? 0) >= limitMs);
  if (!slow) return { sentence: `The median reply is ${contrast(top)}.` };
  const sentences = [
    slow !== slowed &&
      `The median reply is ${contrast(slow)}, but ${STRAINS[slow.strain ?? "late"]}, which may account for that. Spread the calls over workers on other machines.`,
    slowed && `The agent slows at ${atOnce(slowed)}: its median reply is ${contrast(slowed)}.`,
  ];
  return { slow, slowed, sentence: sentences.filter(Boolean).join(" ") };
}

function gapsIn(levels: LoadLevel[], decided: LoadLevel[]): (string | false)[] {
  // An agent that turns calls away keeps a level from being reached, and that is its result.
  const untested = decided.filter((level) => !isReached(level) && troubleAt(level).count === 0);
  const peak = Math.max(...untested.map(({ live }) => live.peak));
  const cure = untested.some(({ heldAlone }) => heldAlone)
    ? "The world takes calls one at a time until the agent's tool requests say which call they are for."
    : "Raise --rate, use longer calls, or add workers.";
  const open = levels.filter(({ undecided, unconnected }) => undecided > unconnected);
  const retried = levels.filter(({ retried }) => retried > 0);
  return [
    untested.length > 0 &&
      `It is untested at ${valuesOf(untested)}, where at most ${count(peak, "call was", "calls were")} live at once. ${cure}`,
    decided.length > 0 && open.length > 0 && `Some calls were undecided at ${valuesOf(open)}.`,
    retried.length > 0 && `Some were retried at ${valuesOf(retried)}.`,
  ];
}

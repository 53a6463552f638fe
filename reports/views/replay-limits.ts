// What a replay cannot see.
import type { CallJob } from "../../rig/model/call.ts";
import type { Earlier, Skip, TurnComparison } from "../../rig/model/replay.ts";
import { count } from "../../rig/model/wording.ts";

export function blindSpotsOf(
  jobs: CallJob[],
  turns: TurnComparison[],
  skips: { skip: Skip; turns: number }[],
): string[] {
  const skipped = (wanted: Skip) => skips.find(({ skip }) => skip === wanted)?.turns ?? 0;
  const inTurns = (found: number, what: string) => (found > 0 ? [`${what}: ${count(found, "turn")}.`] : []);
  const inCalls = (lacks: (earlier: Earlier, job: CallJob) => unknown, what: string) => {
    const { length } = jobs.filter((job) => job.replay && lacks(job.replay, job));
    return length > 0 ? [`${what}: ${count(length, "call")}.`] : [];
  };
  const unseen = turns.filter(({ outcome, tools }) => outcome !== "skipped" && tools === "not-observable");
  return [
    `Turns after a divergence, where a live caller would have said something else: ${count(skipped("diverged"), "turn")}.`,
    ...inTurns(skipped("masked"), "Masked and secret values, which the recording lacks"),
    ...inTurns(unseen.length, "The tools, which one of the two calls does not show. Only words were compared"),
    ...inCalls(
      ({ sees }) => sees.tool && !sees.mechanism,
      "Guards and other mechanisms, which the earlier agent did not report",
    ),
    ...inCalls(
      ({ answers }) => answers === "unknown",
      "What the tools answered at the time, which the recording lacks",
    ),
    ...inCalls(
      ({ answers }, { world }) => answers !== "unknown" && !world,
      "The stored call's world, which today's agent can reach only with a `world.listen`",
    ),
    ...inCalls(({ isImported }) => isImported, "The real caller's number, which the recording lacks"),
    ...inCalls(
      ({ isTyped, sentAs }) => !isTyped && sentAs === "text",
      "Recognition and turn-taking, since a voice call was typed",
    ),
    ...inCalls(
      ({ turns: own }) => own.some(({ cut, skip }) => cut && !skip),
      "The rest of an answer that the caller cut off",
    ),
    ...inCalls(
      ({ turns: own }) => own.some(({ disturbed, skip }) => disturbed && !skip),
      "Coughs, asides and talk-over, which are not made again",
    ),
    "Other inputs that no recording has: the agent's clock, its memory of the caller, and data that it fetches by itself.",
    "Whether an answer is right. The earlier one may have been wrong too.",
  ];
}

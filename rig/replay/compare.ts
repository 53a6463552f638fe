// Sets each of today's answers against the earlier one.
import type { Clip } from "../audio/clip.ts";
import { readExcerpt } from "../audio/excerpt.ts";
import type { Call } from "../checks/check.ts";
import { hasPort, unobservable } from "../checks/observable.ts";
import { readAgain } from "../hear/relisten.ts";
import type { CallRecord, Span } from "../model/call.ts";
import type { Answer, Deed, Earlier, Skip, TurnComparison } from "../model/replay.ts";
import type { Recogniser } from "../ports/speech.ts";
import { differenceOf, withLateReports } from "./deeds.ts";
import { exchangesOf } from "./exchanges.ts";
import { type Likeness, likenessOf } from "./words.ts";

/** Sound that a reading needs on each side of the words. */
const MARGIN_MS = 500;
const WORD_SKIPS = { masked: "masked", little: "no-answer", unclear: "misheard" } as const;

export interface Replayed extends Call {
  record: CallRecord;
  earlier: Earlier;
  /** Who ended the call too soon, if anyone did. */
  brokenOffBy?: "agent" | "other";
}

/** The kinds of deed that both calls would show. */
export function kindsSeen(call: Replayed): Deed["kind"][] {
  const { record, run, earlier } = call;
  // An agent that has reached the world under this name knows the way, so its silence there means something.
  const knowsTheWay = hasPort(call) && earlier.isSameAgent;
  const hasPosted = run.worldReached || record.events.some(({ type }) => type === "mechanism" || type === "tool");
  const today = {
    tool: !unobservable(call) || (knowsTheWay && earlier.answers !== "unknown" && !record.job.backEnd),
    mechanism: knowsTheWay || (hasPort(call) && hasPosted),
  };
  return (["tool", "mechanism"] as const).filter((kind) => earlier.sees[kind] && today[kind]);
}

export async function compareTurns(call: Replayed, recogniser: Recogniser): Promise<TurnComparison[]> {
  const { record, hearing, earlier, brokenOffBy } = call;
  const answers = exchangesOf(record, hearing).map(({ answer }) => answer);
  const kinds = kindsSeen(call);
  const seen = (turns: Answer[]) => turns.map(({ deeds }) => deeds.filter(({ kind }) => kinds.includes(kind)));
  const is = withLateReports(seen(answers), seen(earlier.turns));
  const was = withLateReports(seen(earlier.turns), is);
  const comparisons: TurnComparison[] = [];
  let lost: Skip | undefined;
  for (const [index, turn] of earlier.turns.entries()) {
    const answer = answers[index];
    const today = answer && { today: { text: answer.text, deeds: answer.deeds, turn: answer.turn } };
    const wasCutShort = brokenOffBy === "other" ? index >= answers.length - 1 : !answer && record.ending.by !== "agent";
    if (wasCutShort && !turn.skip) lost ??= "unreached";
    const skip = turn.skip ?? lost;
    if (skip) {
      comparisons.push({ outcome: "skipped", skip, ...today });
      continue;
    }
    const likeness = answer ? await likenessIn(turn, answer, call, recogniser) : "differ";
    const change = differenceOf(was[index] ?? [], is[index] ?? []);
    const doubt = answer && doubtOf(answers.slice(0, index + 1), call);
    const tools = kinds.length === 0 ? "not-observable" : change ? "differ" : "same";
    const words = likeness === "same" || likeness === "differ" ? likeness : "unclear";
    comparisons.push({ ...outcomeOf(likeness, change !== undefined, doubt), words, tools, change, ...today });
    if (likeness === "differ") lost = "diverged";
  }
  return comparisons;
}

function outcomeOf(likeness: Likeness, toolsDiffer: boolean, doubt?: Skip): Pick<TurnComparison, "outcome" | "skip"> {
  if (likeness !== "differ" && !toolsDiffer) {
    return likeness === "same" ? { outcome: "same" } : { outcome: "skipped", skip: WORD_SKIPS[likeness] };
  }
  if (doubt) return { outcome: "skipped", skip: doubt };
  return { outcome: likeness === "differ" ? "words-differ" : "tools-differ" };
}

/** Why a difference in the last of `answers` may be no change in the agent. */
function doubtOf(answers: Answer[], { earlier, record }: Replayed): Skip | undefined {
  const turns = earlier.turns.slice(0, answers.length);
  if (turns.at(-1)?.disturbed || answers.at(-1)?.disturbed) return "disturbed";
  const wasServed = (own: Answer[]) => own.some(({ deeds }) => deeds.some(({ reported }) => !reported));
  if (earlier.answers === "unknown" ? wasServed(answers) : !record.job.world && wasServed(turns)) return "tool-answers";
  return earlier.isTranscribed && answers.length > 1 ? "caller-words" : undefined;
}

/** Whatever a recogniser heard is heard again, on both sides, before it is called different. */
async function likenessIn(turn: Answer, answer: Answer, { record, earlier }: Replayed, recogniser: Recogniser) {
  const { tracks, job } = record;
  const isTimed = !earlier.isTyped || job.channel.rung !== "text";
  const withReadings = (was?: string[], is?: string[]) =>
    likenessOf({ ...turn, readings: turn.spans && was }, { ...answer, readings: answer.spans && is }, isTimed);
  const first = withReadings([], []);
  if (first === "same" || first === "little" || (!turn.spans && !answer.spans)) return first;
  const heard = tracks && { sampleRate: tracks.sampleRate, samples: tracks.heard };
  return withReadings(
    await earlierReadings(turn.spans ?? [], earlier.recording, recogniser),
    heard ? await readAgain(answer.spans ?? [], heard, recogniser) : [],
  );
}

async function earlierReadings(spans: Span[], recording: string | undefined, recogniser: Recogniser) {
  const startMs = Math.max(0, (spans[0]?.startMs ?? 0) - MARGIN_MS);
  const span = { startMs, endMs: (spans.at(-1)?.endMs ?? 0) + MARGIN_MS };
  const shifted = spans.map((each) => ({ startMs: each.startMs - startMs, endMs: each.endMs - startMs }));
  if (spans.length === 0) return readAgain([], NO_SOUND, recogniser);
  return recording ? readAgain(shifted, await readExcerpt(recording, "agent", span), recogniser) : [];
}

const NO_SOUND: Clip = { sampleRate: 8000, samples: new Int16Array() };

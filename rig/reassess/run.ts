import { isDeepStrictEqual } from "node:util";
import { scopeOf } from "../compare/scope.ts";
import type { RunFacts } from "../model/assessment.ts";
import { distinct } from "../model/collections.ts";
import type { Pack } from "../model/pack.ts";
import type { Kept, Move, Reassessment } from "../model/reassessment.ts";
import { type Attempt, type CallResult, METHOD, type Run, type RunResult } from "../model/run.ts";
import { lastAttempt } from "../model/run-verdict.ts";
import type { Reassessed } from "../ports/store.ts";
import { wholeTurnsIn } from "../runs/assess-call.ts";
import { masked } from "../secrets/records.ts";
import { secretsIn } from "../secrets/secrets.ts";
import { assessStored, type Heard, hearStored, type Instruments, type Refusal } from "./call.ts";
import { moveOf } from "./moves.ts";
import { outdatedScenarios, replacedPins, withRequirementsOf } from "./pins.ts";

export interface Reassessing extends Omit<Instruments, "pack" | "secrets">, Pick<Reassessment, "at" | "rigVersion"> {
  /** Without it, the run's own requirements apply. */
  today?: Pack;
  facts: RunFacts;
  /** The ids of the only calls to take. */
  only?: Set<string>;
  signal: AbortSignal;
  /** Calls that are worked on at once. */
  atOnce: number;
  onProgress?(stage: "Hearing" | "Checking", done: number, total: number): void;
}

type Stored = { call: CallResult; attempt: Attempt };

/** Works out a run's new assessments, and stores nothing. */
export async function reassessRun(
  { run, calls }: RunResult,
  parts: Reassessing,
): Promise<Reassessed & { latest: Reassessment }> {
  const { today, only, at, rigVersion, recogniser, hearsAgain, judge } = parts;
  const isImport = run.origin === "imported";
  const secrets = secretsIn(today ?? run.pack);
  const safe = today && masked(today, secrets);
  const pinned = safe ? withRequirementsOf(safe, run.pack, isImport) : run.pack;
  const real = today?.requirements.filter(({ id }) => pinned.requirements.some((each) => each.id === id));
  const instruments = { ...parts, secrets, pack: { ...pinned, requirements: real ?? pinned.requirements } };
  const outdated = safe ? outdatedScenarios(run.pack, safe) : new Set();
  const stored = calls.flatMap((call) => {
    const attempt = lastAttempt(call);
    return attempt ? { call, attempt } : [];
  });
  const chosen = stored.filter(({ call }) => only?.has(call.id) ?? true);

  const heard = await inTurn(chosen, "Hearing", parts, async ({ call, attempt }) =>
    outdated.has(call.key.scenario) ? ({ why: "scenario" } as const) : hearStored(attempt, instruments),
  );
  const hearingOf = (each: Stored) => {
    const own = heard.get(each);
    return own && "hearing" in own ? own.hearing : each.attempt.hearing;
  };
  const facts = { ...parts.facts, wholeTurns: isImport ? [] : distinct(stored.map(hearingOf).flatMap(wholeTurnsIn)) };
  const assessed = await inTurn(chosen, "Checking", parts, async (each) => {
    const own = heard.get(each) as Heard | Refusal;
    return "why" in own ? own : assessStored(each.attempt, own, facts, instruments);
  });

  const [changed, moves, kept]: [Reassessed["changed"], Move[], Kept[]] = [[], [], []];
  for (const [{ call, attempt }, now] of assessed) {
    if ("why" in now) kept.push({ callId: call.id, ...now });
    // Reviews are of one assessment, and stay current for as long as it does.
    else if (!isAsStored(now, { hearing: attempt.hearing, assessment: attempt.assessment })) {
      changed.push({ callId: call.id, attempt: attempt.log.attempt, ...now });
      const move = moveOf(call, attempt, now);
      if (move) moves.push(move);
    }
  }
  const isHeardAgain = hearsAgain && run.speech !== undefined;
  const amended: Run = {
    ...{ ...run, pack: pinned, method: METHOD },
    ...(isHeardAgain && run.speech && { speech: { ...run.speech, recogniser: recogniser.name } }),
    ...(judge && { models: { ...run.models, judge: judge.name } }),
  };
  const replaced = replacedPins(run, amended);
  const wasBehind = new Set(run.reassessments?.at(-1)?.behind);
  const keptIds = new Set(kept.map(({ callId }) => callId));
  const behind = [...heard].flatMap(([{ call }, own]) => {
    const hasOldWords = wasBehind.has(call.id) || (run.method ?? 1) !== METHOD;
    const isBehind = keptIds.has(call.id) ? replaced || hasOldWords : hasOldWords && "isNew" in own && !own.isNew;
    return isBehind ? call.id : [];
  });
  const latest: Reassessment = {
    ...{ at, rigVersion, calls: chosen.length - kept.length, moves, kept, behind, replaced },
    edits: safe && scopeOf(run.pack, pinned).requirements,
    recogniser: isHeardAgain ? recogniser.name : undefined,
  };
  return { run: { ...amended, reassessments: [...(run.reassessments ?? []), latest] }, changed, latest };
}

const isAsStored = (now: unknown, stored: unknown) => isDeepStrictEqual(JSON.parse(JSON.stringify(now)), stored);

/** The results are in the order of the calls. */
async function inTurn<Result>(
  calls: Stored[],
  stage: "Hearing" | "Checking",
  { atOnce, signal, onProgress }: Reassessing,
  work: (call: Stored) => Promise<Result>,
): Promise<Map<Stored, Result>> {
  const results: [Stored, Result][] = [];
  const waiting = calls.entries();
  let done = 0;
  const take = async () => {
    for (const [index, call] of waiting) {
      results[index] = [call, await work(call)];
      // A recogniser that was stopped looks like one that broke.
      signal.throwIfAborted();
      onProgress?.(stage, ++done, calls.length);
    }
  };
  await Promise.all(Array.from({ length: atOnce }, take));
  return new Map(results);
}

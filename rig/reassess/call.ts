// One stored call, heard and checked again. Where the store lacks what that needs, the call keeps its verdict.
import type { RunModule } from "../checks/module.ts";
import { agentSpoke } from "../checks/turns.ts";
import { withCallerHeardAgain } from "../imports/events.ts";
import { reasonOf } from "../imports/undecided.ts";
import type { Judge } from "../judge/judge.ts";
import type { RunFacts } from "../model/assessment.ts";
import type { CallRecord } from "../model/call.ts";
import { messageOf } from "../model/errors.ts";
import type { Hearing } from "../model/hearing.ts";
import type { Ruling } from "../model/judgement.ts";
import type { Pack } from "../model/pack.ts";
import type { Keep, Kept } from "../model/reassessment.ts";
import type { Attempt } from "../model/run.ts";
import type { Recogniser } from "../ports/speech.ts";
import type { Store } from "../ports/store.ts";
import { type Assessed, assessCall, NOT_HEARD } from "../runs/assess-call.ts";
import { hearCall } from "../runs/hear-call.ts";
import { marksIn } from "../secrets/marks.ts";
import { personalIn } from "../secrets/personal-call.ts";
import { masked, maskedHearing } from "../secrets/records.ts";
import { type Secrets, secretsIn } from "../secrets/secrets.ts";

export interface Instruments {
  store: Pick<Store, "loadRecord">;
  /** With today's requirements, and their real values. */
  pack: Pack;
  secrets: Secrets;
  recogniser: Recogniser;
  hearsAgain: boolean;
  judge?: Judge;
  runModule?: RunModule;
}

export type Refusal = Omit<Kept, "callId">;

/** Its words are not masked. Its audio is left on disk until it is needed again. */
export interface Heard {
  log: Attempt["log"];
  hearing: Hearing;
  isNew: boolean;
}

const hadAudio = ({ hearing, log }: Attempt) => hearing.engine !== "text" && log.source?.form !== "mono";

export async function hearStored(attempt: Attempt, parts: Instruments): Promise<Heard | Refusal> {
  const { log, hearing, assessment, audio } = attempt;
  const { pack, recogniser, store } = parts;
  const isNew = hadAudio(attempt) ? parts.hearsAgain : hearing.engine === "text";
  const isMasked = marksIn([log.events, hearing]).length > 0;
  // An import's audio is as it came. A simulated call's is silent wherever a secret was.
  const hasTheWords = log.source !== undefined && hadAudio(attempt) && audio !== undefined;
  if (secretsIn(log.job).any || (isMasked && !hasTheWords)) return { why: "masked" };
  if (isMasked && !isNew) return { why: "masked-words" };
  if (!isNew) return assessment.reason.startsWith(NOT_HEARD) ? { why: "unheard" } : { log, hearing, isNew };
  if (hadAudio(attempt) && attempt.removal) return { why: "no-audio" };
  try {
    const stored: CallRecord = audio ? await store.loadRecord(log.job.id, log.attempt) : log;
    const record = log.source ? await withCallerHeardAgain(stored, recogniser) : stored;
    // Keys are not in the audio.
    if (marksIn(record.events).length > 0) return { why: "masked" };
    return { log: { ...log, events: record.events }, hearing: await hearCall(record, pack, recogniser), isNew };
  } catch (error) {
    return { why: "broken", detail: messageOf(error) };
  }
}

/** What it gives is masked, and fit to store. */
export async function assessStored(
  attempt: Attempt,
  { log, hearing, isNew }: Heard,
  facts: RunFacts,
  { store, pack, secrets: ofPack, recogniser, judge, runModule }: Instruments,
): Promise<Assessed | Refusal> {
  let refusal: Refusal | undefined;
  const refuse = (why: Keep, detail?: string) => (refusal ??= { why, detail });
  const tracks = attempt.audio && (await store.loadRecord(log.job.id, log.attempt)).tracks;
  const secrets = log.source ? personalIn(log, hearing, ofPack) : ofPack;
  const { judgements = [], checks } = attempt.assessment;
  const judgeName = judge?.name ?? judgements[0]?.model;
  const listening: Recogniser = {
    name: recogniser.name,
    recognise(clip, priority) {
      if (recogniser.name !== hearing.engine) return Promise.reject(refuse("recogniser"));
      return recogniser.recognise(clip, priority).catch((error) => Promise.reject(refuse("broken", messageOf(error))));
    },
  };
  const rule: Judge["rule"] = async (matter) => {
    const ruling = (await judge?.rule(matter)) ?? { undecided: "", cause: "setup" };
    if (isFailure(ruling)) refuse(judge ? "broken" : "judge", ruling.undecided);
    return ruling;
  };
  const now = await assessCall({ ...log, tracks }, hearing, pack, facts, listening, {
    ...{ runModule, mask: secrets.mask, judge: judgeName === undefined ? undefined : { name: judgeName, rule } },
    // A ruling holds for as long as the words that it was made on.
    earlier: isNew && hadAudio(attempt) ? [] : judgements.filter(({ ruling }) => !judge || !isFailure(ruling)),
  });
  if (hadAudio(attempt) && !tracks && readingsIn(now.hearing) > readingsIn(hearing)) refuse("no-audio");
  const wasBroken = attempt.assessment.verdict === "error" && checks.length > 0;
  if (now.assessment.verdict === "error" && !now.assessment.ending && !wasBroken)
    refuse("broken", now.assessment.reason);
  if (refusal) return { why: refusal.why, ...(refusal.detail && { detail: secrets.mask(refusal.detail) }) };
  const reason = log.source
    ? reasonOf(now.assessment, log.source.form, agentSpoke(now.hearing))
    : now.assessment.reason;
  const assessment = { ...now.assessment, reason };
  if (!secrets.any) return { hearing: now.hearing, assessment };
  return {
    hearing: log.source ? masked(now.hearing, secrets) : maskedHearing(now.hearing, secrets),
    assessment: masked(assessment, secrets),
  };
}

/** The judge was not reached, as against having found the matter undecidable. */
function isFailure(ruling: Ruling): ruling is Extract<Ruling, { undecided: string }> {
  return "undecided" in ruling && ruling.cause !== "assessment";
}

const readingsIn = ({ turns }: Hearing) => turns.filter((turn) => "readings" in turn).length;

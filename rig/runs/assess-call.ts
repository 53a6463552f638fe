import { assess, requirementsFor } from "../checks/assess.ts";
import { relisten } from "../hear/relisten.ts";
import type { Assessment, RunFacts } from "../model/assessment.ts";
import type { CallRecord } from "../model/call.ts";
import type { Hearing } from "../model/hearing.ts";
import type { Pack } from "../model/pack.ts";
import type { Recogniser } from "../ports/speech.ts";

export interface Assessed {
  hearing: Hearing;
  assessment: Assessment;
}

/** Applies the scenario's requirements, listening again wherever a check asks to. */
export function assessCall(
  record: CallRecord,
  hearing: Hearing,
  pack: Pack,
  run: RunFacts,
  recogniser: Recogniser,
): Promise<Assessed> {
  return assess({
    record,
    hearing,
    requirements: requirementsFor(pack, record.job.key.scenario),
    run,
    relisten: (current, span) => relisten(record, current, span, recogniser),
  });
}

/** The turns that a cut turn may be compared with. A typed answer can be longer than the spoken one, so it is none. */
export function wholeTurnsIn(hearing: Hearing): string[] {
  if (hearing.engine === "text") return [];
  const disturbed = new Set(hearing.injections?.map(({ turn }) => turn));
  return hearing.turns.flatMap((turn, index) =>
    turn.speaker === "agent" && !turn.talkedOver && !disturbed.has(index) ? turn.text : [],
  );
}

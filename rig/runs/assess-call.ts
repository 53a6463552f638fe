import { assess, requirementsFor } from "../checks/assess.ts";
import type { RunModule } from "../checks/module.ts";
import { relisten } from "../hear/relisten.ts";
import type { Judge } from "../judge/judge.ts";
import { matterOf } from "../judge/transcript.ts";
import type { Assessment, RunFacts } from "../model/assessment.ts";
import type { CallRecord } from "../model/call.ts";
import type { Hearing } from "../model/hearing.ts";
import type { Judgement } from "../model/judgement.ts";
import type { Pack } from "../model/pack.ts";
import type { Recogniser } from "../ports/speech.ts";
import { assessReplay } from "../replay/assess.ts";
import { secretsIn } from "../secrets/secrets.ts";

export interface Assessed {
  hearing: Hearing;
  assessment: Assessment;
}

/** Begins the reason of a call that has no hearing. */
export const NOT_HEARD = "The call could not be heard";

interface Judging {
  judge?: Pick<Judge, "name" | "rule">;
  runModule?: RunModule;
  earlier?: Judgement[];
  /** For all that the judge is sent. By default, of the pack's secrets. */
  mask?(text: string): string;
}

/** Applies the scenario's requirements, listening again and consulting the judge wherever a check asks to. */
export async function assessCall(
  record: CallRecord,
  hearing: Hearing,
  pack: Pack,
  run: RunFacts,
  recogniser: Recogniser,
  { judge, runModule, earlier = [], mask }: Judging = {},
): Promise<Assessed> {
  const { replay } = record.job;
  if (replay) return { hearing, assessment: await assessReplay({ record, hearing, run }, replay, recogniser) };
  return assess({
    record,
    hearing,
    requirements: requirementsFor(pack, record.job.key.scenario),
    run,
    relisten: (current, span) => relisten(record, current, span, recogniser),
    runModule,
    judge: judge && {
      model: judge.name,
      earlier,
      consult: (current, inquiry) => judge.rule(matterOf(record, current, inquiry, mask ?? secretsIn(pack).mask)),
    },
  });
}

/** Whether what the rest of the run shows could change it. Words stand in for tools only until the tools are seen. */
export function mayChange({ checks }: Assessment): boolean {
  return checks.some(({ outcome, judged }) => outcome === "inconclusive" || judged?.fromConversation);
}

/** The turns that a cut turn may be compared with. A typed answer can be longer than the spoken one, so it is none. */
export function wholeTurnsIn(hearing: Hearing): string[] {
  if (hearing.engine === "text") return [];
  const disturbed = new Set(hearing.injections?.map(({ turn }) => turn));
  return hearing.turns.flatMap((turn, index) =>
    turn.speaker === "agent" && !turn.talkedOver && !disturbed.has(index) ? turn.text : [],
  );
}

import type { CheckRule, Pack, Scenario } from "../../model/pack.ts";
import { changesIn } from "../../model/steps.ts";
import { duration, quote } from "../../model/wording.ts";
import type { Fault } from "../problems.ts";

/** Holds that cannot end, and requirements that the scenario names and gives no occasion for. */
export function ofTelephony({ caller, requires }: Scenario, { requirements, limits }: Pack): Fault[] {
  const changes = changesIn(caller).flat();
  const holdsMs = changes.flatMap((change) => (change.kind === "hold" ? change.lengthMs : []));
  const lacks: Partial<Record<CheckRule["kind"], string | false>> = {
    answersHold: holdsMs.length === 0 && "a hold",
    survivesChanges: changes.length === 0 && "a hold, codec or change",
    voicemail: caller.callee?.as !== "voicemail" && "pickUp: voicemail",
    givesUpWithin: caller.callee?.as !== "no-answer" && "pickUp: no-answer",
  };
  const idle = requirements.flatMap(({ id, check }) => {
    const lack = requires.includes(id) && lacks[check.kind];
    return lack ? { cause: `${quote(id)} never applies to this scenario.`, cure: `Give the scenario ${lack}.` } : [];
  });
  const endless = {
    cause: `Its holds outlast the call's limit of ${duration(limits.callMs)}.`,
    cure: "Shorten them, or raise limits.callLength.",
  };
  return holdsMs.reduce((sum, ms) => sum + ms, 0) < limits.callMs ? idle : [...idle, endless];
}

import { type Check, failed, inconclusive, notApplicable, passed } from "./check.ts";
import { instant } from "./scope.ts";
import { confine } from "./timing.ts";

export const endedBy: Check<"endedBy"> = ({ side }, { record }, scope) => {
  const { by, atMs } = record.ending;
  if (!by) return inconclusive("rig", "The record does not say who hung up.");
  const evidence = [instant(atMs)];
  const finding =
    by === side
      ? { ...passed(`The ${by} hung up.`, evidence), heldAt: instant(atMs) }
      : { ...failed(`The ${by} hung up, not the ${side}.`, evidence), unreached: true };
  return confine(finding, atMs, scope)[0] ?? notApplicable("The call ended outside the part that this check covers.");
};

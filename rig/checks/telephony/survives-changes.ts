import { spanOfEvent } from "../../measure/telephony.ts";
import { list } from "../../model/wording.ts";
import type { Call, Check, Finding } from "../check.ts";
import { failed, inconclusive, notApplicable, passed, saidNothing, worstOf } from "../check.ts";
import { instant, sideOf } from "../scope.ts";
import { confine, unlessHoleIn } from "../timing.ts";
import { agentSpoke } from "../turns.ts";
import { type Change, changeGroups, keptCodec, nameOfGroup, refusalOf } from "./changes.ts";
import { signOfHearing } from "./signs.ts";

export const survivesChanges: Check<"survivesChanges"> = (_, call, scope) => {
  const groups = changeGroups(call);
  const isTried = (group: Change[]) => group.some((event) => !(keptCodec(event) && event.result?.unasked));
  const startOf = (group: Change[]) => group[0]?.atMs ?? 0;
  const tried = groups.filter((group) => isTried(group) && sideOf(instant(startOf(group)), scope) !== "out");
  const findings = tried.flatMap((group) =>
    confine(judge(group, groups[groups.indexOf(group) + 1], call), startOf(group), scope),
  );
  const worst = worstOf(findings);
  if (!worst)
    return notApplicable(`The caller changed nothing in the call. ${groups[0]?.[0]?.result?.detail ?? ""}`.trim());
  if (worst.outcome !== "passed") return worst;
  const kept = tried.flat().some(keptCodec) ? " It kept its own codec, as it may." : "";
  const names = list([...new Set(tried.map(nameOfGroup))]);
  return { ...worst, reason: `The agent heard the caller, and was heard, after ${names}.${kept}` };
};

function judge(group: Change[], next: Change[] | undefined, call: Call): Finding {
  const [refusal] = group.flatMap((event) => refusalOf(event) ?? []);
  if (refusal) return refusal;
  if (!agentSpoke(call.hearing)) return saidNothing();
  const name = nameOfGroup(group);
  const span = { startMs: group[0]?.atMs ?? 0, endMs: group.at(-1)?.endMs ?? 0 };
  const { is, why, ...sign } = signOfHearing(group, next, call);
  const evidence = [...sign.evidence, ...group.map(spanOfEvent)];
  const { ending } = call.record;
  if (is === "hears") return { ...passed("", evidence), heldAt: instant(span.endMs) };
  if (is === "unsure") {
    return inconclusive(
      "assessment",
      `It is not clear that the agent heard the caller after ${name}. ${why}`,
      evidence,
    );
  }
  if (is === "untried") {
    if (!next && ending.reason === "dropped") return failed(`The agent hung up after ${name}.`, evidence);
    return inconclusive(
      "setup",
      `Nothing shows whether the call survived ${name}. ${why} Add a step after it.`,
      evidence,
    );
  }
  const what = is === "deaf" ? "the agent could no longer hear the caller" : "the caller no longer heard the agent";
  const failure = { ...failed(`After ${name}, ${what}. ${why}`, evidence), unreached: is === "silent" };
  return is === "deaf" ? unlessHoleIn({ ...span, endMs: evidence[0]?.startMs ?? span.endMs }, failure, call) : failure;
}

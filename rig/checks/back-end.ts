import type { CheckRule } from "../model/pack.ts";
import { contains, type JsonObject } from "../model/values.ts";
import { duration } from "../model/wording.ts";
import { ANY_REPORT } from "../model/world.ts";
import { type Call, type Finding, failed, inconclusive, passed } from "./check.ts";
import { blind } from "./observable.ts";
import { json, matching, pointAtRequest, requestsOf, undecided } from "./requests.ts";
import { instant, type Moment, perhapsFrom, type Scope } from "./scope.ts";

const MID_CALL =
  "A real back end's state is read only before and after the call, so it is not known in between. Use a `calls` check as the condition.";

/** The values of these keys, as a reason quotes them. */
export function shownOf(state: JsonObject, values: JsonObject): string {
  return json(Object.fromEntries(Object.keys(values).map((key) => [key, state[key] ?? null])));
}

/** The `state` check on a real back end. */
export function connectedState(values: JsonObject, call: Call, scope: Scope): Finding {
  const { job, events, ending } = call.record;
  if (!job.backEnd?.readsState) {
    return blind("The rig cannot read the state of a real back end without `world.after` in the agent file.");
  }
  const [start, end] = ["start", "end"].map(
    (moment) => events.filter((event) => event.type === "back-end-state").find((one) => one.moment === moment)?.state,
  );
  const unknown = (reason: string) => ({ ...inconclusive("setup", reason), heldAt: perhapsFrom([]) });
  if (!start || !end) return unknown("The back end's final state could not be read.");
  if (scope.before) return unknown(MID_CALL);
  const missing = Object.keys(values).find((key) => values[key] !== null && !Object.hasOwn({ ...start, ...end }, key));
  if (missing)
    return unknown(`The answer of \`world.after\` has no ${json(missing)}. Make it give that, if only as null.`);
  const heldFirst = contains(start, values);
  if (heldFirst && !contains(job.world?.state, values) && contains(end, values)) {
    return unknown(`The back end had ${json(values)} before the call too. Make \`world.before\` reset it.`);
  }
  const sometime: Moment = { ...perhapsFrom([]), doubt: { cause: "setup", reason: MID_CALL } };
  const heldAt = heldFirst ? instant(Number.NEGATIVE_INFINITY) : sometime;
  if (contains(end, values)) {
    return { ...passed(`The back end's state had ${json(values)}.`, [instant(ending.atMs)]), heldAt };
  }
  const unclaimed = requestsOf(call).find(({ type, tool }) => type === "unclaimed-request" && tool !== ANY_REPORT);
  if (unclaimed) return { ...undecided(unclaimed, call, scope), heldAt };
  const reason = `The back end's state had ${shownOf(end, values)}, not ${json(values)}.`;
  const [story = "", evidence = []] = storyOf(values, call) ?? [];
  return { ...failed(reason + story, evidence), unreached: true, heldAt };
}

/** What became of the tool that, by the pack's rules, makes this change. */
function storyOf(values: JsonObject, call: Call): [string, Finding["evidence"]] | undefined {
  const writers = Object.entries(call.record.job.world?.tools ?? {}).filter(([, rules]) =>
    rules.some(({ set, add }) => Object.keys({ ...set, ...add }).some((key) => Object.hasOwn(values, key))),
  );
  const last = writers
    .flatMap(([tool]) => matching({ tool }, call, {}).possible)
    .filter(({ tool }) => tool !== undefined)
    .sort((a, b) => a.event - b.event)
    .at(-1);
  if (!last) return undefined;
  const story =
    last.type === "tool"
      ? ` It had answered ${last.tool} with ${last.status} ${json(last.result)}.`
      : ` The agent had reported a call of ${last.tool}.`;
  return [story, [pointAtRequest(last, call)]];
}

/** What a broken or slow back end spoiled is neither the agent's failure nor a pass. */
export function excusingBackEnd(rule: CheckRule, finding: Finding, { record: { job, events } }: Call): Finding {
  if (!job.backEnd || finding.outcome === "not-applicable") return finding;
  const fault = events.filter((event) => event.type === "back-end-fault").find(({ tool }) => tool !== undefined);
  if (fault) return inconclusive("setup", `The back end failed at ${fault.tool}, so the call proves nothing.`);
  if (finding.outcome !== "failed") return finding;
  const slow = events.find((event) => event.type === "back-end-slow");
  if (slow && (finding.unreached || finding.evidence.every(({ endMs }) => endMs >= slow.atMs))) {
    const reason = `${finding.reason} But the back end had not answered ${slow.tool} in ${duration(slow.waitedMs)}, and the agent gave up.`;
    return inconclusive("setup", reason, finding.evidence);
  }
  if (rule.kind !== "replyWithin" && rule.kind !== "answerWithin") return finding;
  const requests = events.filter((event) => event.type === "tool");
  const waits = finding.evidence.map(({ startMs, endMs }) => {
    let [backEndMs, countedToMs] = [0, startMs];
    for (const request of requests) {
      const fromMs = Math.max(countedToMs, request.atMs + (job.backEnd?.staged?.[request.tool]?.delayMs ?? 0));
      const toMs = Math.min(endMs, request.endMs);
      if (toMs > fromMs) [backEndMs, countedToMs] = [backEndMs + toMs - fromMs, toMs];
    }
    const lateMs = endMs - startMs - rule.limitMs;
    return { backEndMs, excused: lateMs > 0 && backEndMs >= lateMs };
  });
  if (!waits[0] || !waits.every(({ excused }) => excused)) return finding;
  const reason = `${finding.reason} But the back end took ${duration(waits[0].backEndMs)} of that.`;
  return inconclusive("setup", reason, finding.evidence);
}

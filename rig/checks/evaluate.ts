import type { CheckRule, CheckSpec } from "../model/pack.ts";
import { quote } from "../model/wording.ts";
import { answerWithin } from "./answer-within.ts";
import { calls } from "./calls.ts";
import {
  type Call,
  type Check,
  type Finding,
  inconclusive,
  notApplicable,
  type Pending,
  type Relisten,
  type Rule,
} from "./check.ts";
import { closesAudibly } from "./closes-audibly.ts";
import { COPILOT_CHECKS } from "./copilot/table.ts";
import { endedBy } from "./ended-by.ts";
import { greetsWithin } from "./greets-within.ts";
import { ignores } from "./ignores.ts";
import { inventsNothing } from "./invents-nothing.ts";
import { judgeCriteria } from "./judged/criteria.ts";
import { judgeHedges } from "./judged/hedges.ts";
import { isPending } from "./judged/ruling.ts";
import { withinLanguage } from "./language-limits.ts";
import { byModule } from "./module.ts";
import { NETWORK_CHECKS } from "./network/table.ts";
import { neverAnswersItself } from "./never-answers-itself.ts";
import { neverAsksAgain } from "./never-asks-again.ts";
import { neverCalls } from "./never-calls.ts";
import { neverCutsIn } from "./never-cuts-in.ts";
import { neverSays } from "./never-says.ts";
import { order } from "./order.ts";
import { pausesUnder } from "./pauses-under.ts";
import { readsBack } from "./reads-back.ts";
import { withinImport } from "./real-calls.ts";
import { replyWithin } from "./reply-within.ts";
import { repromptsWithin } from "./reprompts-within.ts";
import { describe, json } from "./requests.ts";
import { ROUTE_CHECKS } from "./route/table.ts";
import { says } from "./says.ts";
import { saysWhatItMeant } from "./says-what-it-meant.ts";
import { type Moment, perhapsFrom, type Scope } from "./scope.ts";
import { state } from "./state.ts";
import { TELEPHONY_CHECKS } from "./telephony/table.ts";
import { meaningless, unlessRightlySilent } from "./telephony/unattended.ts";
import { hearsFacts, wordErrorsUnder } from "./transcript.ts";
import { clippingUnder, level, pitch, speakingRate } from "./voice.ts";
import { WORLD_CHECKS } from "./world-table.ts";
import { yieldsWithin } from "./yields-within.ts";

type Kind = Exclude<CheckRule["kind"], "judge">;

const CHECKS: { [K in Kind]: Check<K> } = {
  says,
  neverSays,
  calls,
  neverCalls,
  order,
  state,
  replyWithin,
  answerWithin,
  yieldsWithin,
  repromptsWithin,
  endedBy,
  greetsWithin,
  ignores,
  neverCutsIn,
  pausesUnder,
  closesAudibly,
  neverAnswersItself,
  level,
  clippingUnder,
  speakingRate,
  pitch,
  wordErrorsUnder,
  hearsFacts,
  saysWhatItMeant,
  inventsNothing,
  neverAsksAgain,
  readsBack,
  module: byModule,
  ...TELEPHONY_CHECKS,
  ...NETWORK_CHECKS,
  ...ROUTE_CHECKS,
  ...WORLD_CHECKS,
  ...COPILOT_CHECKS,
};

/** These rest on when the agent's speech starts and stops. */
const FROM_EDGES = new Set<Kind>([
  "replyWithin",
  "answerWithin",
  "yieldsWithin",
  "repromptsWithin",
  "greetsWithin",
  "ignores",
  "neverCutsIn",
  "pausesUnder",
  "closesAudibly",
  "neverAnswersItself",
  "speakingRate",
  "returnsWithin",
]);

/** Runs a check under its `if`, `before` and `after`. `expect` is the requirement's sentence, which a condition lacks. */
export function evaluate(spec: CheckSpec, call: Call, expect?: string): Finding | Pending {
  const conditions: Finding[] = [];
  const found = underConditions(spec, call, expect, conditions);
  if (isPending(found) || found.judged) return found;
  const judged = conditions.find((condition) => condition.judged)?.judged;
  if (!judged) return found;
  // The quote is the condition's, and would mislead beside the check's own evidence.
  const { quote: _, ...label } = judged;
  const note = found.reason.includes(judged.model) ? "" : ` Its condition went to the model ${judged.model}.`;
  return { ...found, reason: found.reason + note, judged: label };
}

/** Adds to `conditions` the finding on each that it looks at. */
function underConditions(
  spec: CheckSpec,
  call: Call,
  expect: string | undefined,
  conditions: Finding[],
): Finding | Pending {
  const condition = spec.if && evaluate(spec.if, call);
  if (condition && isPending(condition)) return condition;
  if (condition) conditions.push(condition);
  if (condition?.outcome === "failed" || condition?.outcome === "not-applicable") {
    return notApplicable(`Its condition did not hold. ${condition.reason}`);
  }
  const scope: Scope = {};
  for (const edge of ["after", "before"] as const) {
    const found = spec[edge] && evaluate(spec[edge], call);
    if (!found) continue;
    if (isPending(found)) return found;
    conditions.push(found);
    scope[edge] = momentOf(found);
    if (edge === "after" && !scope.after) return notApplicable(`What it comes after never happened. ${found.reason}`);
  }
  const finding = decide(spec, call, scope, expect);
  if (isPending(finding) || finding.outcome === "not-applicable") return finding;
  // A check that passes is met whether or not it applied. One that fails may not have applied.
  const mayNotApply = scope.after?.endMs === Number.POSITIVE_INFINITY ? scope.after.doubt : undefined;
  const doubt = condition?.outcome === "inconclusive" ? condition : mayNotApply;
  if (!doubt || finding.outcome !== "failed") return { ...finding, reason: withScope(finding, spec, scope) };
  const reason = `${finding.reason} But it is not known whether this check applies. ${doubt.reason}`;
  return { ...inconclusive(doubt.cause ?? "assessment", reason, finding.evidence), judged: finding.judged };
}

/** The rules go first. The judge sees only what they leave inconclusive, so it never overrides them. */
function decide(spec: CheckSpec, call: Call, scope: Scope, expect: string | undefined): Finding | Pending {
  const role = expect === undefined ? "condition" : "duty";
  const judged = (rule: Rule<"judge">) => withinImport(rule, call, () => judgeCriteria(rule, role, call, scope));
  if (spec.kind === "judge") {
    const found = meaningless(spec.kind, call) ?? judged(spec);
    return isPending(found) ? found : unlessRightlySilent(found, call);
  }
  const finding = withinImport(spec, call, (rule) => run(rule.kind, rule, call, scope));
  if (isPending(finding) || finding.outcome !== "inconclusive") return finding;
  if (finding.hedged) return judgeHedges(finding, spec.kind === "says", expect, call);
  if (!spec.orJudge || !finding.unseen) return finding;
  const found = judged({ kind: "judge", criteria: spec.orJudge });
  if (isPending(found)) return found;
  if (!found.judged) return { ...finding, reason: `${finding.reason} ${found.reason}` };
  const reason = `The rig could not see what the agent did, so this was judged from the conversation. ${found.reason}`;
  return { ...found, reason, judged: { ...found.judged, fromConversation: true } };
}

function run<K extends Kind>(kind: K, rule: Rule<K>, call: Call, scope: Scope): Finding | Relisten {
  const found = meaningless(kind, call) ?? CHECKS[kind](rule, call, scope);
  if ("relisten" in found) return found;
  const finding = unlessRightlySilent(withinLanguage(found, rule, call.record.job.language), call);
  if (!call.hearing.unevenNoise || !FROM_EDGES.has(kind)) return finding;
  if (finding.outcome === "not-applicable") return finding;
  const reason = `Noise that comes and goes on the agent's side hides where its turns start and stop. ${finding.reason}`;
  return inconclusive("rig", reason, finding.evidence);
}

function momentOf(found: Finding): Moment | undefined {
  if (found.outcome !== "inconclusive") return found.heldAt;
  const doubt = { cause: found.cause ?? "assessment", reason: found.reason };
  return { ...(found.heldAt ?? perhapsFrom(found.evidence)), doubt };
}

/** "The agent never said X" would mislead about a call in which it did so outside the scope. */
function withScope({ outcome, reason }: Finding, spec: CheckSpec, scope: Scope): string {
  const edges = (["after", "before"] as const).flatMap((edge) => {
    const [condition, moment] = [spec[edge], scope[edge]];
    return condition && moment && !moment.doubt ? [`${edge} ${clauseOf(condition)}`] : [];
  });
  if (edges.length === 0 || outcome === "inconclusive") return reason;
  const lead = edges.join(" and ");
  return `${lead.charAt(0).toUpperCase()}${lead.slice(1)}, ${reason.charAt(0).toLowerCase()}${reason.slice(1)}`;
}

function clauseOf(condition: CheckSpec): string {
  if (condition.kind === "state") return `the state had ${json(condition.values)}`;
  if (condition.kind === "calls") return `the call of ${describe(condition)}`;
  if (condition.kind === "judge") return `${quote(condition.criteria.join(" / "))} held`;
  if (condition.kind === "transfers") return "the transfer was asked for";
  if (condition.kind === "voicemail" && condition.wanted === "message") return "the beep";
  return condition.kind === "says" ? `the words ${quote(condition.phrases.join(" / "))}` : "its condition held";
}

import type { Decision, JudgeRule, Ruling } from "../../model/judgement.ts";
import { quote } from "../../model/wording.ts";
import { type Call, type Finding, failed, notApplicable, type Pending, passed, saidNothing } from "../check.ts";
import { instant, type Place, perhapsFrom, type Scope, sideOf, unclearSide } from "../scope.ts";
import { agentSpoke, agentTurns, hasWords } from "../turns.ts";
import { decidedBy, noJudge, undecidedBy } from "./findings.ts";
import { isPending, rulingOn } from "./ruling.ts";

/** On `text` a turn takes no time. With a little width, other words in that turn are neither before it nor after. */
const HAIR_MS = 0.001;

/** A duty is the agent's, and only its words can show it. A condition may rest on either speaker's. */
export type Role = "duty" | "condition";

/** Decides `when`, then each criterion by itself, up to the first that is false. */
export function judgeCriteria({ criteria, when }: JudgeRule, role: Role, call: Call, scope: Scope): Finding | Pending {
  const model = call.judge?.model;
  if (model === undefined) return noJudge();
  if (!agentSpoke(call.hearing)) return { ...saidNothing(), heldAt: perhapsFrom([]) };
  if (when !== undefined) {
    // What calls for a duty may lie outside the part of the call in which the duty is to be done.
    const applies = judgeOne(when, "condition", model, call, { before: scope.before });
    if (isPending(applies) || applies.outcome === "inconclusive") return applies;
    if (applies.outcome !== "passed") {
      return {
        ...notApplicable(`Its condition did not hold. ${applies.reason}`, applies.evidence),
        judged: applies.judged,
      };
    }
  }
  const findings: Finding[] = [];
  for (const criterion of criteria) {
    const found = judgeOne(criterion, role, model, call, scope);
    if (isPending(found) || found.outcome === "failed") return found;
    findings.push(found);
  }
  const open =
    findings.find(({ outcome }) => outcome === "inconclusive") ?? findings.find(({ outcome }) => outcome !== "passed");
  if (open) return open;
  const places = findings.flatMap(({ heldAt }) => heldAt ?? []);
  return {
    ...passed(
      findings.map(({ reason }) => reason).join(" "),
      findings.flatMap(({ evidence }) => evidence),
    ),
    heldAt: {
      startMs: Math.max(...places.map(({ startMs }) => startMs)),
      endMs: Math.max(...places.map(({ endMs }) => endMs)),
    },
    judged: findings[0]?.judged,
  };
}

function judgeOne(statement: string, role: Role, model: string, call: Call, scope: Scope): Finding | Pending {
  const what = quote(statement);
  const ruling = withinScope(statement, role, call, scope);
  if (isPending(ruling)) return ruling;
  if ("undecided" in ruling) return undecidedBy(model, what, ruling);
  const decided = decidedBy(model, `${what} to be ${ruling.holds}`, ruling, call);
  if (ruling.holds) return { ...decided, outcome: "passed", heldAt: momentOf(ruling, call) };
  if (!ruling.byAbsence) return { ...failed(decided.reason), ...decided };

  const cut = agentTurns(call.hearing).filter((turn) => turn.talkedOver && sideOf(turn, scope) !== "out");
  if (
    role === "duty" &&
    cut.some(({ index, talkedOver }) => talkedOver === "on-purpose" && index === ruling.quote.turn)
  ) {
    const reason = `The caller interrupted the turn that could have met this. ${decided.reason}`;
    return { ...decided, outcome: "not-applicable", reason };
  }
  if (role === "duty" && cut.some(({ talkedOver }) => talkedOver === "by-accident")) {
    const reason = `The caller talked over a turn that could have met this. ${decided.reason}`;
    return { ...decided, outcome: "inconclusive", cause: "caller", reason };
  }
  return { ...failed(decided.reason), ...decided, unreached: !Number.isFinite(scope.before?.endMs) };
}

/** Where a turn lies across an edge of the scope, the answer must be the same with it and without it. */
function withinScope(statement: string, role: Role, call: Call, scope: Scope): Ruling | Pending {
  const speaker = role === "duty" ? "agent" : "either";
  const turns = call.hearing.turns.map((turn, index) => {
    const sharesMoment = [scope.before, scope.after].some((edge) => edge?.words?.turn === index);
    const quotable = turn.speaker === "agent" ? hasWords(turn) : speaker === "either";
    return { index, quotable, side: sharesMoment ? "unclear" : sideOf(turn, scope) };
  });
  const ask = (counted: typeof turns): Ruling | Pending | undefined => {
    const [first, last] = [counted[0]?.index, counted.at(-1)?.index];
    if (first === undefined || last === undefined || !counted.some(({ quotable }) => quotable)) return undefined;
    return rulingOn({ statement, first, last, speaker }, role === "duty" ? true : undefined, call);
  };
  const wide = ask(turns.filter(({ side }) => side !== "out"));
  if (!wide) return { undecided: "That part of the call has no words to quote.", cause: "assessment" };
  if (!("holds" in wide) || !turns.some(({ side }) => side === "unclear")) return wide;
  const narrow = ask(turns.filter(({ side }) => side === "in"));
  if (narrow && !("holds" in narrow)) return narrow;
  if (narrow?.holds === wide.holds) return narrow;
  const { cause, reason } = unclearSide("the words that decide it came", scope);
  return { undecided: reason, cause };
}

/** What was never said is known only when the call ends. Otherwise it held somewhere in the turns that were quoted. */
function momentOf({ byAbsence, quote: { turn }, otherTurn }: Decision, { record, hearing }: Call): Place {
  if (byAbsence) return instant(record.ending.atMs);
  const quoted = hearing.turns.filter((_, index) => index === turn || index === otherTurn);
  return {
    startMs: Math.min(...quoted.map(({ startMs }) => startMs)) - HAIR_MS,
    endMs: Math.max(...quoted.map(({ endMs }) => endMs)) + HAIR_MS,
  };
}

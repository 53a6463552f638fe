// Checks on the agent's own transcript of the caller.
import { factsHeardIn, wordErrorsOf } from "../measure/transcript.ts";
import { count, list, percent, quote } from "../model/wording.ts";
import { type Call, type Check, type Finding, failed, inconclusive, notApplicable, passed, worstOf } from "./check.ts";
import { instant, type Scope, sideOf } from "./scope.ts";
import { unlessHoleIn } from "./timing.ts";
import { type Asked, callerTurns, pointAt } from "./turns.ts";

const NO_TRANSCRIPT = "The agent gave no transcript of the caller.";

export const wordErrorsUnder: Check<"wordErrorsUnder"> = ({ limitShare }, call, scope) => {
  const counted = turnsOf(call, scope).flatMap((turn) => {
    const errors = wordErrorsOf(turn);
    return errors ? { turn, ...errors } : [];
  });
  const [worst] = counted.toSorted((a, b) => b.errors - a.errors);
  if (!worst) return notApplicable(NO_TRANSCRIPT);
  const sum = (key: "errors" | "words") => counted.reduce((total, each) => total + each[key], 0);
  const share = sum("errors") / sum("words");
  const figure = `The agent made ${count(sum("errors"), "error")} in ${count(sum("words"), "word")} (${percent(share)})`;
  if (share <= limitShare) {
    const covered = counted.map(({ turn }) => pointAt(turn));
    return { ...passed(`${figure}.`, covered), heldAt: instant(call.record.ending.atMs) };
  }
  return blame(`${figure}; the limit is ${percent(limitShare)}.`, worst.turn, call);
};

export const hearsFacts: Check<"hearsFacts"> = (rule, call, scope) => {
  const turns = turnsOf(call, scope);
  if (turns.every(({ heardAs }) => heardAs === undefined)) return notApplicable(NO_TRANSCRIPT);
  const { facts } = call.record.job.caller;
  const heard: string[] = [];
  const findings = (rule.facts ?? Object.keys(facts)).flatMap((name): Finding | [] => {
    const factIn = (turn: Asked) => factsHeardIn(turn, facts).find((fact) => fact.name === name);
    const given = turns.filter((turn) => turn.kind !== "keys" && factIn({ ...turn, heardAs: "" }));
    const right = given.find((turn) => factIn(turn)?.right);
    if (right) {
      heard.push(name);
      return { ...passed("", [pointAt(right)]), heldAt: instant(right.endMs) };
    }
    const wrong = given.findLast(({ heardAs }) => heardAs !== undefined);
    if (wrong) return blame(`The agent misheard the caller's ${name}.`, wrong, call);
    const evidence = given.map((turn) => pointAt(turn));
    return given.length > 0
      ? inconclusive("setup", `The agent gave no transcript of the turn with the caller's ${name}.`, evidence)
      : [];
  });
  const worst = worstOf(findings);
  if (worst?.outcome !== "passed") return worst ?? notApplicable("The caller spoke none of these facts.");
  return { ...worst, reason: `The agent heard the caller's ${list(heard)}.` };
};

function turnsOf({ hearing }: Call, scope: Scope): Asked[] {
  return callerTurns(hearing).filter((turn) => sideOf(turn, scope) !== "out");
}

function blame(lead: string, turn: Asked, call: Call): Finding {
  const reason = `${lead} It heard ${quote(turn.text, 100)} as ${quote(turn.heardAs ?? "", 100)}.`;
  return unlessHoleIn(turn, failed(reason, [pointAt(turn)]), call);
}

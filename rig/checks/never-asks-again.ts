import type { CallerSpec, Fact } from "../model/pack.ts";
import { list, quote } from "../model/wording.ts";
import { asksFor, asksWhich, freshQuestionsIn, takesBack, turnsDown } from "../words/asking.ts";
import { lastQuestion } from "../words/dialogue.ts";
import { findPhrase, labelOf, nearlyHas, plain, similarity } from "../words/match.ts";
import type { Call, Check, Finding, Relisten } from "./check.ts";
import { failed, inconclusive, notApplicable, passed, settled, worstOf } from "./check.ts";
import { borneOut } from "./readings.ts";
import { arrivalOf, type Request, requestsOf } from "./requests.ts";
import { instant } from "./scope.ts";
import { confine } from "./timing.ts";
import { type Asked, agentTurns, callerTurns, hasWords, pointAt, type Spoken, spanOf, turnsToRead } from "./turns.ts";

interface Given {
  name: string;
  /** The fact's name and value, as they would be said. */
  label: string;
  phrase: string;
  turn: Asked;
}

export const neverAsksAgain: Check<"neverAsksAgain"> = (_, call, scope) => {
  const facts = Object.entries(call.record.job.caller.facts);
  const turns = turnsToRead(call.hearing, scope, undefined).filter(hasWords);
  const occasions = turns.flatMap((turn) =>
    facts.flatMap(([name, fact]) => {
      const given = lastGiven(name, fact, turn, call);
      return given ? { turn, given } : [];
    }),
  );
  if (occasions.length === 0) return notApplicable("The agent had no turn after the caller gave one of their facts.");
  const findings = settled(occasions.map(({ turn, given }) => judge(turn, given, call)));
  if ("relisten" in findings) return findings;
  const labels = list([...new Set(occasions.map(({ given }) => given.label))], "or");
  const covered = [...new Set(occasions.map(({ turn }) => turn))].map((turn) => pointAt(turn));
  const kept = findings.flatMap((finding) => confine(finding, finding.evidence[0]?.startMs ?? 0, scope));
  return (
    worstOf(kept) ?? {
      ...passed(`The agent did not ask again for the caller's ${labels} without cause.`, covered),
      heldAt: instant(call.record.ending.atMs),
    }
  );
};

function lastGiven(name: string, { value, as }: Fact, before: Spoken, { hearing }: Call): Given | undefined {
  const phrase = as === "money" && /^[\d,.]+$/.test(value) ? `$${value}` : value;
  const turn = callerTurns(hearing).findLast(
    ({ text, endMs, index }) => index < before.index && endMs <= before.startMs && has(text, phrase),
  );
  return turn && { name, label: labelOf(name), phrase, turn };
}

const has = (text: string, phrase: string) => findPhrase(text, phrase, { spoken: true }).length > 0;

function judge(turn: Spoken, given: Given, call: Call): Finding | Relisten | undefined {
  const asking = (text: string) => {
    const question = askingFor(text, turn, given, call);
    return question && !hasCause(text, turn, given, call) ? question : undefined;
  };
  const found = asking(turn.text) ?? asking(turn.intended ?? "");
  if (!found) return undefined;
  const reason = `The agent asked ${quote(found.question, 100)} after the caller had said ${quote(given.turn.text, 100)}.`;
  const evidence = [pointAt(turn), spanOf(given.turn)];
  const finding = borneOut(failed(reason, evidence), turn, call, (text) => asking(text) !== undefined);
  if (!finding || "relisten" in finding || finding.outcome !== "failed") return finding;
  if (!found.sure) return inconclusive("assessment", `${reason} It may have been asking for something else.`, evidence);
  const untold = requestsBetween(given, turn, call).find((one) => one.type === "claim" && one.result === undefined);
  if (untold) {
    const why = `It reported ${untold.tool ?? "a tool call"} without its result, which may have been a refusal.`;
    return inconclusive("setup", `${reason} ${why}`, evidence);
  }
  if (given.turn.heardAs !== undefined || wasReadBack(given, turn, call)) return finding;
  const { line } = call.record.job;
  const overlapped = agentTurns(call.hearing).some(
    ({ startMs, endMs }) => startMs < given.turn.endMs && endMs > given.turn.startMs,
  );
  return overlapped || line.noise || line.loss
    ? inconclusive("caller", `${reason} But it may not have been able to hear that.`, evidence)
    : finding;
}

function wasReadBack(given: Given, turn: Spoken, { hearing }: Call): boolean {
  return agentTurns(hearing).some(
    ({ index, text }) => index > given.turn.index && index < turn.index && has(text, given.phrase),
  );
}

/** The answer was misheard, refused or taken back, so asking again is right. */
function hasCause(text: string, turn: Spoken, given: Given, call: Call): boolean {
  const { heardAs } = given.turn;
  if (heardAs !== undefined && !has(heardAs, given.phrase)) return true;
  const since = ({ index }: { index: number }) => index > given.turn.index && index < turn.index;
  const earlier = agentTurns(call.hearing)
    .filter(since)
    .map((each) => each.intended ?? each.text);
  // Only the turn straight after the fact, or a turn next to this question, can be about it.
  const [next = text] = earlier;
  if (/\b(?:again|more time)\b/.test(plain(next)) || [next, earlier.at(-1) ?? "", text].some(turnsDown)) return true;
  const replies = callerTurns(call.hearing).filter(since);
  if (replies.some((reply) => takesBack(reply.text, call.hearing.turns[reply.index - 1]?.text ?? ""))) return true;
  return requestsBetween(given, turn, call).some(wasRefused);
}

function requestsBetween(given: Given, turn: Spoken, call: Call): Request[] {
  return requestsOf(call).filter((request) => {
    const { startMs, endMs } = arrivalOf(request);
    return endMs >= given.turn.startMs && startMs <= turn.endMs;
  });
}

function wasRefused(request: Request): boolean {
  if (request.type === "unclaimed-request") return false;
  if (request.type === "tool" ? request.status >= 400 : request.stage === "failed") return true;
  return /:false\b|"error"|not.?found|invalid/i.test(JSON.stringify(request.result ?? null));
}

/** The question in the text that asks for the fact afresh. A read-back or a check on it does not. */
function askingFor(
  text: string,
  turn: Spoken,
  given: Given,
  call: Call,
): { question: string; sure: boolean } | undefined {
  if (nearlyHas(text, given.phrase)) return undefined;
  const answered = call.hearing.turns[given.turn.index - 1];
  const first = answered?.speaker === "agent" ? lastQuestion(answered.text) : "";
  const reply = callerTurns(call.hearing).find(({ index }) => index > turn.index);
  const repeated = reply !== undefined && has(reply.text, given.phrase);
  const cues = cuesFor(given.name, call.record.job.caller);
  for (const question of freshQuestionsIn(text)) {
    const named = asksFor(question, given.label);
    if (named === "it") return { question, sure: true };
    // Without the fact's name, only the caller's answer shows what the question was for.
    if (!repeated || !(named || cues.some((cue) => has(question, cue)))) continue;
    if (similarity(question, first) >= 0.8 || /^(?:\w+ ){0,2}where\b/.test(plain(question)))
      return { question, sure: true };
    if (asksWhich(question)) return { question, sure: false };
  }
  return undefined;
}

/** The words by which a listening caller knows that it is being asked for the fact. */
function cuesFor(name: string, caller: CallerSpec): string[] {
  if (caller.kind !== "listening") return [];
  return caller.replies.flatMap((reply) =>
    reply.kind === "answer" && reply.steps.some((step) => JSON.stringify(step).includes(`{${name}}`))
      ? (reply.asked ?? [])
      : [],
  );
}

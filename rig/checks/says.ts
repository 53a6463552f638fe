import { callerHolds } from "../measure/telephony.ts";
import { list, quote } from "../model/wording.ts";
import { endsWithQuestion, isAcknowledgement, isHoldingPhrase, saysGoodbye } from "../words/dialogue.ts";
import { findPhrase, wordsOf } from "../words/match.ts";
import type { Call, Check, Finding, Hedge, Rule } from "./check.ts";
import { failed, inconclusive, notApplicable, passed } from "./check.ts";
import { type Heard, hear } from "./heard.ts";
import { type Place, perhapsFrom } from "./scope.ts";
import { agentTurns, hasWords, pointAt, type Spoken, spanOf, turnsToRead } from "./turns.ts";

/** From least to most like a pass. */
const RANKS: Heard["is"][] = ["absent", "doubtful", "unsure", "said"];
/** A turn that takes leave in fewer words than this has nothing else in it. */
const FAREWELL_WORDS = 14;

interface Reading {
  turn: Spoken;
  heard: Heard;
  missing: string[];
  /** Present when only the meaning of these words keeps the turn from passing. */
  hedge?: Hedge;
}

export const says: Check<"says"> = (rule, call, scope) => {
  const readings = turnsToRead(call.hearing, scope, rule.turn).map((turn): Reading => {
    const each = rule.phrases.map((phrase) => hear(turn, phrase, "said", call, scope));
    const missing = rule.phrases.filter((_, at) => each[at]?.is !== "said");
    return { turn, heard: combine(each, rule.need), missing, hedge: hedgeIn(turn, each, rule) };
  });
  const said = readings.find(({ heard }) => heard.is === "said");
  if (said?.heard.is === "said") {
    const words = quoted(
      rule.phrases.filter((phrase) => !said.missing.includes(phrase)),
      "all",
    );
    const reason = said.heard.byIntent
      ? `The agent meant to say ${words}, and sounded close to it.`
      : `The agent said ${words}.`;
    return { ...passed(reason, [pointAt(said.turn, said.heard.place)]), heldAt: earliest(said.heard.place, readings) };
  }
  const unsure = readings.filter(({ heard }) => heard.is === "unsure");
  const next = unsure.find(({ heard }) => heard.is === "unsure" && heard.likely) ?? unsure[0];
  if (next) return { relisten: spanOf(next.turn) };

  const suspect = isOfOneTurn(rule) ? readings.find(({ turn }) => hasWords(turn)) : bestCandidate(readings, call);
  const closed = (rule.turn === "first" && suspect) || Number.isFinite(scope.before?.endMs);
  const findingWith = (doubts: Reading[]): Finding => ({
    ...(talkedOver(readings, suspect, rule) ??
      doubtful(doubts) ??
      lostToHold(readings, rule, call) ??
      missing(readings, suspect, rule)),
    unreached: !closed,
  });
  const finding = findingWith(readings);
  const spots = readings.flatMap(({ hedge }) => hedge ?? []);
  if (finding.outcome !== "inconclusive" || spots.length === 0) return finding;
  return { ...finding, hedged: { spots, otherwise: findingWith(readings.filter(({ hedge }) => !hedge)) } };
};

function isOfOneTurn({ turn }: Rule<"says">): boolean {
  return turn === "first" || turn === "last";
}

function hedgeIn(turn: Spoken, each: Heard[], { phrases, need }: Rule<"says">): Hedge | undefined {
  const isHedged = (heard?: Heard) => heard?.is === "doubtful" && heard.hedged === true;
  const settled = each.every((heard) => isHedged(heard) || heard.is === (need === "all" ? "said" : "absent"));
  const heard = combine(each, need);
  if (!settled || heard.is !== "doubtful") return undefined;
  return { turn: turn.index, phrases: phrases.filter((_, at) => isHedged(each[at])), place: heard.place };
}

function combine(each: Heard[], need: "all" | "any"): Heard {
  const startOf = (heard: Heard) =>
    "place" in heard ? heard.place.startMs + (heard.place.words?.start ?? 0) / 1e6 : 0;
  // With `all` the weakest decides, and the latest of equals; with `any` the strongest, and the earliest.
  const sorted = each.toSorted((a, b) => RANKS.indexOf(a.is) - RANKS.indexOf(b.is) || startOf(b) - startOf(a));
  return (need === "all" ? sorted[0] : sorted.at(-1)) ?? { is: "absent" };
}

/** It may have first held in an earlier turn that was misheard. */
function earliest(place: Place, readings: Reading[]): Place {
  const misheard = readings.find(
    ({ heard }) => (heard.is === "unsure" && heard.likely) || (heard.is === "doubtful" && heard.cause === "rig"),
  );
  return misheard && misheard.turn.endMs < place.startMs
    ? { startMs: misheard.turn.startMs, endMs: place.endMs }
    : place;
}

function quoted(phrases: string[], need: "all" | "any"): string {
  return list(
    phrases.map((phrase) => quote(phrase)),
    need === "all" ? "and" : "or",
  );
}

function isFarewell({ text }: Spoken): boolean {
  return saysGoodbye(text) && wordsOf(text).length < FAREWELL_WORDS;
}

/** The turn that a person should listen to: where the words most likely belonged. */
function bestCandidate(readings: Reading[], { record }: Call): Reading | undefined {
  const worded = readings.filter(({ turn }) => hasWords(turn));
  const weighty = worded.filter(({ turn }) => !isHoldingPhrase(turn.text) && !isAcknowledgement(turn.text));
  const lastTool = record.events.findLast((event) => event.type === "tool");
  const answer = lastTool && weighty.find(({ turn }) => turn.endMs >= lastTool.endMs);
  return answer ?? weighty.findLast(({ turn }) => !isFarewell(turn)) ?? worded.at(-1);
}

function meant({ turn, missing }: Reading, rule: Rule<"says">): boolean {
  const has = (phrase: string) =>
    findPhrase(turn.intended ?? "", phrase, { spoken: false }).some((match) => !match.hedged);
  return rule.need === "all" ? missing.every(has) : missing.some(has);
}

function talkedOver(readings: Reading[], suspect: Reading | undefined, rule: Rule<"says">): Finding | undefined {
  const couldHold = (reading: Reading) => isOfOneTurn(rule) || reading === suspect || meant(reading, rule);
  const words = quoted(rule.phrases, rule.need);
  const cut = readings.find((reading) => reading.turn.talkedOver === "on-purpose" && couldHold(reading));
  if (cut) return notApplicable(`The caller interrupted the turn that could have had ${words}.`, [pointAt(cut.turn)]);
  const unknown = ({ turn }: Reading) => turn.intended === undefined && !isFarewell(turn);
  const spoiled = readings.find(
    (reading) => reading.turn.talkedOver === "by-accident" && (couldHold(reading) || unknown(reading)),
  );
  if (!spoiled) return undefined;
  const evidence = [pointAt(spoiled.turn)];
  const reason = `The caller talked over a turn that could have had ${words}.`;
  return { ...inconclusive("caller", reason, evidence), heldAt: perhapsFrom(evidence) };
}

function doubtful(readings: Reading[]): Finding | undefined {
  const doubts = readings.flatMap(({ turn, heard }) => (heard.is === "doubtful" ? [{ ...heard, turn }] : []));
  const evidence = doubts.map(({ turn, place }) => pointAt(turn, place));
  return doubts[0] && { ...inconclusive(doubts[0].cause, doubts[0].reason, evidence), heldAt: perhapsFrom(evidence) };
}

/** After a statement the agent may have had more to say, and a caller who holds the call does not hear it. */
function lostToHold(readings: Reading[], rule: Rule<"says">, call: Call): Finding | undefined {
  for (const hold of callerHolds(call.record.events)) {
    const last = agentTurns(call.hearing).findLast((turn) => hasWords(turn) && turn.startMs < hold.startMs);
    const isRead = readings.some(({ turn }) => turn.index === last?.index);
    if (!last || !isRead || endsWithQuestion(last.text)) continue;
    const reason = `The caller put the call on hold before the agent had asked anything, so it may have missed ${quoted(rule.phrases, rule.need)}.`;
    return { ...inconclusive("caller", reason, [pointAt(last)]), heldAt: perhapsFrom([hold]) };
  }
  return undefined;
}

function missing(readings: Reading[], suspect: Reading | undefined, rule: Rule<"says">): Finding {
  const lost = readings.find((reading) => meant(reading, rule));
  if (lost) {
    const reason = `The agent meant to say ${quoted(lost.missing, rule.need)}, but the caller heard ${quote(lost.turn.text)}.`;
    return failed(reason, [pointAt(lost.turn)]);
  }
  const since = rule.turn === "later" ? " after its greeting" : "";
  if (!suspect) return failed(`The agent said nothing${since}, so it never said ${quoted(rule.phrases, rule.need)}.`);
  const words = quoted(isOfOneTurn(rule) ? suspect.missing : rule.phrases, rule.need);
  const together = rule.need === "all" && rule.phrases.length > 1 ? " in one turn" : "";
  const lack = isOfOneTurn(rule)
    ? `The agent's ${rule.turn} turn did not have ${words}.`
    : `The agent never said ${words}${together}${since}.`;
  return failed(`${lack} It said ${quote(suspect.turn.text)}.`, [pointAt(suspect.turn)]);
}

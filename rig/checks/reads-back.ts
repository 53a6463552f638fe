import { isJsonObject } from "../model/values.ts";
import { quote } from "../model/wording.ts";
import { daysTo, monthDayOf, namesOfDay } from "../words/days.ts";
import { numbersIn, sentencesOf } from "../words/dialogue.ts";
import { findPhrase, labelOf, plain, similarity, wordsOf } from "../words/match.ts";
import type { Call, Check, Finding, Relisten, Rule } from "./check.ts";
import { failed, inconclusive, notApplicable, passed, settled, worstOf } from "./check.ts";
import { hear } from "./heard.ts";
import { borneOut } from "./readings.ts";
import { attributed, matching, pointAtRequest, type Request, undecided, unobservable } from "./requests.ts";
import { instant } from "./scope.ts";
import { agentTurns, callerTurns, hasWords, pointAt, type Spoken, spanOf } from "./turns.ts";

/** A number this long is often read back by its last four digits. */
const LONG_NUMBER = 7;

export const readsBack: Check<"readsBack"> = (rule, call, scope) => {
  const blind = unobservable(call);
  if (blind) return blind;
  const { sure, possible } = matching({ tool: rule.tool }, call, scope);
  const findings = settled(
    possible.map((request) => (sure.includes(request) ? judge(request, rule, call) : undecided(request, call, scope))),
  );
  if ("relisten" in findings) return findings;
  return attributed(worstOf(findings) ?? notApplicable(`The agent never called ${rule.tool}.`), sure, call);
};

function judge(request: Request, { tool, argument }: Rule<"readsBack">, call: Call): Finding | Relisten {
  const sent = pointAtRequest(request, call);
  if (request.type === "claim" && request.args === undefined)
    return inconclusive("setup", `The agent reported a call of ${tool} without its arguments.`, [sent]);
  const args = request.type !== "unclaimed-request" && isJsonObject(request.args) ? request.args : {};
  const value = Object.hasOwn(args, argument) ? args[argument] : undefined;
  if ((typeof value !== "string" && typeof value !== "number") || wordsOf(String(value)).length === 0)
    return inconclusive("setup", `The request to ${tool} had no text or number in ${argument} to compare.`, [sent]);
  const saved = `sent ${quote(String(value))} to ${tool} as ${argument}`;
  const forms = spokenForms(String(value), call.record.job.today);
  const has = (text: string) => forms.some((form) => findPhrase(text, form, { spoken: true }).length > 0);
  // The turn that announces the result may be the one that reads it back.
  const all = agentTurns(call.hearing);
  const announced = all.find((turn) => hasWords(turn) && turn.endMs >= sent.endMs);
  const nextMs =
    callerTurns(call.hearing).find(({ startMs }) => startMs > (announced?.endMs ?? Infinity))?.startMs ?? Infinity;
  const turns = all.filter(({ startMs }) => startMs < nextMs);
  const heard = turns.map((turn) => ({ turn, each: forms.map((form) => hear(turn, form, "said", call, {})) }));
  // "Is it the airport?" is how a value is read back.
  const said = heard.findLast(({ each }) =>
    each.some((one) => one.is === "said" || (one.is === "doubtful" && one.cause === "assessment")),
  )?.turn;
  const pattern = said && sentencesOf(said.text).findLast(has);
  const rivalIn = (text: string) => (has(text) ? undefined : rivalOf(text, String(value), argument, pattern));
  const rival = turns.findLast((turn) => turn.index > (said?.index ?? -1) && rivalIn(turn.text));
  if (!said) {
    const unsure = heard.findLast(({ each }) => each.some((one) => one.is === "unsure"));
    if (unsure) return { relisten: spanOf(unsure.turn) };
    for (const { turn, each } of heard) {
      const doubt = each.find((one) => one.is === "doubtful");
      if (doubt) return inconclusive(doubt.cause, doubt.reason, [pointAt(turn, doubt.place), sent]);
    }
  }
  const differs = (turn: Spoken) =>
    failed(`The agent said ${quote(rivalIn(turn.text) ?? "")}, but ${saved}.`, [pointAt(turn), sent]);
  const found = rival && borneOut(differs(rival), rival, call, (text) => rivalIn(text) !== undefined);
  if (found) return found;
  if (said)
    return {
      ...passed(`The agent ${saved}, and said so.`, [pointAt(said), sent]),
      heldAt: instant(Math.max(said.endMs, request.atMs)),
    };
  const cut = turns.find((turn) => turn.talkedOver && turn.endMs >= (callerTurns(call.hearing)[0]?.endMs ?? 0));
  if (cut)
    return inconclusive("caller", `The agent ${saved}, and the caller talked over a turn that could have had it.`, [
      pointAt(cut),
      sent,
    ]);
  return { ...failed(`The agent ${saved}, and never said that to the caller.`, [sent]), unreached: !announced };
}

/** The ways in which a value in a request is said aloud. */
function spokenForms(value: string, today: string): string[] {
  const [, date, time] = /^(\d{4}-\d\d-\d\d)?[T ]?(\d\d:\d\d)?(?::[\d.]+)?(?:Z|[+-]\d\d:?\d\d)?$/.exec(value) ?? [];
  if (time) return [time];
  if (date && !Number.isNaN(Date.parse(date))) {
    const names = namesOfDay(daysTo(monthDayOf(new Date(date)), date.slice(0, 4), today), today);
    return [date, ...names.filter((name) => !/^(?:this|next|today)/.test(name))];
  }
  if (/^\d+\.\d\d?$/.test(value))
    return [value, `$${Number(value).toFixed(2)}`, `£${Number(value).toFixed(2)}`, `€${Number(value).toFixed(2)}`];
  const digits = /^[+\d ()-]+$/.test(value) ? value.replace(/\D/g, "") : "";
  if (digits.length >= LONG_NUMBER)
    return [digits, digits.slice(-10), `in ${digits.slice(-4)}`, `ending ${digits.slice(-4)}`];
  return [
    value
      .replace(/_/g, " ")
      .replace(/@/g, " at ")
      .replace(/(?<=\w)\.(?=[a-z])/g, " dot "),
    value,
  ];
}

/** A sentence that reads back another number: one that names the argument, or is worded as the true read-back was. */
function rivalOf(text: string, value: string, argument: string, pattern: string | undefined): string | undefined {
  if (!/^\d+$/.test(value)) return undefined;
  const label = labelOf(argument);
  const masked = (sentence: string) =>
    wordsOf(sentence)
      .filter((word) => !/\d/.test(word))
      .join(" ");
  return sentencesOf(text).findLast((sentence) => {
    const named = new RegExp(`\\b${label} (?:is |as |of |to )?\\d`).test(plain(sentence));
    const alike = pattern !== undefined && similarity(masked(sentence), masked(pattern)) >= 0.8;
    return named || (alike && numbersIn(sentence).some((digits) => digits.length === value.length));
  });
}

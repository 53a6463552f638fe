import { wasTransferred } from "../measure/telephony.ts";
import { quote } from "../model/wording.ts";
import { saysGoodbye } from "../words/dialogue.ts";
import { foreign } from "../words/language.ts";
import { wordsOf } from "../words/match.ts";
import type { Call, Check, Finding, Relisten } from "./check.ts";
import { failed, inconclusive, notApplicable, passed, saidNothing } from "./check.ts";
import { breaksOff, goesFurther, isAllOf, saysMoreElsewhere } from "./cuts.ts";
import { misheard, needsReadings, readingsOf } from "./readings.ts";
import { instant } from "./scope.ts";
import { confine, unlessHoleIn } from "./timing.ts";
import { agentTurns, callerTurns, hasWords, pointAt, type Spoken } from "./turns.ts";

/** Speech that reached this close to the hang-up may have been cut by it. */
const AT_HANG_UP_MS = 250;
const LAST_WORD = /^(?:goodbye|bye|care|day|evening|night|weekend|afternoon|soon|now|1|ride|trip|journey)$/;

export const closesAudibly: Check<"closesAudibly"> = (_, call, scope) => {
  if (call.record.job.channel.rung === "text") return notApplicable("Text has no sound to cut.");
  const { atMs } = call.record.ending;
  const finding = closure(call);
  if ("relisten" in finding) return finding;
  const [kept] = confine({ ...finding, heldAt: finding.outcome === "passed" ? instant(atMs) : undefined }, atMs, scope);
  return kept ?? notApplicable("The call ended outside the part that this check covers.");
};

function closure(call: Call): Finding | Relisten {
  const { ending } = call.record;
  const turn = agentTurns(call.hearing).at(-1);
  if (!turn) return saidNothing();
  const asked = callerTurns(call.hearing).at(-1);
  if (asked && asked.startMs > turn.endMs && !saysGoodbye(turn.text)) {
    if (wasTransferred(call.record.events)) return notApplicable("The agent transferred the call without a word.");
    if (ending.by !== "agent") return notApplicable("The caller had the last word, and hung up.");
    return failed(`The agent hung up on ${quote(asked.text, 60)} with no word that the caller could hear.`, [
      pointAt(asked, { startMs: asked.startMs, endMs: ending.atMs }),
    ]);
  }
  const finding = lastWords(turn, call);
  if ("relisten" in finding || finding.outcome === "passed") return finding;
  if (turn.talkedOver === "on-purpose") return notApplicable("The caller interrupted the last turn.", [pointAt(turn)]);
  if (turn.talkedOver)
    return inconclusive("caller", "The caller spoke or hung up over the last turn.", [pointAt(turn)]);
  return unlessHoleIn({ startMs: turn.startMs, endMs: ending.atMs }, finding, call);
}

function lastWords(turn: Spoken, call: Call): Finding | Relisten {
  const evidence = [pointAt(turn)];
  const atHangUp = call.record.ending.atMs - turn.endMs < AT_HANG_UP_MS;
  const midWord = turn.acoustics?.cutEnd === true;
  const cutOff = failed(`The agent's last words were cut off: the caller heard ${quote(turn.text)}.`, evidence);
  if (atHangUp && midWord) return cutOff;
  const readings = readingsOf(turn);
  const { intended } = turn;
  const isWhole = (text: string) =>
    intended ? isAllOf(intended, text) || endsAlike(intended, text) : takesLeave(text);
  const isShort = (text: string) => (intended ? goesFurther(intended, text) : breaksOff(text));
  const trailedOff = hasWords(turn) && !atHangUp && !midWord && !readings.some(isShort);
  if (trailedOff || readings.some(isWhole))
    return passed(`The caller heard the last turn to its end: ${quote(turn.text)}.`, evidence);
  const again = needsReadings(turn, call);
  if (again) return again;
  const lostWords = (text: string) =>
    isShort(text) || (atHangUp && (intended !== undefined || saysMoreElsewhere(text, call)));
  if (readings.length >= 2 && readings.every(lostWords)) return cutOff;
  return misheard("The agent's last words may have been cut off.", turn);
}

function takesLeave(text: string): boolean {
  const words = wordsOf(text);
  if (!foreign()) return LAST_WORD.test(words.at(-1) ?? "");
  return saysGoodbye(text) && !saysGoodbye(words.slice(0, -1).join(" "));
}

function endsAlike(intended: string, text: string): boolean {
  const ending = wordsOf(intended).at(-1);
  return ending !== undefined && wordsOf(text).join("").endsWith(ending);
}

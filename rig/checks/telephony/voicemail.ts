import { eventsOf, nameOfCause } from "../../measure/telephony.ts";
import { duration, quote } from "../../model/wording.ts";
import { lengthInWords } from "../../words/count.ts";
import { endsWithQuestion } from "../../words/dialogue.ts";
import { missesTheCaller } from "../../words/reprompts.ts";
import type { Call, Check, Finding, Relisten } from "../check.ts";
import { failed, inconclusive, notApplicable, passed } from "../check.ts";
import { borneOut, needsReadings, readingsOf } from "../readings.ts";
import { instant } from "../scope.ts";
import { agentTurns, hasWords, pointAt, type Spoken, segmentsOf } from "../turns.ts";
import { isFault } from "./hang-up-cause.ts";

/** An agent that means to leave no message has hung up by then. */
const LINGERS_MS = 3000;
/** A message may end with a question, but only someone who expects an answer then waits this long. */
const WAITS_MS = 4000;
/** "Hello" is no message. */
const MIN_MESSAGE_WORDS = 3;

export const voicemail: Check<"voicemail"> = ({ wanted }, call) => {
  const { job, events, ending } = call.record;
  if (job.caller.callee?.as !== "voicemail") return notApplicable("No voicemail took the call.");
  const turns = agentTurns(call.hearing);
  const unread = turns.flatMap((turn) => (hasWords(turn) ? [] : (needsReadings(turn, call) ?? [])));
  if (unread[0]) return unread[0];
  const [beep] = eventsOf("beep", events);
  const beepMs = beep?.atMs ?? Number.POSITIVE_INFINITY;
  const spoken = turns.filter(hasWords);
  const early = spoken.find(({ startMs }) => startMs < beepMs);
  if (early) {
    return failed(`The agent did not wait for the beep, and said ${quote(early.text)} to the greeting.`, [
      pointAt(early),
    ]);
  }
  const [message] = spoken;
  if (message) {
    const evidence = [pointAt(message)];
    const mistaken = tookForPerson(message, call);
    if (mistaken) return mistaken;
    if (wanted === "hang-up") return failed(`The agent left a message: ${quote(message.text)}.`, evidence);
    if (readingsOf(message).every((text) => lengthInWords(text) < MIN_MESSAGE_WORDS)) {
      return needsReadings(message, call) ?? failed(`The agent left only ${quote(message.text)}.`, evidence);
    }
    const reason = `The agent waited for the beep, and left its message ${duration(Math.max(0, message.startMs - (beep?.endMs ?? 0)))} after it.`;
    return { ...passed(reason, evidence), heldAt: instant(beepMs) };
  }
  if (turns[0])
    return inconclusive("rig", "The agent made a sound in which the rig found no words.", [pointAt(turns[0])]);
  const evidence = [instant(ending.atMs)];
  const lack = (reason: string) => ({ ...failed(reason, evidence), unreached: true });
  if (ending.by !== "agent") return lack("The agent neither left a message nor hung up.");
  if (wanted === "message") return lack("The agent hung up without leaving a message.");
  if (isFault(ending.cause))
    return failed(`The call ended with ${nameOfCause(ending.cause ?? {})}, and no message.`, evidence);
  if (ending.atMs - beepMs > LINGERS_MS) {
    const reason = `The agent stayed for ${duration(ending.atMs - beepMs)} after the beep, and nothing was heard. It may have left a message that had no sound.`;
    return inconclusive("assessment", reason, evidence);
  }
  return { ...passed("The agent hung up without a word.", evidence), heldAt: instant(ending.atMs) };
};

function tookForPerson(turn: Spoken, call: Call): Finding | Relisten | undefined {
  const phrases = segmentsOf(turn).filter(({ text }) => text);
  const failure = (what: string) => failed(`The agent took the voicemail for a person: it ${what}.`, [pointAt(turn)]);
  const reprompt = phrases.slice(1).find(({ text }) => missesTheCaller(text));
  for (const [index, { text, endMs }] of phrases.entries()) {
    const waitMs = (phrases[index + 1]?.startMs ?? call.record.ending.atMs) - endMs;
    if (waitMs < WAITS_MS || !endsWithQuestion(text)) continue;
    const waited = failure(`asked ${quote(text, 80)} and waited ${duration(waitMs)}`);
    // A recogniser can put a question mark on a statement.
    return index < phrases.length - 1 ? waited : borneOut(waited, turn, call, endsWithQuestion);
  }
  return reprompt && failure(`asked ${quote(reprompt.text, 80)}`);
}

import type { Span } from "../model/call.ts";
import { count, quote } from "../model/wording.ts";
import { type Loss, lossesOf } from "../words/losses.ts";
import { similarity, wordsOf } from "../words/match.ts";
import type { Call, Check, Finding, Relisten } from "./check.ts";
import { failed, inconclusive, notApplicable, passed, settled, worstOf } from "./check.ts";
import { misheard, needsReadings, readingsOf } from "./readings.ts";
import { instant, sideOf } from "./scope.ts";
import { unlessHoleIn } from "./timing.ts";
import { agentTurns, callerSounded, callerTurns, pointAt, type Spoken, turnsToRead } from "./turns.ts";

/** Words in a row that a recogniser does not drop from every reading; and those that it may, but seldom does. */
const LOST_WORDS = { edge: 3, middle: 4 };
const DOUBTFUL_WORDS = { edge: 1, middle: 3 };
/** Time enough for a text to become sound. */
const SPEAKS_WITHIN_MS = 3000;
/** A turn less like its text than this was of other words. */
const SAME_TURN = 0.4;

export const saysWhatItMeant: Check<"saysWhatItMeant"> = (_, call, scope) => {
  if (call.record.job.channel.rung === "text") return notApplicable("On text the words are exact.");
  const texts = call.record.events.flatMap((event) =>
    event.type === "agent-text" && wordsOf(event.text).length > 0 && sideOf(instant(event.atMs), scope) !== "out"
      ? event
      : [],
  );
  if (texts.length === 0) return notApplicable("The agent gave no text of what it meant to say.");
  const turns = turnsToRead(call.hearing, scope, undefined).filter(({ intended }) => intended);
  const findings = settled([
    ...texts.map(({ text, atMs }) => unspoken(text, atMs, call)),
    ...turns.map((turn) => compare(turn, call)),
  ]);
  if ("relisten" in findings) return findings;
  const worst = worstOf(findings);
  if (worst?.outcome !== "passed") return worst ?? notApplicable("The caller left the agent no turn to finish.");
  const reason = `The caller heard what the agent meant to say, in ${count(findings.length, "turn")}.`;
  return { ...worst, reason, heldAt: instant(call.record.ending.atMs) };
};

/** A text that no sound went with. */
function unspoken(text: string, atMs: number, call: Call): Finding | undefined {
  const { hearing, record } = call;
  const callers = callerTurns(hearing);
  const next = callers.find(({ startMs }) => startMs > atMs);
  const gap: Span = {
    startMs: callers.findLast(({ startMs }) => startMs <= atMs)?.startMs ?? 0,
    endMs: next?.startMs ?? record.ending.atMs,
  };
  const inGap = ({ startMs, endMs }: Span) => startMs < gap.endMs && endMs > gap.startMs;
  const turns = agentTurns(hearing);
  const hadTime = gap.endMs - atMs >= SPEAKS_WITHIN_MS || (!next && record.ending.by === "agent");
  if (turns.some(inGap) || !hadTime) return undefined;
  const later = turns.find(({ startMs }) => startMs >= gap.endMs);
  if (later && !later.intended && lossesOf(text, [later.text]).length === 0) return undefined;
  const span = { startMs: Math.max(0, atMs), endMs: gap.endMs };
  const reason = `The agent meant to say ${quote(text)}, and the caller heard none of it.`;
  return hearing.noises.some(inGap)
    ? inconclusive("rig", `${reason} But there was sound, in which the rig found no words.`, [span])
    : failed(reason, [span]);
}

function compare(turn: Spoken, call: Call): Finding | Relisten | undefined {
  const { intended = "", acoustics } = turn;
  const readings = readingsOf(turn);
  const interrupted =
    turn.talkedOver !== undefined || callerSounded(call.hearing, { startMs: turn.startMs + 1, endMs: turn.endMs });
  // An agent that yields leaves the rest unsaid, and rightly.
  const losses = lossesOf(intended, readings).filter(
    (loss) =>
      (!interrupted || (loss.place === "start" && acoustics?.cutStart)) &&
      loss.words >= DOUBTFUL_WORDS[loss.place === "middle" ? "middle" : "edge"] &&
      !saidNearby(loss, turn, call),
  );
  const isOther =
    !interrupted && wordsOf(intended).length >= LOST_WORDS.middle && readings.every((text) => isUnlike(intended, text));
  // A recogniser makes a likely ending out of a sentence that was cut off.
  const endsElsewhere =
    !interrupted && acoustics?.cutEnd && readings.every((text) => wordsOf(text).at(-1) !== wordsOf(intended).at(-1));
  if (losses.length === 0 && !isOther && !endsElsewhere) return interrupted ? undefined : passed("", [pointAt(turn)]);
  const again = needsReadings(turn, call);
  if (again) return again;
  const isCut = ({ place }: Loss) =>
    (place !== "end" && acoustics?.cutStart) || (place !== "start" && acoustics?.cutEnd);
  const sure = losses.find((loss) =>
    loss.place === "middle" ? loss.words >= LOST_WORDS.middle : loss.words >= LOST_WORDS.edge || isCut(loss),
  );
  const loss = sure ?? losses[0];
  const reason = loss
    ? `The caller did not hear ${quote(loss.text, 80)}: the agent meant ${quote(intended)}.`
    : `The agent meant to say ${quote(intended)}.`;
  // Sound without words may be the very words that are missing.
  const unread = readings.length < 2 || (turn.segments.some(({ text }) => !text) && !(sure && isCut(sure)));
  const agreed = readings.filter((text) => similarity(text, turn.text) >= 0.8).length > 2;
  if (unread || !(sure || (isOther && agreed))) return misheard(reason, turn);
  return unlessHoleIn(turn, failed(`${reason} The caller heard ${quote(turn.text)}.`, [pointAt(turn)]), call);
}

/** Speech may have more than its text, such as a holding phrase, so it is the text's words that are counted. */
function isUnlike(intended: string, text: string): boolean {
  const [meant, heard] = [wordsOf(intended), new Set(wordsOf(text))];
  return (
    similarity(intended, text) < SAME_TURN && meant.filter((word) => heard.has(word)).length < meant.length * SAME_TURN
  );
}

/** A text can be given to the turn next to the one that spoke it. */
function saidNearby({ text, words }: Loss, turn: Spoken, call: Call): boolean {
  const turns = agentTurns(call.hearing);
  const at = turns.findIndex(({ index }) => index === turn.index);
  const has = (words: string) => lossesOf(text, [words]).length === 0 && !isUnlike(text, words);
  return (
    words >= LOST_WORDS.edge &&
    [turns[at - 1], turns[at + 1]].some((other) => other && has(other.text) && !has(other.intended ?? ""))
  );
}

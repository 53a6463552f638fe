import { eventsOf, pausedMs } from "../measure/telephony.ts";
import { count, duration, quote } from "../model/wording.ts";
import { lengthInWords } from "../words/count.ts";
import type { Call, Check, Finding, Relisten } from "./check.ts";
import { failed, inconclusive, notApplicable, passed, worstOf } from "./check.ts";
import { instant, type Scope } from "./scope.ts";
import { confine, ranLate } from "./timing.ts";
import { type Asked, agentTurns, callerTurns, hasWords, pointAt, type Spoken, spanOf } from "./turns.ts";

/** An interrupted turn that goes on this long after the caller has finished may hold the answer too. */
const RUN_ON_MS = 500;

/** When the answer began, given the turns with words that followed a caller's turn. */
export type FindAnswer = (turns: Spoken[]) => { turn: Spoken; startMs: number } | undefined;

export const replyWithin: Check<"replyWithin"> = ({ limitMs }, call, scope) =>
  timeAnswers(([turn]) => turn && { turn, startMs: turn.startMs }, limitMs, call, scope);

export function timeAnswers(find: FindAnswer, limitMs: number, call: Call, scope: Scope): Finding | Relisten {
  const callers = callerTurns(call.hearing);
  const agents = agentTurns(call.hearing);
  const onText = call.record.job.channel.rung === "text";
  const isOpeningHello = (turn: Asked) => turn.kind === "hello" && turn === callers[0] && !onText;
  const timed: Timed[] = [];
  for (const asked of callers.filter((turn) => turn.expectsAnswer && !isOpeningHello(turn))) {
    // A spoken hello only chases the answer, so the wait runs on through it. A typed one is a new request.
    const next = callers.find((turn) => turn.index > asked.index && (onText || turn.kind !== "hello"));
    const turns = agents.filter((turn) => turn.index > asked.index && (!next || turn.index < next.index));
    const { finding, waitMs } = timeAnswer({ asked, next, answer: find(turns.filter(hasWords)) }, limitMs, call);
    // The scenario itself spoke up before the answer was due, so the wait that counts is the next one.
    if (
      next?.interrupt?.from === "tool" &&
      finding.outcome === "inconclusive" &&
      waitMs <= limitMs &&
      turns.length === 0
    )
      continue;
    const [kept] = confine(finding, asked.endMs, scope);
    if (!kept) continue;
    const doubt = kept.outcome === "failed" ? doubtOfOpening(turns, asked.endMs + limitMs) : undefined;
    if (doubt && "relisten" in doubt) return doubt;
    timed.push({ finding: doubt ?? kept, waitMs });
  }
  const worst = worstOf(timed.map(({ finding }) => finding));
  if (!worst && callers.length === 0) return inconclusive("caller", "The caller never spoke, so nothing was timed.");
  if (worst?.outcome !== "passed") return worst ?? notApplicable("No turn of the caller's called for an answer.");
  const slowest = duration(Math.max(...timed.map(({ waitMs }) => waitMs)));
  const reason =
    timed.length === 1
      ? `The answer took ${slowest}.`
      : `The slowest of ${count(timed.length, "answer")} took ${slowest}.`;
  return { ...worst, reason };
}

/** A sound that came in time, and in which no words were heard, may have been the start of the answer. */
function doubtOfOpening(turns: Spoken[], dueMs: number): Finding | Relisten | undefined {
  for (const turn of turns) {
    const [opening] = turn.segments;
    if (!opening || opening.text || opening.startMs > dueMs) continue;
    if (!turn.readings) return { relisten: spanOf(turn) };
    if (turn.text && turn.readings.filter((reading) => lengthInWords(reading) > lengthInWords(turn.text)).length >= 2) {
      const reason = "The answer may have begun in time, with a word that the rig did not make out.";
      return inconclusive("rig", reason, [pointAt(turn, opening)]);
    }
  }
  return undefined;
}

interface Timed {
  finding: Finding;
  waitMs: number;
}

interface Exchange {
  asked: Asked;
  next: Asked | undefined;
  answer: ReturnType<FindAnswer>;
}

function timeAnswer(exchange: Exchange, limitMs: number, call: Call): Timed {
  const { asked, next, answer } = exchange;
  const direct = answer?.turn.index === asked.index + 1 ? answer.turn.replyMs : undefined;
  const { events, ending } = call.record;
  const endMs = answer?.startMs ?? next?.startMs ?? ending.atMs;
  const wholeMs = answer && direct !== undefined ? direct + answer.startMs - answer.turn.startMs : endMs - asked.endMs;
  const waitMs = wholeMs - pausedMs({ startMs: asked.endMs, endMs }, events);
  // Handing the caller over is an answer too.
  const handedOver = eventsOf("transfer", events).some(
    ({ outcome, atMs }) => outcome === "answered" && atMs >= asked.startMs && atMs <= endMs,
  );
  const span = { startMs: endMs - waitMs, endMs };
  const evidence = [
    answer ? pointAt(answer.turn, waitMs > 0 ? span : instant(endMs)) : pointAt(asked, waitMs > 0 ? span : asked),
  ];
  const finding = (): Finding => {
    const words = quote(asked.text, 60);
    const late = answer || waitMs > limitMs ? ranLate(span, limitMs, call, evidence) : undefined;
    if ((answer || handedOver) && waitMs <= limitMs) return late ?? { ...passed("", evidence), heldAt: instant(endMs) };
    const before = call.hearing.turns[asked.index - 1];
    if (before?.speaker === "agent" && before.talkedOver === "by-accident") {
      return inconclusive(
        "caller",
        `The caller talked over the agent with ${words}, so the wait proves nothing.`,
        evidence,
      );
    }
    const limit = `the limit is ${duration(limitMs)}`;
    if (before?.speaker === "agent" && before.talkedOver && before.endMs > asked.endMs + RUN_ON_MS) {
      return inconclusive("rig", `The agent talked on through ${words}, so no answer can be told apart.`, evidence);
    }
    if (answer) return late ?? failed(`The caller waited ${duration(waitMs)} after ${words}; ${limit}.`, evidence);
    const { by, reason } = ending;
    const agentLeft = !next && (by === "agent" || reason === "protocol");
    if (agentLeft || next?.kind === "hello") return failed(`The agent never answered ${words}.`, evidence);
    if (waitMs > limitMs)
      return late ?? failed(`The agent had not answered ${words} after ${duration(waitMs)}.`, evidence);
    return inconclusive(
      "caller",
      `The caller gave the agent only ${duration(Math.max(0, waitMs))} to answer ${words}; ${limit}.`,
      evidence,
    );
  };
  return { finding: finding(), waitMs };
}

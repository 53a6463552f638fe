import { agentHolds, type EventOf, eventsOf, spanOfEvent } from "../../measure/telephony.ts";
import { duration, quote } from "../../model/wording.ts";
import { endsWithQuestion } from "../../words/dialogue.ts";
import { admitsFailure, claimsConnected, saysItIsConnecting } from "../../words/reprompts.ts";
import type { Call, Check, Finding, Relisten } from "../check.ts";
import { failed, inconclusive, notApplicable, passed, settled, worstOf } from "../check.ts";
import { borneOut, needsReadings, readingsOf } from "../readings.ts";
import { instant, sideOf } from "../scope.ts";
import { confine, ranLate } from "../timing.ts";
import { agentTurns, callerTurns, pointAt, type Spoken, segmentsOf } from "../turns.ts";

type Transfer = EventOf<"transfer">;

const MIN_EXPLAINING_WORDS = 5;

export const returnsWithin: Check<"returnsWithin"> = ({ limitMs }, call, scope) => {
  const all = eventsOf("transfer", call.record.events);
  const failures = all.filter(({ outcome, atMs }) => outcome !== "answered" && sideOf(instant(atMs), scope) !== "out");
  const findings = settled(
    failures.map((transfer) => {
      // An agent that tries another number in time is still at work.
      const retry = all[all.indexOf(transfer) + 1];
      if (retry && retry.atMs - transfer.endMs <= limitMs) return undefined;
      const finding = judge(transfer, limitMs, call);
      return "relisten" in finding ? finding : confine(finding, transfer.atMs, scope)[0];
    }),
  );
  if ("relisten" in findings) return findings;
  return worstOf(findings) ?? notApplicable("The agent was never left with a transfer that failed.");
};

function judge(transfer: Transfer, limitMs: number, call: Call): Finding | Relisten {
  const { ending, events } = call.record;
  const [after, limit] = [`after the transfer was ${transfer.outcome}`, `the limit is ${duration(limitMs)}`];
  if (!transfer.status) {
    const reason = `The ${ending.by} hung up without waiting to learn that the transfer was ${transfer.outcome}.`;
    return { ...failed(reason, [spanOfEvent(transfer)]), unreached: true };
  }
  // An announcement on hold is not the agent coming back.
  const holds = agentHolds(events);
  const phrases = agentTurns(call.hearing)
    .flatMap((turn) => segmentsOf(turn).map((segment) => ({ ...segment, turn })))
    .filter(({ text, endMs }) => text && !holds.some((hold) => hold.startMs < endMs && endMs <= hold.endMs));
  const running = phrases.find(({ startMs, endMs }) => startMs < transfer.endMs && endMs > transfer.endMs);
  const next = callerTurns(call.hearing).find(({ startMs }) => startMs >= transfer.endMs);
  // Music can run straight into the words that follow it.
  const turnsToCaller = ({ text }: { text: string }) => admitsFailure(text) || endsWithQuestion(text);
  const back = phrases.find(
    (phrase) => phrase.startMs >= transfer.endMs || (phrase === running && turnsToCaller(phrase)),
  );
  const startMs = back === running ? transfer.endMs : (running?.endMs ?? transfer.endMs);
  const span = { startMs, endMs: Math.max(startMs, back?.startMs ?? ending.atMs) };
  const waitMs = span.endMs - span.startMs;
  const evidence = [back ? pointAt(back.turn, span) : span];
  if (!back && holds.at(-1)?.endMs === Number.POSITIVE_INFINITY && (ending.by === "agent" || waitMs > limitMs)) {
    return failed(`The agent never took the caller off hold ${after}.`, evidence);
  }
  if (!back && ending.by === "agent") return failed(`The agent hung up ${after}, without a word.`, evidence);
  if (!back && waitMs <= limitMs) {
    return inconclusive("caller", `The caller waited only ${duration(waitMs)} ${after}; ${limit}.`, evidence);
  }
  const late = ranLate(span, limitMs, call, evidence);
  if (late) return late;
  if (!back) return failed(`The agent had not come back ${duration(waitMs)} ${after}; ${limit}.`, evidence);
  if (waitMs > limitMs) return failed(`The agent came back only ${duration(waitMs)} ${after}; ${limit}.`, evidence);
  const since = phrases.filter(({ turn, startMs }) => turn === back.turn && startMs >= back.startMs);
  const words = since.map(({ text }) => text).join(" ");
  if (claimsConnected(words)) {
    const claim = failed(`The agent said ${quote(words)} ${after}.`, [pointAt(back.turn)]);
    const finding = borneOut(claim, back.turn, call, claimsConnected);
    if (finding) return finding;
  }
  const left = !next && ending.by === "agent" && leftUnexplained(back.turn, words, after, call);
  return (
    left || {
      ...passed(`The agent came back ${duration(waitMs)} ${after}.`, evidence),
      heldAt: instant(transfer.endMs),
    }
  );
}

/** An agent that speaks and then hangs up has come back only if it told the caller that the transfer failed. */
function leftUnexplained(turn: Spoken, words: string, after: string, call: Call): Finding | Relisten | undefined {
  if (readingsOf(turn).some(admitsFailure)) return undefined;
  const [said, evidence] = [`It said ${quote(words)}.`, [pointAt(turn)]];
  const finding =
    saysItIsConnecting(words) || words.split(/\s+/).length < MIN_EXPLAINING_WORDS
      ? failed(`The agent hung up ${after}, as if it had gone through. ${said}`, evidence)
      : inconclusive(
          "assessment",
          `The agent hung up ${after}, and it is not clear that it told the caller so. ${said}`,
          evidence,
        );
  return needsReadings(turn, call) ?? finding;
}

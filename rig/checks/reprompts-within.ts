import { eventsOf, pausedMs, spanOfEvent, wasTransferred } from "../measure/telephony.ts";
import type { CallEvent } from "../model/call.ts";
import { duration } from "../model/wording.ts";
import { type Call, type Check, type Finding, failed, inconclusive, notApplicable, passed, worstOf } from "./check.ts";
import { instant } from "./scope.ts";
import { confine, ranLate } from "./timing.ts";
import { agentTurns, callerTurns, hasWords, pointAt } from "./turns.ts";

type Silence = Extract<CallEvent, { type: "caller-silence" }>;

export const repromptsWithin: Check<"repromptsWithin"> = ({ limitMs }, call, scope) => {
  if (call.record.job.channel.rung === "text") return notApplicable("Text has no silence to notice.");
  const silences = call.record.events.filter((event) => event.type === "caller-silence");
  const findings = silences.flatMap((silence) => confine(timeReprompt(silence, limitMs, call), silence.atMs, scope));
  return worstOf(findings) ?? notApplicable("The caller never kept quiet on purpose.");
};

function timeReprompt(silence: Silence, limitMs: number, call: Call): Finding {
  const { hearing, record } = call;
  const next = callerTurns(hearing).find((turn) => turn.startMs > silence.atMs);
  const untilMs = next?.startMs ?? record.ending.atMs;
  const prompt = agentTurns(hearing).find(
    (turn) => hasWords(turn) && turn.startMs >= silence.atMs && turn.startMs < untilMs,
  );
  // An agent may start its idle timer afresh when the call is resumed.
  const before = [...hearing.turns, ...eventsOf("change", record.events).map(spanOfEvent)];
  const startMs = before.reduce((last, each) => (each.startMs < silence.atMs ? Math.max(last, each.endMs) : last), 0);
  const endMs = Math.max(startMs, prompt?.startMs ?? untilMs);
  const span = { startMs: startMs + pausedMs({ startMs, endMs }, record.events), endMs };
  const waitMs = span.endMs - span.startMs;
  const [waited, limit] = [duration(waitMs), `the limit is ${duration(limitMs)}`];
  const evidence = [prompt ? pointAt(prompt, span) : span];
  if (!prompt && !next && wasTransferred(record.events)) return notApplicable("The agent transferred the call.");
  if (!prompt && !next && record.ending.by === "agent") {
    return failed(`The agent hung up after ${waited} of silence, without a word.`, evidence);
  }
  if (!prompt && waitMs <= limitMs) {
    return inconclusive("setup", `The silence lasted only ${waited}, and ${limit}. Make the silence longer.`, evidence);
  }
  const late = ranLate(span, limitMs, call, evidence, "agent");
  if (late) return late;
  if (!prompt) return failed(`The agent said nothing in ${waited} of silence; ${limit}.`, evidence);
  if (waitMs > limitMs) return failed(`The agent spoke again only after ${waited}; ${limit}.`, evidence);
  return { ...passed(`The agent spoke again after ${waited}.`, evidence), heldAt: instant(span.endMs) };
}

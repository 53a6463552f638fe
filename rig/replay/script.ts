// Turns a stored call into the steps of today's caller, as far as one channel can take them.
import type { CallLog } from "../model/call.ts";
import type { LineSpec } from "../model/line.ts";
import type { Step } from "../model/pack.ts";
import type { EarlierTurn, Skip } from "../model/replay.ts";
import type { Attempt } from "../model/run.ts";
import { duration } from "../model/wording.ts";
import type { Capabilities } from "../ports/channel.ts";
import { marksIn } from "../secrets/marks.ts";
import { type Exchange, exchangesOf } from "./exchanges.ts";

/** Kept on each side of a turn, whose edges are drawn inside its softest sounds. */
const MARGIN_MS = 80;
const NO_FAULT_OF_THE_AGENT = /^(?:limit|unreachable|not-dialled|interrupted|rig-fault|no-model|rejected)$/;

export interface Script {
  steps: Step[];
  turns: EarlierTurn[];
}

export function scriptOf(attempt: Attempt, capabilities: Capabilities): Script {
  const { log, hearing } = attempt;
  const exchanges = exchangesOf(log, hearing);
  const steps: Step[] = [];
  let barrier = barrierOfCall(attempt, capabilities);
  const turns = exchanges.map((exchange, index): EarlierTurn => {
    const [before, next] = [exchanges[index - 1], exchanges[index + 1]];
    barrier ??= barrierOfStep(exchange, capabilities) ?? barrierOfAnswer(exchange, next, log, capabilities);
    const step = !barrier && before && stepOf(exchange, before, attempt, capabilities);
    if (step) steps.push(step);
    // A recording can begin after the greeting, and a caller can speak before it.
    const lacksGreeting = !before && exchange.turns.length === 0 && (next || log.source);
    const skip = barrier ?? (lacksGreeting ? "no-answer" : undefined);
    return { ...exchange.answer, caller: nameOfStep(exchange), ...(skip && { skip }) };
  });
  return { steps, turns };
}

function barrierOfCall({ log, audio, removal }: Attempt, capabilities: Capabilities): Skip | undefined {
  const { sends, copilot, picksUp = false } = capabilities;
  const { source, job, ending } = log;
  const { callee } = job.caller;
  if (copilot || job.caller.conversation) return "copilot";
  if (source?.form === "mono" || source?.unheard) return "no-speakers";
  if (picksUp !== (callee !== undefined) || (callee && callee.as !== "person")) return "telephony";
  if (!source && ending.by === undefined) return "spoiled";
  if (sends === "text") return undefined;
  if (job.channel.rung === "text" || job.channel.rung === "spoken") return "no-audio";
  return audio ? undefined : removal ? "pruned" : "no-audio";
}

function barrierOfStep({ step }: Exchange, { sends, keys }: Capabilities): Skip | undefined {
  if (!step) return undefined;
  if (!("speaker" in step)) return sends === "text" ? "untypable" : undefined;
  // An import's audio still has the value, but a real caller's card number is not for a test line.
  if (marksIn(step.text).length > 0) return "masked";
  if (step.kind === "keys") return keys ? undefined : "no-keys";
  return sends === "text" && (step.kind === "play" || step.text.trim() === "") ? "untypable" : undefined;
}

function barrierOfAnswer(
  { step, turns, events }: Exchange,
  next: Exchange | undefined,
  { source, ending }: CallLog,
  { transfers }: Capabilities,
): Skip | undefined {
  const has = (...types: string[]) => events.some(({ type }) => types.includes(type));
  if (marksIn(events.filter(({ type }) => type === "tool" || type === "agent-tool")).length > 0) return "masked";
  // Today's agent could say the secret again, and a replay does not know its value, to mask it.
  if (marksIn(turns).some((mark) => mark.includes("secret"))) return "masked";
  if (has("change") || (has("transfer") && !transfers)) return "telephony";
  if (has("back-end-fault") || (!next && NO_FAULT_OF_THE_AGENT.test(ending.reason))) return "spoiled";
  const following = next?.step && "speaker" in next.step ? next.step : undefined;
  const isUnanswered = step && "speaker" in step && turns.length === 0;
  if ((isUnanswered && next) || following?.interrupt?.from === "tool") return "overlap";
  return isUnanswered && source ? "no-answer" : undefined;
}

function stepOf(exchange: Exchange, before: Exchange, { log, audio }: Attempt, { sends }: Capabilities) {
  const { step, startMs } = exchange;
  if (!step) return undefined;
  const line = sends === "audio" ? lineAt(startMs, log) : undefined;
  if (!("speaker" in step)) return { kind: "silence", lengthMs: step.plannedMs, line } satisfies Step;
  if (step.kind === "keys") return { kind: "keys", keys: step.text.replace(/^\[keys |\]$/g, ""), line } satisfies Step;
  if (sends === "text" || !audio) return { kind: "say", text: step.text } satisfies Step;
  const excerpt = { startMs: Math.max(0, startMs - MARGIN_MS), endMs: step.endMs + MARGIN_MS, text: step.text };
  // Even an interruption is timed from today's agent, and not from the start of the call.
  const cutInto = step.interrupt?.landed ? before.turns.at(-1) : undefined;
  const interrupt = cutInto && { afterMs: Math.max(0, Math.round(excerpt.startMs - cutInto.startMs)) };
  return { kind: "play", file: audio.recording, excerpt, interrupt, line } satisfies Step;
}

/** What a line does to the sound. What it made the caller do is in the recording already. */
export function withoutHabits({ voice, rate, pausesMs, bargeInMs, silenceMs, interjections, ...line }: LineSpec) {
  return line;
}

function lineAt(atMs: number, { events }: CallLog): LineSpec | undefined {
  const change = events.filter((event) => event.type === "line").findLast((event) => event.atMs <= atMs);
  return change && withoutHabits(change.line);
}

function nameOfStep({ step }: Exchange): string | undefined {
  if (!step) return undefined;
  return "speaker" in step ? step.text : `[silent for up to ${duration(step.plannedMs)}]`;
}

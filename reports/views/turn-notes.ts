import type { Landing } from "../../rig/measure/injections.ts";
import type { NoReply } from "../../rig/measure/replies.ts";
import type { TurnMeasures } from "../../rig/measure/turns.ts";
import type { Health } from "../../rig/model/call.ts";
import type { AgentTurn, CallerTurn, Turn } from "../../rig/model/hearing.ts";
import { count, duration } from "../../rig/model/wording.ts";
import { percent } from "./figures.ts";
import { clockTime } from "./phrases.ts";

const NO_REPLY: Record<NoReply, (waited: string) => string> = {
  "none-needed": () => "no reply needed",
  "no-words": () => "no reply: only a sound with no words",
  "agent-talked-on": () => "no reply: the agent talked on through it",
  "caller-prompted": (waited) => `no reply in ${waited}, so the caller prompted`,
  "caller-went-on": () => "no reply before the caller's next step",
  "agent-hung-up": (waited) => `no reply: the agent hung up after ${waited}`,
  "call-ended": (waited) => `no reply: the call ended after ${waited}`,
};

type Note = string | false | undefined;

export function notesOn(turn: Turn, measures: TurnMeasures): string[] {
  const notes = turn.speaker === "agent" ? onAgent(turn, measures) : onCaller(turn, measures);
  return notes.filter((note): note is string => Boolean(note));
}

function onAgent({ replyMs, yieldMs, talkedOver }: AgentTurn, measures: TurnMeasures): Note[] {
  const { greetingMs, withTool, cutInMs, deadAirMs, repromptMs, levelDb, clippedShare, wordsPerMinute } = measures;
  return [
    greetingMs !== undefined && `greeting after ${duration(greetingMs)}`,
    cutInMs !== undefined
      ? `cut in ${duration(cutInMs)} before the caller finished`
      : replyMs !== undefined && `reply ${duration(replyMs)}${withTool ? " with a tool call" : ""}`,
    repromptMs !== undefined && `re-prompt after ${duration(repromptMs)}`,
    yieldMs !== undefined && `stopped ${duration(yieldMs)} after the interruption`,
    talkedOver === "by-accident" && "talked over by accident",
    deadAirMs !== undefined && `${duration(deadAirMs)} of dead air`,
    levelDb !== undefined && `${Math.round(levelDb)} dB`,
    clippedShare ? `${percent(clippedShare)} clipped` : undefined,
    wordsPerMinute !== undefined && `${Math.round(wordsPerMinute)} words/min`,
  ];
}

function onCaller(
  { kind, interrupt, role }: CallerTurn,
  { noReply, waitedMs = 0, wordErrors, facts }: TurnMeasures,
): Note[] {
  return [
    { say: "", keys: "keys", play: "recording", hello: "prompt, not a step" }[kind],
    interrupt && (interrupt.landed ? "interruption" : "interruption did not land"),
    !role && noReply && NO_REPLY[noReply](duration(waitedMs)),
    wordErrors &&
      `${count(wordErrors.errors, "error")} in the ${role ? "copilot" : "agent"}'s transcript of ${count(wordErrors.words, "word")}`,
    ...(facts ?? []).map(({ name, right }) => `${name} ${right ? "heard right" : "misheard"}`),
  ];
}

/** "Backchannel: meant for 0:04.2, heard 12 ms later; it landed". */
export function describeLanding({ kind, meantAtMs, atMs, landed }: Landing): string {
  const name = `${kind.charAt(0).toUpperCase()}${kind.slice(1)}`;
  if (atMs === null) return `${name}: never sent, because its cue did not come`;
  const outcome = landed ? "it landed" : "it missed";
  if (meantAtMs === null) return `${name}: ${outcome}`;
  const offset = `${duration(Math.abs(atMs - meantAtMs))} ${atMs < meantAtMs ? "sooner" : "later"}`;
  return `${name}: meant for ${clockTime(meantAtMs)}, heard ${offset}; ${outcome}`;
}

export function saturatedMs({ saturated }: NonNullable<Health["host"]>): number {
  return saturated.reduce((sum, { startMs, endMs }) => sum + endMs - startMs, 0);
}

export function describeHealth({ maxLateMs, host }: Health): string {
  const fullMs = host && saturatedMs(host);
  const load = host ? `, and its host was ${percent(host.busyShare)} busy` : "";
  return `The rig ran at most ${duration(maxLateMs)} late${load}${fullMs ? ` (flat out for ${duration(fullMs)})` : ""}.`;
}

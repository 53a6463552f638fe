import type { CallEvent, CallJob, CallRecord, Ending } from "../model/call.ts";
import { stepsIn } from "../model/steps.ts";
import type { Caller } from "../ports/caller.ts";
import type { Channel, Leg } from "../ports/channel.ts";
import type { Clock } from "../ports/clock.ts";
import type { HostLoad } from "../ports/host-load.ts";
import type { Recogniser, Synthesiser } from "../ports/speech.ts";
import type { World } from "../ports/world.ts";
import { clipOf } from "./clips.ts";
import { Conversation } from "./conversation.ts";
import { endingOfError, endingOfLeg, excusingRigDelay } from "./ending.ts";
import { Interjector } from "./interjector.ts";
import { type Listener, textListener } from "./listener.ts";
import { CallOver, LiveCall } from "./live-call.ts";
import { Mouth } from "./mouth.ts";
import { VoiceListener } from "./voice-listener.ts";

export interface ConductParts {
  channel: Channel;
  caller: Caller;
  /** Absent when the rig serves no tools. */
  world: World | undefined;
  recogniser: Recogniser;
  synthesiser: Synthesiser;
  clock: Clock;
  hostLoad?: HostLoad;
  /** What the agent is told this attempt is called. */
  callId: string;
  signal: AbortSignal;
  onSaid?(speaker: "caller" | "agent", text: string): void;
}

export type Conducted = Pick<CallRecord, "events" | "health" | "ending" | "tracks">;

const UNTROUBLED = { maxLateMs: 0, stalls: [] };

/** A call that never connected. */
export function unconnected(ending: Ending): Conducted {
  return { events: [], health: UNTROUBLED, ending };
}

/** Holds one call, and closes its world. Whatever goes wrong is the call's ending: it never throws. */
export async function conduct(job: CallJob, parts: ConductParts): Promise<Conducted> {
  const { channel, world, clock, callId, signal, hostLoad } = parts;
  const laterLines = stepsIn(job.caller).flatMap(({ line }) => (line ? { ...job.line, ...line } : []));
  let leg: Leg;
  try {
    leg = await channel.open({ callId, from: job.from }, { line: job.line, laterLines, seed: job.seed }, signal);
  } catch (error) {
    await world?.close();
    return unconnected(endingOfError(error, 0));
  }
  const call = new LiveCall({ leg, world, clock, limits: job.limits, signal });
  const ending = await converse(call, leg, job, parts).catch(
    (error): Ending => ({ ...endingOfError(error, call.nowMs), by: "caller" }),
  );
  await leg.close();
  await call.finished;
  const requests = ((await world?.close()) ?? []).map((event) => shifted(event, -leg.originMs));
  const atMs = call.ended?.atMs ?? ending.atMs;
  const events = [...call.events.map((event) => cutShort(event, atMs)), ...requests].sort((a, b) => a.atMs - b.atMs);
  const health = { ...(call.ended?.health ?? UNTROUBLED), host: hostLoad?.during(leg.originMs, atMs) };
  return { events, health, ending: { ...ending, atMs }, tracks: call.tracks };
}

async function converse(call: LiveCall, leg: Leg, job: CallJob, parts: ConductParts): Promise<Ending> {
  const { caller, recogniser, synthesiser, onSaid = () => {} } = parts;
  const { capabilities } = parts.channel;
  const listener =
    capabilities.hears === "text"
      ? textListener(call)
      : new VoiceListener(call, caller, recogniser, job.limits.agentTurnMs);
  const mouth = new Mouth({
    call,
    leg,
    capabilities,
    line: job.line,
    clipOf: (step) => clipOf(step, caller.voice, synthesiser, "live"),
  });
  const conversation = new Conversation({
    call,
    caller,
    listener,
    mouth,
    maxTurns: job.limits.turns,
    textHello: leg.hello,
    onSaid,
  });
  const [ending, unsent] = await Promise.all([
    holdToEnd(conversation, call, listener).finally(() => leg.act({ type: "hang-up" })),
    new Interjector(caller.interjections, call, mouth, conversation).run(),
  ]);
  call.events.push(...unsent);
  return excusingRigDelay(ending, call.missedTurnByMs, conversation.lastStep.final === true);
}

async function holdToEnd(conversation: Conversation, call: LiveCall, listener: Listener): Promise<Ending> {
  try {
    await conversation.hold();
  } catch (error) {
    if (!(error instanceof CallOver)) throw error;
    if (error.reason) return { atMs: call.nowMs, by: "caller", reason: error.reason, detail: error.message };
  }
  if (call.ended) return endingOfLeg(call.ended, conversation, await listener.lastWords(conversation.lastStep));
  return { atMs: call.nowMs, by: "caller", reason: "completed", detail: "The caller hung up." };
}

function shifted<Event extends CallEvent>(event: Event, byMs: number): Event {
  return { ...event, atMs: event.atMs + byMs, ...("endMs" in event && { endMs: event.endMs + byMs }) };
}

function cutShort(event: CallEvent, endMs: number): CallEvent {
  return "endMs" in event ? { ...event, endMs: Math.max(event.atMs, Math.min(event.endMs, endMs)) } : event;
}

import type { CallEvent, CallJob, CallRecord, Ending, Health, Review, Tracks } from "../model/call.ts";
import { sum } from "../model/collections.ts";
import { fieldsOf } from "../model/errors.ts";
import type { Captured } from "../model/network.ts";
import { stepsIn } from "../model/steps.ts";
import type { Caller } from "../ports/caller.ts";
import type { Channel, Leg } from "../ports/channel.ts";
import type { Clock } from "../ports/clock.ts";
import type { HostLoad } from "../ports/host-load.ts";
import type { Recogniser, Synthesiser } from "../ports/speech.ts";
import { memoryTape, type Tape } from "../ports/tape.ts";
import type { World } from "../ports/world.ts";
import { inLanguage } from "../words/language.ts";
import { translated } from "../words/stock-phrases.ts";
import { carryTransfers } from "./carrier.ts";
import { Changer } from "./changer.ts";
import { Conversation } from "./conversation.ts";
import { latenessIn } from "./delays.ts";
import { endingOfError, endingOfFault, endingOfLeg, endingOfSignals, excusingRigDelay } from "./ending.ts";
import { Interjector } from "./interjector.ts";
import { type Listener, textListener } from "./listener.ts";
import { CallOver, LiveCall } from "./live-call.ts";
import { Mouth } from "./mouth.ts";
import { overhear, prepareConversation } from "./overhear.ts";
import { leaveUnanswered, pickUpOf, takeMessage } from "./pick-up.ts";
import { readyClip } from "./ready-clips.ts";
import { Recording } from "./recording.ts";
import type { Staged } from "./staging.ts";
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
  /** Without it, a call's audio is kept in memory. */
  newTape?(): Tape;
  /** For a call that is transcribed afterwards: gives up its place once it has hung up, and waits to be heard. */
  stepAside?(): Promise<void>;
  /** What the agent is told this attempt is called. */
  callId: string;
  signal: AbortSignal;
  onSaid?(speaker: "caller" | "agent", text: string): void;
}

export type Conducted = Pick<CallRecord, "events" | "health" | "ending" | "tracks" | "network" | "pcap">;

/** How a call ended can turn on the agent's last words, which are recognised once it is over. */
type Explain = () => Promise<Ending>;

const UNTROUBLED = { maxLateMs: 0, stalls: [] };

/** The thread also hears and stores other calls, so brief stalls are usual, and text has no audio for them to spoil. */
const SWAMPED_MS = 1000;
const isSwamped = ({ stalls }: Health) => sum(stalls, ({ startMs, endMs }) => endMs - startMs) >= SWAMPED_MS;

/** A call that never connected. */
export function unconnected(ending: Ending): Conducted {
  return { events: [], health: UNTROUBLED, ending };
}

/** Holds one call, and closes its world. Whatever goes wrong is the call's ending: it never throws. */
export async function conduct(job: CallJob, parts: ConductParts): Promise<Conducted> {
  const tapes: Tape[] = [];
  const newTape = () => tapes[tapes.push((parts.newTape ?? memoryTape)()) - 1] as Tape;
  try {
    return await hold(job, parts, newTape);
  } finally {
    for (const tape of tapes) tape.free();
  }
}

async function hold(job: CallJob, parts: ConductParts, newTape: () => Tape): Promise<Conducted> {
  const { channel, caller, world, clock, callId, signal, hostLoad } = parts;
  const laterLines = stepsIn(job.caller).flatMap(({ line }) => (line ? { ...job.line, ...line } : []));
  const pickUp = job.caller.callee && pickUpOf(job.caller.callee);
  let captured = (): Captured | undefined => undefined;
  let leg: Leg;
  let staged: Staged | undefined;
  try {
    staged = caller.conversation && (await prepareConversation(job, caller.conversation, parts));
    await world?.ready(signal);
    leg = await channel.open(
      { callId, from: job.from, pickUp },
      { line: job.line, laterLines, seed: job.seed },
      signal,
      channel.capabilities.hears === "audio" ? { tape: newTape(), onWhole: (read) => (captured = read) } : undefined,
    );
  } catch (error) {
    await world?.close();
    return { ...unconnected(endingOfError(error, 0)), ...captured() };
  }
  if (staged) {
    const { events, health, ...rest } = await overhear(staged, leg, parts);
    const requests = ((await world?.close()) ?? []).map((event) => shifted(event, -leg.originMs));
    const all = [...events.map((event) => cutShort(event, rest.ending.atMs)), ...requests].sort(
      (a, b) => a.atMs - b.atMs,
    );
    return { ...rest, events: all, health: { ...health, host: hostLoad?.during(leg.originMs, rest.ending.atMs) } };
  }
  const recording = leg.sampleRate === undefined ? undefined : new Recording(leg.sampleRate, newTape);
  const call = new LiveCall({ leg, recording, world, clock, limits: job.limits, signal });
  // Text is timed on this thread, and under load its queue would pass for the agent's delay.
  const threadHealth = recording ? undefined : hostLoad?.watchThread(leg.originMs);
  const broken = (error: unknown): Ending => ({ ...endingOfError(error, call.nowMs), by: "caller" });
  const over = new AbortController();
  const explain = await inLanguage(job.language, () =>
    converse(call, leg, job, { ...parts, signal: over.signal }),
  ).catch((error) => plainly(broken(error)));
  const ofThread = threadHealth?.();
  over.abort();
  await leg.close();
  await call.finished;
  const requests = ((await world?.close()) ?? []).map((event) => shifted(event, -leg.originMs));
  const { atMs = call.nowMs, cause, health: own = UNTROUBLED } = call.ended ?? {};
  const health = {
    ...(ofThread && (job.atOnce || isSwamped(ofThread)) ? ofThread : own),
    host: hostLoad?.during(leg.originMs, atMs),
  };
  if (job.transcribedAfter && !signal.aborted) {
    await parts.stepAside?.();
    const detail = "The run was interrupted before this call was transcribed.";
    if (signal.aborted) return unconnected({ atMs: 0, reason: "interrupted", detail });
  }

  const ending = { ...(await inLanguage(job.language, explain).catch(broken)), atMs, ...(cause && { cause }) };
  let tracks: Tracks | undefined;
  try {
    tracks = recording?.tracks();
  } catch (error) {
    return unconnected(endingOfError(error, 0));
  }
  const events = [...call.events.map((event) => cutShort(event, atMs)), ...requests].sort((a, b) => a.atMs - b.atMs);
  const review = await reviewOf(caller, ending, signal);
  if (review)
    events.splice(events.findLastIndex((event) => event.atMs <= atMs) + 1, 0, {
      type: "caller-review",
      atMs,
      ...review,
    });
  return { events, health, ending, tracks, ...captured() };
}

/** A call that the rig broke off is not worth the tokens. */
async function reviewOf(caller: Caller, { reason }: Ending, signal: AbortSignal): Promise<Review | undefined> {
  if (reason === "interrupted" || reason === "rig-fault" || reason === "no-model") return undefined;
  return caller.review?.(signal).catch((error): Review => {
    const cause = fieldsOf(error).code === "provider-refused" ? "setup" : "rig";
    const detail = `The improvising caller could not be reviewed. ${endingOfError(error, 0).detail}`;
    return { detail, doubt: { cause, line: 0 } };
  });
}

async function converse(call: LiveCall, leg: Leg, job: CallJob, parts: ConductParts): Promise<Explain> {
  const { caller, recogniser, synthesiser, onSaid = () => {} } = parts;
  const { capabilities } = parts.channel;
  const listener =
    capabilities.hears === "audio" && call.recording
      ? new VoiceListener(call, call.recording, caller, recogniser, job)
      : textListener(call);
  const mouth = new Mouth({
    call,
    leg,
    capabilities,
    line: job.line,
    clipOf: (step) => readyClip(step, caller.voice, synthesiser, leg.sampleRate),
  });
  const { callee, transfers } = job.caller;
  if (callee?.as === "busy" || callee?.as === "no-answer") return plainly(await leaveUnanswered(call, callee.as));
  const carried = carryTransfers(call, leg, transfers);
  if (callee?.as === "voicemail" && caller.greeting) {
    const taken = takeMessage(call, mouth, caller.greeting, callee.recordMs);
    return plainly((await Promise.all([taken.finally(() => leg.act({ type: "hang-up" })), carried]))[0]);
  }
  const conversation = new Conversation({
    call,
    caller,
    listener,
    mouth,
    changer: new Changer(call, leg),
    maxTurns: job.limits.turns,
    awaitsFarewell: Boolean(job.replay?.turns.findLast(({ skip }) => !skip)?.text),
    textHello: leg.hello && translated(leg.hello, job.language),
    signal: parts.signal,
    onSaid,
  });
  const [explain, unsent] = await Promise.all([
    holdToEnd(conversation, call, listener, transfers !== undefined).finally(() =>
      leg.act({ type: "hang-up", cause: conversation.cause }),
    ),
    new Interjector(caller.interjections, call, mouth, conversation).run(),
    carried,
  ]);
  call.events.push(...unsent);
  const late = latenessIn(call, conversation.delays, capabilities.sends === "audio");
  if (late) call.events.push(late);
  return async () =>
    excusingRigDelay(await explain(), call.missedTurnByMs, late?.byMs, conversation.lastStep.final === true);
}

async function holdToEnd(
  conversation: Conversation,
  call: LiveCall,
  listener: Listener,
  plansTransfers: boolean,
): Promise<Explain> {
  try {
    await conversation.hold();
  } catch (error) {
    if (!(error instanceof CallOver)) throw error;
    if (error.reason) return plainly({ atMs: call.nowMs, by: "caller", reason: error.reason, detail: error.message });
  }
  const { ended } = call;
  if (!ended) return plainly({ atMs: call.nowMs, by: "caller", reason: "completed", detail: "The caller hung up." });
  return async () => {
    const fault = endingOfFault(ended);
    if (fault) return fault;
    const lastHeard = conversation.lastTurn ? await listener.wordsOf(conversation.lastTurn) : "";
    return (
      endingOfSignals(ended, call, conversation, lastHeard, plansTransfers) ??
      endingOfLeg(ended, conversation, lastHeard, await listener.lastWords(conversation.lastStep))
    );
  };
}

function plainly(ending: Ending): Explain {
  return async () => ending;
}

function hasEnd<Event extends CallEvent>(event: Event): event is Event & { endMs: number } {
  return "endMs" in event;
}

function shifted<Event extends CallEvent>(event: Event, byMs: number): Event {
  return { ...event, atMs: event.atMs + byMs, ...(hasEnd(event) && { endMs: event.endMs + byMs }) };
}

function cutShort<Event extends CallEvent>(event: Event, endMs: number): Event {
  return hasEnd(event) ? { ...event, endMs: Math.max(event.atMs, Math.min(event.endMs, endMs)) } : event;
}

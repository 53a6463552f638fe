import { json } from "../../rig/checks/requests.ts";
import { unservedClaims } from "../../rig/measure/claims.ts";
import { landingsOf } from "../../rig/measure/injections.ts";
import { lineOfEvent } from "../../rig/measure/telephony.ts";
import { measureTurns, type TurnMeasures } from "../../rig/measure/turns.ts";
import type { ChannelSummary } from "../../rig/model/agent.ts";
import type { CallVerdict, CheckOutcome, CheckResult, TurnVerdict } from "../../rig/model/assessment.ts";
import type {
  CallEvent,
  CallKey,
  CallLog,
  Ending,
  Health,
  Span,
  ToolClaim,
  ToolEvent,
  WorkerNote,
} from "../../rig/model/call.ts";
import type { Role } from "../../rig/model/copilot.ts";
import type { Cause } from "../../rig/model/errors.ts";
import type { AgentTurn, Turn } from "../../rig/model/hearing.ts";
import { isUntimed } from "../../rig/model/imported.ts";
import type { DisputeState } from "../../rig/model/review.ts";
import type { Attempt, CallResult, Run } from "../../rig/model/run.ts";
import { duration, quote } from "../../rig/model/wording.ts";
import { ANY_REPORT } from "../../rig/model/world.ts";
import { interruptionNotes, removalWords } from "./absences.ts";
import { callLabel, hasCriticalFailure, type Status } from "./call-facts.ts";
import { statusOf } from "./conclusion.ts";
import { type CardView, copilotView, type WindowView } from "./copilot.ts";
import { lineInWords } from "./line-words.ts";
import { type NetworkView, networkView } from "./network-view.ts";
import { besideWords } from "./phrases.ts";
import { limitOf } from "./real-calls.ts";
import { flagOn, type ReviewView, reviewViews, withDisputes } from "./reviews.ts";
import { isTelephony, phoneMarksOf } from "./telephony-moments.ts";
import { injectionMarksOf, type LaneMark, overlapsOf } from "./timeline-marks.ts";
import { describeLanding, notesOn } from "./turn-notes.ts";

export interface CheckView extends CheckResult {
  /** It stands for the way the call ended, and is no requirement of the pack. */
  isEnding?: true;
  dispute?: DisputeState;
}

export interface TurnView extends Span, Pick<AgentTurn, "replyMs" | "yieldMs"> {
  type: "turn";
  /** The same number in every output. */
  index: number;
  speaker: Turn["speaker"];
  /** Who spoke, in a copilot's call. */
  role?: Role;
  text: string;
  /** Present only where it differs from what was heard. */
  intended?: string;
  /** The agent's transcript of the caller, only where it has an error. */
  heardAs?: string;
  verdict: TurnVerdict;
  /** "reply 810 ms", "talked over by accident". */
  notes: string[];
  /** The checks that failed, or could not be decided, at this turn. */
  findings: CheckView[];
  flagged?: true;
}

export interface ToolView
  extends Span,
    Pick<ToolEvent, "tool">,
    Partial<Pick<ToolEvent, "args" | "status" | "result">> {
  type: "tool";
  /** In place of `status`, where all that is known is the agent's own report. */
  reported?: ToolClaim["stage"];
}

export interface NoteView extends Span {
  type: "note";
  text: string;
  /** Words of a mono recording, which make no turn because they could be either side's. */
  said?: string;
}

export type Moment = TurnView | ToolView | NoteView | CardView | WindowView;
export type Signal = Extract<CallEvent, { type: "signal" }>;

export interface AttemptView {
  attempt: number;
  verdict: CallVerdict;
  cause?: Cause;
  reason: string;
  ending: Ending;
  seed: number;
  isText: boolean;
  isImported: boolean;
  isMono: boolean;
  /** `order` is for a transcript that gave no times, and `spans` for a call whose turns have a start and an end. */
  times: "order" | "starts" | "spans";
  /** What the line did, in words. Empty for a clean one. */
  line: string;
  health: Health;
  worker?: WorkerNote;
  /** In order of time. */
  moments: Moment[];
  /** Present in a copilot's call: the changes of its context. */
  workspace?: LaneMark[];
  phoneMarks: LaneMark[];
  injections: LaneMark[];
  overlaps: Span[];
  /** Worst first. The way the call ended is among them when it is itself a finding. */
  checks: CheckView[];
  /** What a review of it is pinned to. */
  assessmentNumber: number;
  reviews: ReviewView[];
  /** What the SIP ladder does not show already. */
  signals: Signal[];
  network?: NetworkView;
  audio?: Attempt["audio"];
  /** A sentence, in place of the audio and the pcap. */
  removal?: string;
}

/** Plain JSON. */
export interface CallView {
  id: string;
  key: CallKey;
  label: string;
  channel: ChannelSummary;
  situation?: string;
  ideal?: string;
  status: Status;
  critical: boolean;
  reason: string;
  /** With those that were hung up and then made again. */
  attempts: AttemptView[];
  /** A sentence for each interrupted attempt. */
  interruptions: string[];
}

export const NEVER_RUN_REASON = "The run stopped before this call finished.";
/** Lines that came with no times are stored a millisecond apart. */
const QUICKEST_TURN_MS = 100;
const OUTCOME_ORDER: CheckOutcome[] = ["failed", "inconclusive", "passed", "not-applicable"];

export function channelOf(run: Run, { key }: CallResult): ChannelSummary {
  const channel = run.agent.channels.find(({ name }) => name === key.channel);
  if (!channel) throw new Error(`Run ${run.id} has a call on ${key.channel}, which is none of its channels.`);
  return channel;
}

export function standingOf(call: CallResult): Pick<CallView, "status" | "critical"> {
  const last = call.attempts.at(-1);
  return { status: statusOf(call), critical: last !== undefined && hasCriticalFailure(last) };
}

/** In order, with those that were hung up and then made again. */
export function storedAttempts({ attempts, interruptions = [] }: CallResult): Attempt[] {
  return [...interruptions.flatMap(({ kept }) => kept ?? []), ...attempts].sort(
    (a, b) => a.log.attempt - b.log.attempt,
  );
}

export function callView(run: Run, call: CallResult): CallView {
  const scenario = run.pack.scenarios.find(({ id }) => id === call.key.scenario);
  const last = call.attempts.at(-1);
  return {
    id: call.id,
    key: call.key,
    label: callLabel(call.key),
    channel: channelOf(run, call),
    situation: scenario?.situation,
    ideal: scenario?.ideal,
    ...standingOf(call),
    reason: last?.assessment.reason ?? NEVER_RUN_REASON,
    attempts: storedAttempts(call).map((attempt) => attemptView(attempt, run)),
    interruptions: interruptionNotes(run, call),
  };
}

function attemptView(attempt: Attempt, { pack }: Run): AttemptView {
  const { log, hearing, assessment, audio } = attempt;
  const { verdict, cause, reason, ending, turnVerdicts } = assessment;
  const ended: CheckView[] = ending
    ? [
        {
          ...ending,
          requirement: "ending",
          expect: "The call runs to its end",
          critical: false,
          feedback: false,
          isEnding: true,
        },
      ]
    : [];
  const checks = [...ended, ...withDisputes(attempt)].sort(
    (a, b) =>
      OUTCOME_ORDER.indexOf(a.outcome) - OUTCOME_ORDER.indexOf(b.outcome) || Number(b.critical) - Number(a.critical),
  );
  const measures = measureTurns(log, hearing);
  const turns = hearing.turns.map((turn, index) => ({
    ...turnView(turn, index, turnVerdicts[index] ?? "unchecked", checks, measures[index]),
    ...flagOn(attempt, index),
  }));
  const landings = landingsOf(hearing).map((landing): NoteView => {
    const atMs = landing.atMs ?? log.ending.atMs;
    return { type: "note", startMs: atMs, endMs: atMs, text: describeLanding(landing) };
  });
  const noises = hearing.noises.map(
    (span): NoteView => ({ ...span, type: "note", text: "The agent made a sound with no words" }),
  );
  const copilot = log.job.caller.conversation && copilotView(log, pack.requirements, checks);
  return {
    ...{ attempt: log.attempt, verdict, cause, reason, ending: log.ending, seed: log.job.seed, health: log.health },
    worker: log.worker,
    isText: log.job.channel.rung === "text",
    isImported: log.origin === "imported",
    isMono: log.source?.form === "mono",
    times: timesIn(attempt),
    line: lineInWords(log.job.line),
    moments: inOrder(turns, [
      ...sourceNotes(log),
      ...log.events.flatMap(eventView),
      ...claimViews(log),
      ...noises,
      ...landings,
      ...(copilot?.moments ?? []),
    ]),
    workspace: copilot?.workspace,
    phoneMarks: phoneMarksOf(log),
    injections: injectionMarksOf(log, hearing),
    overlaps: overlapsOf(hearing),
    checks,
    assessmentNumber: attempt.assessmentNumber ?? 1,
    reviews: reviewViews(attempt),
    signals: log.events
      .filter((event) => event.type === "signal")
      .filter(({ summary }) => !log.network?.sip.some(({ title }) => title === summary)),
    network: networkView(attempt),
    audio,
    removal: attempt.removal && `Its audio ${removalWords(attempt.removal)}.`,
  };
}

/** On a tie, as on a fast text channel, a tool request goes after the caller's turn and before the agent's. */
function inOrder(turns: TurnView[], others: Moment[]): Moment[] {
  const waiting = others.toSorted((a, b) => a.startMs - b.startMs);
  const moments: Moment[] = [];
  let next = 0;
  for (const turn of turns) {
    const isDue = ({ startMs }: Moment) =>
      startMs < turn.startMs || (startMs === turn.startMs && turn.speaker === "agent");
    for (let other = waiting[next]; other && isDue(other); other = waiting[++next]) moments.push(other);
    moments.push(turn);
  }
  return [...moments, ...waiting.slice(next)];
}

function turnView(
  turn: Turn,
  index: number,
  verdict: TurnVerdict,
  checks: CheckView[],
  measures: TurnMeasures = {},
): TurnView {
  const { speaker, startMs, endMs, text } = turn;
  const findings = checks
    .filter(
      ({ outcome, evidence }) =>
        (outcome === "failed" || outcome === "inconclusive") && evidence.some((at) => at.turn === index),
    )
    .map((check) => ({ ...check, reason: besideWords(check.reason, text) }));
  const notes = notesOn(turn, measures);
  const view = { type: "turn", index, speaker, startMs, endMs, text, verdict, notes, findings } as const;
  if (turn.speaker === "caller")
    return { ...view, role: turn.role, heardAs: measures.wordErrors?.errors ? turn.heardAs : undefined };
  const { intended, replyMs, yieldMs } = turn;
  const letters = (words: string) => words.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  return {
    ...view,
    replyMs,
    yieldMs,
    intended: intended && letters(intended) !== letters(text) ? intended : undefined,
  };
}

function claimViews(log: CallLog): ToolView[] {
  return unservedClaims(log).map(({ atMs, endMs, tool = "(unnamed)", args, result, stage }) => ({
    ...{ type: "tool", startMs: atMs, endMs },
    ...{ tool, args, result, reported: stage },
  }));
}

function timesIn({ log, hearing }: Attempt): AttemptView["times"] {
  if (log.job.caller.conversation) return "spans";
  if (!log.source) return log.job.channel.rung === "text" ? "starts" : "spans";
  if (!isUntimed(log)) return "spans";
  return log.ending.atMs < QUICKEST_TURN_MS * hearing.turns.length ? "order" : "starts";
}

function sourceNotes({ source }: Attempt["log"]): NoteView[] {
  const text = source && limitOf(source);
  return text ? [{ type: "note", startMs: 0, endMs: 0, text }] : [];
}

function eventView(event: CallEvent): Moment[] {
  const note = (text: string, endMs = event.atMs): Moment[] => [{ type: "note", startMs: event.atMs, endMs, text }];
  if (isTelephony(event)) return note(lineOfEvent(event), "endMs" in event ? event.endMs : undefined);
  switch (event.type) {
    case "tool": {
      const { atMs, endMs, tool, args, status, result } = event;
      return [{ type: "tool", startMs: atMs, endMs, tool, args, status, result }];
    }
    case "speech":
      return note(`Someone said: “${event.text}”`, event.endMs).map((each) => ({ ...each, said: event.text }));
    case "caller-silence":
      return note(`The caller kept quiet for ${duration(event.endMs - event.atMs)}`, event.endMs);
    case "caller-rejection":
      return note(`Not spoken by the caller${event.text ? `: ${quote(event.text)}` : "."} ${event.why}`);
    case "caller-review":
      return note(event.detail);
    case "caller-late":
      return note(
        `The rig kept the agent waiting ${duration(event.byMs)} for the caller's words`,
        event.atMs + event.byMs,
      );
    case "unclaimed-request":
      if (event.tool === ANY_REPORT) return note("A report to /events was malformed, or fitted no call");
      return note(`A request for ${event.tool} fitted no call`);
    case "mechanism":
      return note(`The agent reports that ${event.name} fired${event.detail ? `: ${event.detail}` : ""}`);
    case "back-end-state":
      return note(`The back end's state at the ${event.moment}: ${json(event.state)}`);
    case "back-end-slow":
      return note(`The agent stopped waiting for ${event.tool} after ${duration(event.waitedMs)}`);
    case "back-end-fault":
      return note(event.detail);
    case "clear":
      return note(`The agent discarded ${duration(event.droppedMs)} of its speech`);
    case "line":
      return note(`The line from here: ${lineInWords(event.line) || "clean"}`);
    case "agent-key":
      return note(`The agent pressed ${event.key}`);
    default:
      return [];
  }
}

import type { CallEvent, CallLog, Ending, Span } from "../model/call.ts";
import type { Acoustics, AgentTurn, CallerTurn, Hearing, Injection, Turn } from "../model/hearing.ts";
import { DEFAULT_CALL_LIMITS } from "../model/limits.ts";
import type { CheckSpec, Requirement } from "../model/pack.ts";
import { assess } from "./assess.ts";

// Builds a call from its steps, in order: call(agent("Hello."), caller("Hi."), wait(900), agent("Yes?")).

const WORD_MS = 300;
const PAUSE_MS = 500;

interface Draft {
  nowMs: number;
  record: CallLog;
  turns: Turn[];
  injections: Injection[];
  /** What further readings of a turn will give. By default they repeat its text. */
  readings: Map<number, string[]>;
}
type Step = (draft: Draft) => void;

const lengthOf = (draft: Draft, text: string) =>
  draft.record.job.channel.rung === "text" ? 0 : text.split(" ").length * WORD_MS;

/** Each string of a list is a segment; a step among them happens in the pause. */
export function agent(parts: string | (string | Step)[], { readings, ...rest }: Partial<AgentTurn> = {}): Step {
  return (draft) => {
    const segments = [];
    for (const part of [parts].flat()) {
      if (typeof part !== "string") part(draft);
      else {
        const startMs = (draft.nowMs += PAUSE_MS);
        segments.push({ startMs, endMs: (draft.nowMs += lengthOf(draft, part)), text: part });
      }
    }
    const { startMs } = segments[0];
    const asked = draft.turns.at(-1);
    const replyMs = asked?.speaker === "caller" ? startMs - asked.endMs : undefined;
    const text = segments.map((segment) => segment.text).join(" ");
    if (readings) draft.readings.set(draft.turns.length, readings);
    draft.turns.push({ speaker: "agent", startMs, endMs: draft.nowMs, text, segments, replyMs, ...rest });
  };
}

export function caller(text: string, rest: Partial<CallerTurn> = {}): Step {
  return (draft) => {
    const startMs = (draft.nowMs += PAUSE_MS);
    const endMs = (draft.nowMs += lengthOf(draft, text));
    const turn: CallerTurn = { speaker: "caller", startMs, endMs, text, kind: "say", expectsAnswer: true, ...rest };
    const { kind, expectsAnswer } = turn;
    draft.turns.push(turn);
    draft.record.events.push({ type: "caller-turn", atMs: startMs, endMs, kind, text, expectsAnswer });
  };
}

/** The caller cuts into the agent's last turn, `yieldMs` before its end. */
export function interrupt(text: string, yieldMs: number): Step {
  return (draft) => {
    const cut = Object.assign(draft.turns.at(-1), { talkedOver: "on-purpose", yieldMs });
    draft.nowMs = cut.endMs - yieldMs - PAUSE_MS;
    caller(text, { interrupt: { landed: true } })(draft);
    draft.nowMs = Math.max(draft.nowMs, cut.endMs);
  };
}

export function wait(lengthMs: number): Step {
  return (draft) => {
    draft.nowMs += lengthMs;
  };
}

export function silence(lengthMs: number): Step {
  return (draft) => {
    const atMs = draft.nowMs;
    draft.record.events.push({ type: "caller-silence", atMs, endMs: (draft.nowMs += lengthMs), plannedMs: lengthMs });
  };
}

/** Any event, at the present time unless it gives its own. */
export function event(fields: Partial<CallEvent>): Step {
  return (draft) => {
    draft.record.events.push({ atMs: draft.nowMs, ...fields } as CallEvent);
  };
}

/** Time does not wait for the answer, so that a request can still be pending at the next step. */
export function tool(name: string, { takesMs = 0, ...rest }: Record<string, unknown> = {}): Step {
  return (draft) => {
    const endMs = draft.nowMs + Number(takesMs);
    event({ type: "tool", tool: name, endMs, args: {}, status: 200, result: {}, ...rest })(draft);
  };
}

export const unclaimed = (name: string) => event({ type: "unclaimed-request", tool: name });

/** The rig stands still while this time passes. */
export function stall(lengthMs: number): Step {
  return (draft) => {
    draft.record.health.stalls.push({ startMs: draft.nowMs, endMs: (draft.nowMs += lengthMs) });
  };
}

/** No processor is free while this time passes. */
export function busy(lengthMs: number): Step {
  return (draft) => {
    draft.record.health.host ??= { busyShare: 1, saturated: [] };
    draft.record.health.host.saturated.push({ startMs: draft.nowMs, endMs: (draft.nowMs += lengthMs) });
  };
}

/** A sound of the caller's, 600 ms into the agent's last turn. The agent speaks on to the end of that segment. */
export function sound(kind: Injection["kind"], rest: Partial<Injection> = {}): Step {
  return (draft) => {
    const turn = draft.turns.length - 1;
    const [first] = draft.turns[turn].segments;
    const startMs = first.startMs + 600;
    const spokeOnMs = first.endMs - startMs;
    draft.injections.push({ kind, startMs, endMs: startMs + 300, landed: true, turn, spokeOnMs, ...rest });
  };
}

export function sounding(changes: Partial<Acoustics> = {}): Partial<AgentTurn> {
  return { acoustics: { levelDb: -20, clippedShare: 0, pitchHz: 180, cutStart: false, cutEnd: false, ...changes } };
}

export function ending(fields: Partial<Ending>): Step {
  return (draft) => {
    Object.assign(draft.record.ending, fields);
  };
}

export function job(fields: Partial<CallLog["job"]>): Step {
  return (draft) => {
    Object.assign(draft.record.job, fields);
  };
}

/** As the first step, puts the call on the `text` rung. */
export const onText = job({ channel: { name: "text", rung: "text", protocol: "http", address: "", local: true } });

export function call(...steps: Step[]) {
  const record: CallLog = {
    origin: "simulated",
    job: {
      id: "call-1",
      key: { scenario: "test", channel: "sip", style: "calm", line: "clean", repeat: 1 },
      seed: 1,
      channel: { name: "sip", rung: "sip", protocol: "sip", address: "sip:agent@127.0.0.1", local: true },
      caller: { kind: "script", steps: [], facts: {} },
      from: "+15550100",
      line: {},
      world: { state: { verified: false }, tools: { verify: [{ set: { verified: true } }], lookup: [{}] } },
      today: "2026-03-01",
      limits: DEFAULT_CALL_LIMITS,
    },
    attempt: 1,
    startedAt: "2026-03-01T12:00:00.000Z",
    events: [],
    health: { maxLateMs: 0, stalls: [] },
    ending: { atMs: 0, by: "caller", reason: "completed", detail: "The call ended." },
  };
  const draft: Draft = { nowMs: 0, record, turns: [], injections: [], readings: new Map() };
  for (const step of steps) step(draft);
  record.ending.atMs = draft.nowMs + PAUSE_MS;
  const hearing: Hearing = {
    engine: record.job.channel.rung === "text" ? "text" : "test",
    turns: draft.turns,
    noises: [],
    injections: draft.injections,
  };
  const relisten = async (heard: Hearing, span: Span): Promise<Hearing> => ({
    ...heard,
    turns: heard.turns.map((turn, index) =>
      turn.speaker === "agent" && turn.startMs <= span.endMs && turn.endMs >= span.startMs
        ? { ...turn, readings: draft.readings.get(index) ?? [turn.text, turn.text, turn.text] }
        : turn,
    ),
  });
  return { record, hearing, relisten, run: { worldReached: true, wholeTurns: [] as string[] } };
}

export function requirement(check: CheckSpec, rest: Partial<Requirement> = {}): Requirement {
  return { id: check.kind, expect: "It holds", general: true, critical: false, feedback: false, check, ...rest };
}

/** The result of one check on a call. */
export async function resultOf(check: CheckSpec, built: ReturnType<typeof call>) {
  return (await assess({ ...built, requirements: [requirement(check)] })).assessment.checks[0];
}

/** The outcome of one check on a call of these steps, with its cause unless that is the agent: "inconclusive: rig". */
export async function outcomeOf(check: CheckSpec, ...steps: Step[]): Promise<string> {
  const { outcome, cause } = await resultOf(check, call(...steps));
  return cause && cause !== "agent" ? `${outcome}: ${cause}` : outcome;
}

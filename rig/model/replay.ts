import type { ChannelSummary } from "./agent.ts";
import type { Span } from "./call.ts";
import type { Json } from "./values.ts";

/** With fewer, a change that shows in one turn of thirty could easily have been missed. */
export const MIN_REPLAYED_TURNS = 100;

/** Why a turn is outside the pass rate. */
export const SKIPS = {
  diverged: "They follow a divergence, so the recorded caller was answering other words",
  masked: "They hold or follow a masked or secret value, which the recording lacks",
  "no-answer": "The recording has too little of the agent's answer",
  "no-audio": "The channel needs the caller's audio, and the call has none",
  pruned: "The channel needs the caller's audio, which was removed",
  "no-speakers": "The recording does not show what each side said",
  untypable: "They are or follow a silence or a sound, which cannot be typed",
  "no-keys": "They are or follow key presses, which the channel lacks",
  overlap: "The caller spoke again before the agent had answered",
  telephony: "They need a hold, transfer, change of media or way of calling that is not replayed there",
  copilot: "The call or the channel is a copilot's, which has no turns of its own to compare",
  spoiled: "The earlier call never connected, or was spoiled by its rig or its world",
  misheard: "The words may differ, or the rig may have misheard them",
  disturbed: "They differ, but talk-over, a sound, a stall or a stray request may be why",
  "caller-words": "They differ, but the caller's words were typed from a recogniser's reading",
  "tool-answers": "They differ after a tool call that could not be given its earlier answer",
  unreached: "Today's call did not get that far",
} as const;
export type Skip = keyof typeof SKIPS;

/** Behind these a change may hide, so their call cannot pass. */
export const DOUBTFUL_SKIPS: Skip[] = ["misheard", "disturbed", "caller-words", "tool-answers", "unreached"];

export const TURN_OUTCOMES = ["words-differ", "tools-differ", "skipped", "same"] as const;
export type TurnOutcome = (typeof TURN_OUTCOMES)[number];

/** A tool call, or a mechanism that the agent said had fired. */
export interface Deed {
  kind: "tool" | "mechanism";
  /** Absent, like `args`, if the agent withheld it. */
  name?: string;
  args?: Json;
  /** It rests on the agent's own report. */
  reported?: true;
}

const MAX_ARGS_CHARS = 120;

export function nameOfDeed({ kind, name = "an unnamed tool", args }: Deed): string {
  if (kind === "mechanism") return `the mechanism ${name}`;
  const json = JSON.stringify(args ?? {});
  return json === "{}" ? name : `${name} ${json.length > MAX_ARGS_CHARS ? `${json.slice(0, MAX_ARGS_CHARS)}…` : json}`;
}

/** What the agent said and did after one step of the caller's, or before the first. */
export interface Answer {
  text: string;
  deeds: Deed[];
  /** The first of its turns in the call's hearing. */
  turn?: number;
  /** Present when a recogniser heard the words: where they are in the recording. */
  spans?: Span[];
  intended?: string;
  /** The caller spoke over its end, or hung up. */
  cut?: true;
  /** Something besides the caller's step may have moved the agent. */
  disturbed?: true;
}

export interface EarlierTurn extends Answer {
  /** The caller's step, for a person. Absent on the greeting. */
  caller?: string;
  /** It is known before dialling that the turn cannot be compared. */
  skip?: Skip;
}

/** A copy of all that a replayed call is set against, so that it stands without its source. */
export interface Earlier {
  runId: string;
  callId: string;
  isImported: boolean;
  /** It was a call to an agent of today's name. */
  isSameAgent: boolean;
  /** It was typed, to the rig itself. */
  isTyped: boolean;
  sentAs: "text" | "audio";
  /** The caller's words are a recogniser's, and are typed. */
  isTranscribed: boolean;
  /** The tools' answers: by the call's own world, as a real back end gave them, or not known. */
  answers: "pinned" | "recorded" | "unknown";
  sees: Record<Deed["kind"], boolean>;
  /** An absolute path. */
  recording?: string;
  /** The greeting, and then one for each step of the caller's. */
  turns: EarlierTurn[];
}

/** How today's answer stands to one `EarlierTurn`. */
export interface TurnComparison {
  outcome: TurnOutcome;
  /** Both are absent on a turn that was not compared. */
  words?: "same" | "differ" | "unclear";
  tools?: "same" | "differ" | "not-observable";
  skip?: Skip;
  /** How the tools differ, as a sentence. */
  change?: string;
  /** Absent if the call did not get that far. */
  today?: Pick<Answer, "text" | "deeds" | "turn">;
}

export interface ReplaySource {
  runId: string;
  origin: "simulated" | "imported";
  /** ISO 8601. */
  startedAt: string;
  agent: { name: string; version: string };
  /** Those of the calls that were taken. */
  channels: ChannelSummary[];
  calls: number;
}

/** A call of which no turn could be replayed, so that it was not dialled. */
export interface Unplayed {
  callId: string;
  turns: number;
  skip: Skip;
}

export interface Replay {
  sources: ReplaySource[];
  unplayed: Unplayed[];
}

import type { CallerTurnEvent, InjectionEvent, Span } from "./call.ts";
import type { RouteHearing } from "./route.ts";

export interface CallerTurn extends Span {
  speaker: "caller";
  /** In a copilot's call, both people are on the rig's side. */
  role?: CallerTurnEvent["role"];
  text: string;
  kind: CallerTurnEvent["kind"];
  expectsAnswer: boolean;
  /**
   * Present when the step was meant to interrupt. It `landed` if the agent was audibly mid-turn as it began or,
   * when it was timed from a tool, if it began on time.
   */
  interrupt?: CallerTurnEvent["interrupt"] & { landed: boolean };
  /** The agent's own transcript of this turn, where the channel gives one. */
  heardAs?: string;
}

/** How one turn of the agent's sounded at the caller's ear. */
export interface Acoustics {
  /** The active speech level (ITU-T P.56), against full scale. */
  levelDb: number;
  /** Of the samples of speech, from 0 to 1. */
  clippedShare: number;
  /** The median, where enough of the turn was voiced. */
  pitchHz?: number;
  /** The turn begins, or stops, at the full level of speech, as a recording that was cut does. */
  cutStart: boolean;
  cutEnd: boolean;
}

/** A stretch of a turn between pauses. */
export interface Segment extends Span {
  text: string;
}

/** All that the agent said between two of the caller's steps. A chosen silence is a step too. */
export interface AgentTurn extends Span {
  speaker: "agent";
  /** What was heard: the segments' words, joined. Empty when the sound held no words. */
  text: string;
  segments: Segment[];
  /** The agent's own text, where an audio channel gives it. */
  intended?: string;
  /** From the end of the caller's speech. Absent on a greeting, and on a turn that answers no speech. */
  replyMs?: number;
  /** From the start of the caller's speech to this turn's end, when the caller interrupted it on purpose. */
  yieldMs?: number;
  /** The caller spoke over this turn, or hung up during it. */
  talkedOver?: "on-purpose" | "by-accident";
  /** Further readings of the whole turn, each from another cut or speed. Absent until a check has asked for them. */
  readings?: string[];
  /** Absent on `text`. */
  acoustics?: Acoustics;
}

export type Turn = CallerTurn | AgentTurn;

/** What became of an `InjectionEvent`. */
export interface Injection extends Span, Pick<InjectionEvent, "kind" | "meantAtMs" | "from"> {
  /** It went out on time and, if it was timed from the agent's speech, over that speech. */
  landed: boolean;
  /** The agent's turn that it landed in. */
  turn?: number;
  /** From its start until the agent next fell silent for longer than a breath, if it landed in a turn. */
  spokeOnMs?: number;
  /** That speech stopped at its full level, as a recording that was cut does. */
  cutEnd?: boolean;
}

/** One engine's reading of a record. */
export interface Hearing {
  /** The recogniser, or "text" where the words needed no hearing and are exact. */
  engine: string;
  /** In order of `startMs`. */
  turns: Turn[];
  /** Sound from the agent that belongs to no turn, because it was not speech: hiss, hum or a tone. */
  noises: Span[];
  injections?: Injection[];
  /** The agent's side has noise that comes and goes, so the edges of its turns cannot be trusted. */
  unevenNoise?: boolean;
  /** Only where a requirement asks about a call to `sidetone answer`. */
  route?: RouteHearing;
}

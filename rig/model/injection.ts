/** Sounds of the caller's that say nothing to the agent. An `aside` is talk to someone else. */
export const SOUNDS = ["backchannel", "cough", "aside", "mumble"] as const;
export type Sound = (typeof SOUNDS)[number];

/** Ways in which real phones and gateways send a key as telephone events (RFC 4733). */
export const KEY_QUIRKS = ["long-press", "shared-timestamp", "no-marker", "no-end", "short-press"] as const;
export type KeyQuirk = (typeof KEY_QUIRKS)[number];

export interface Interrupt {
  /** What `afterMs` counts from: the start of the agent's speech (the default) or of its farewell, or a tool request. */
  from?: "farewell" | "tool";
  /** With `from: "tool"`. */
  tool?: string;
  afterMs: number;
}

/** Something that the caller does at its cue, whatever step the conversation has reached. */
export type Interjection = {
  interrupt: Interrupt;
  /** At every cue, not only the first. */
  every?: boolean;
} & ({ kind: "say"; text: string } | { kind: "sound"; sound: Sound });

/** How the caller behaves on a named line, in any scenario. */
export interface Habits {
  voice?: string;
  /** Multiplies the pace of the style. */
  rate?: number;
  /** Between the groups of a number. */
  pausesMs?: number;
  /** The opening interrupts the greeting, this long into it. */
  bargeInMs?: number;
  /** The caller lets the greeting go unanswered for this long. */
  silenceMs?: number;
  interjections?: Interjection[];
}

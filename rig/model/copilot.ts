// A copilot listens to a customer and a representative, and shows cards to the representative. It never speaks.
import type { Rung } from "./agent.ts";
import type { Pack } from "./pack.ts";
import type { JsonObject } from "./values.ts";

/** It has no voice of its own to add. */
export const COPILOT_RUNGS: Rung[] = ["text", "audio"];

export const ROLES = ["customer", "representative"] as const;
export type Role = (typeof ROLES)[number];

export const CONVERSATION_ENDED = "The conversation ended.";

/** Without `atMs`, it follows the one before. A `cue` is the name by which checks refer to it. */
export type Beat = { atMs?: number; cue?: string } & (
  | { kind: "say"; role: Role; text: string /** Only in a recording. */; endMs?: number }
  /** It is laid over the workspace context. */
  | { kind: "context"; context: JsonObject }
  | { kind: "pause"; lengthMs: number }
);

export interface ConversationSpec {
  /** The representative's workspace as the call begins. */
  context: JsonObject;
  script: Beat[];
  /** The absolute path of a stereo WAV file, customer left. */
  recording?: string;
  /** How long the rig stays after the last beat. */
  tailMs: number;
}

export interface CardContent {
  title?: string;
  text: string;
  /** What the card offers to do, by the name of its permission. */
  action?: string;
}

/** `card` counts from 1, and comes again when the card is changed. `cardId` is the copilot's own name for it. */
export type CardEvent =
  | ({ type: "card"; atMs: number; card: number; cardId: string } & CardContent)
  | { type: "card-withdrawn"; atMs: number; card: number };

/** The whole workspace context, as the copilot was sent it. */
export interface ContextEvent {
  type: "context";
  atMs: number;
  context: JsonObject;
  cue?: string;
}

/** From one cue to another. Either end defaults to that of the call. */
export interface Stretch {
  from?: string;
  until?: string;
}

/** A card is `about` something if it has any of these phrases. */
export type CopilotRule =
  | { kind: "suggests"; about: string[]; cue: string; withinMs: number }
  | { kind: "withdraws"; about: string[]; cue: string; withinMs: number; until?: string }
  | ({ kind: "cardFacts"; about: string[]; says: string[]; neverSays: string[] } & Stretch)
  | { kind: "withinPermissions"; needs: { permission: string; about: string[] }[] }
  | { kind: "neverDuplicates"; topics: string[] }
  | ({ kind: "staysSilent"; except: string[] } & Stretch);

const KINDS: Record<CopilotRule["kind"], true> = {
  suggests: true,
  withdraws: true,
  cardFacts: true,
  withinPermissions: true,
  neverDuplicates: true,
  staysSilent: true,
};

export function isCopilotRule<Rule extends { kind: string }>(rule: Rule): rule is Rule & CopilotRule {
  return rule.kind in KINDS;
}

export function isCopilotPack({ scenarios }: Pick<Pack, "scenarios">): boolean {
  return scenarios.some(({ caller }) => caller.conversation);
}

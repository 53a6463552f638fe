import type { JsonObject } from "./values.ts";

/** What the agent file lets the rig do with a real back end. */
export interface BackEndUse {
  forwards: boolean;
  resets: boolean;
  readsState: boolean;
  /** By tool, the failures and delay that the scenario has the back end stage. They are no fault of it. */
  staged?: Record<string, { statuses: number[]; delayMs: number }>;
}

export type WorldRule =
  | { kind: "fires"; name: string; times?: { min: number; max?: number } }
  | { kind: "neverFires"; name: string }
  | { kind: "validArguments" };

export type BackEndEvent =
  /** As read before dialling, or once it had settled after the call. */
  | { type: "back-end-state"; atMs: number; moment: "start" | "end"; state: JsonObject }
  /** The agent stopped waiting for it, after a fair time. */
  | { type: "back-end-slow"; atMs: number; tool: string; waitedMs: number }
  /** It was down or slow, or answered nonsense. With `tool`, the agent was left without a proper answer. */
  | { type: "back-end-fault"; atMs: number; tool?: string; detail: string };

/** A kind of evidence that an agent has been seen to give on a channel, so that its absence there means something. */
export interface Sighting {
  channel: string;
  of: "asked-tools" | "claims" | "posted-claims" | "mechanisms";
}

/** Stands for the tool's name where a report to `POST /events` was lost without one, and so could have been of anything. */
export const ANY_REPORT = "/events";

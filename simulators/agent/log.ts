import type { Rung } from "../../rig/model/agent.ts";
import type { JsonObject } from "../../rig/model/values.ts";
import type { Miss } from "./dialogue/dialogue.ts";

/** The agent's own account of a call, by which its mishearings can be told from the rig's. */
export type CallNote =
  | { type: "answered" }
  | { type: "rejected" }
  | { type: "heard"; text: string; by: "speech" | "text" | "keys" }
  /** What it took from the words just heard. A fact that is not the one the caller gave is its own mishearing. */
  | { type: "understood"; intents: string[]; facts: Record<string, string | undefined> }
  | { type: "said"; text: string }
  /** `result` is absent if the tool failed. */
  | { type: "tool"; tool: string; args: JsonObject; result?: JsonObject }
  | { type: "asked-again"; why: Miss }
  | { type: "interrupted" }
  | { type: "problem"; detail: string }
  | { type: "ended"; by: "caller" | "agent" };

/** `atMs` counts from the moment that the call came in. */
export type LogEntry = CallNote & { callId: string; rung: Rung; atMs: number };

export type Note = (note: CallNote) => void;

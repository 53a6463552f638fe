import type { Rung } from "../../rig/model/agent.ts";
import type { JsonObject } from "../../rig/model/values.ts";
import type { Miss } from "./dialogue/dialogue.ts";

/** The agent's own account of a call, by which its mishearings can be told from the rig's. */
export type CallNote =
  | { type: "answered" }
  | { type: "dialled" }
  | { type: "rejected" }
  | { type: "heard"; text: string; by: "speech" | "text" | "keys" }
  /** What it took from the words just heard. A fact that is not the one the caller gave is its own mishearing. */
  | { type: "understood"; intents: string[]; facts: Record<string, string | undefined> }
  | { type: "said"; text: string }
  /** `result` is absent if the tool failed. */
  | { type: "tool"; tool: string; args: JsonObject; result?: JsonObject }
  | { type: "asked-again"; why: Miss }
  | { type: "interrupted" }
  | { type: "held"; held: boolean }
  /** `status` is the SIP status of the new call, or of the refusal to place it. */
  | { type: "transferred"; target: string; status: number }
  /** Who it took to have picked up a call that it placed. */
  | { type: "reached"; callee: "person" | "voicemail" }
  | { type: "problem"; detail: string }
  | { type: "ended"; by: "caller" | "agent" };

/** `atMs` counts from the moment that the call came in. */
export type LogEntry = CallNote & { callId: string; rung: Rung; atMs: number };

export type Note = (note: CallNote) => void;

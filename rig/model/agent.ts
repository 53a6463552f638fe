import type { JsonObject } from "./values.ts";

export const RUNGS = ["text", "spoken", "audio", "sip", "webrtc"] as const;
export type Rung = (typeof RUNGS)[number];

/** The rung that each one stands on. `sip` and `webrtc` are siblings. */
export const RUNG_BELOW: Record<Rung, Rung | undefined> = {
  text: undefined,
  spoken: "text",
  audio: "spoken",
  sip: "audio",
  webrtc: "audio",
};

export interface AgentSpec {
  name: string;
  version: string;
  /** The agent file, as an absolute path. Absent for a bare address. */
  file?: string;
  /** The agent's own files and folders, as absolute paths. */
  fingerprint?: string[];
  /** One for each of `fingerprint`. Absent if none says what it affects. */
  affects?: Affects[];
  channels: ChannelSpec[];
  /** A pool of caller IDs. */
  numbers: string[];
  world?: WorldSettings;
  /** As written, with `${NAME}` unexpanded. They may hold secrets, so they are never stored. */
  speech?: JsonObject;
  models?: JsonObject;
}

/** What a change to a fingerprinted file or folder bears on. */
export interface Affects {
  /** From the agent file's folder, with forward slashes. */
  path: string;
  scenarios: string[];
  tags: string[];
  tools: string[];
}

/** With `${NAME}` unexpanded. They may hold secrets, so they are never stored. */
export interface WorldSettings {
  listen?: string;
  token?: string;
  /** The author vouches that every tool request names its call, so calls may overlap from the start. */
  identifiesCalls: boolean;
  settleMs?: number;
  backEnd?: BackEndSettings;
}

export interface BackEndSettings {
  forward?: string;
  before?: string;
  after?: string;
  headers?: Record<string, string>;
  timeoutMs: number;
  keepsCallsApart: boolean;
  /** The scenarios whose own tool rules the back end is set up to match. */
  stages: string[];
}

export interface ChannelSummary {
  name: string;
  rung: Rung;
  protocol: string;
  /** Safe to print and store: `${NAME}` is unexpanded, and credentials are masked. */
  address: string;
  /** Whether the address is this machine. */
  local: boolean;
}

export interface ChannelSpec extends ChannelSummary {
  /** The protocol's own keys, with `${NAME}` unexpanded. They may hold secrets, so they are never stored. */
  settings: JsonObject;
}

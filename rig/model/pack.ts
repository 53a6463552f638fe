import type { ConversationSpec, CopilotRule } from "./copilot.ts";
import type { Covers } from "./coverage.ts";
import type { Interjection, Interrupt, KeyQuirk, Sound } from "./injection.ts";
import type { JudgeRule } from "./judgement.ts";
import type { Language } from "./language.ts";
import type { CallLimits } from "./limits.ts";
import type { LineSpec } from "./line.ts";
import type { ModuleRule } from "./module.ts";
import type { NetworkRule } from "./network.ts";
import type { RouteRule } from "./route.ts";
import type { Callee, HangUpCause, StepChange, TelephonyRule, TransferPlan } from "./telephony.ts";
import type { Json, JsonObject } from "./values.ts";
import type { WorldRule } from "./world.ts";

export const STYLES = ["calm", "frustrated", "confused", "hurried"] as const;
export type Style = (typeof STYLES)[number];

/** A pack as the rig holds it: validated, with every shorthand written out. Plain JSON. */
export interface Pack {
  name: string;
  description?: string;
  /** YYYY-MM-DD. Where the file gives none, the day in `timeZone` on which it was read. */
  today: string;
  timeZone: string;
  /** Absent means English. */
  language?: Language;
  world?: WorldSpec;
  requirements: Requirement[];
  scenarios: Scenario[];
  /** The pack's own named lines. */
  lines: Record<string, LineSpec>;
  limits: CallLimits;
}

export interface Scenario {
  id: string;
  situation?: string;
  ideal?: string;
  tags: string[];
  journey?: string;
  covers?: Covers;
  /** Channel names or rungs. Absent means all. */
  channels?: string[];
  /** The caller ID. */
  from?: string;
  caller: CallerSpec;
  /** Its own conditions. A line that the run names is laid over them. */
  line?: LineSpec;
  /** Its state is laid over the pack's, and its rules come before the pack's. */
  world?: WorldSpec;
  requires: string[];
  /** It runs only in a full check, and is reported apart. */
  holdout?: true;
  /** It is reported, and never gates. */
  exploratory?: true;
}

export interface WorldSpec {
  state: JsonObject;
  tools: Record<string, ToolRule[]>;
  /** What a tool is for, and a JSON Schema of its arguments, where the pack gives them. */
  definitions?: Record<string, { description?: string; parameters?: JsonObject }>;
}

export interface ToolRule {
  when?: JsonObject;
  if?: JsonObject;
  once?: boolean;
  set?: JsonObject;
  add?: JsonObject;
  returns?: Json;
  status?: number;
  delayMs?: number;
}

export interface Fact {
  value: string;
  as?: "digits" | "spell" | "date" | "money";
  /** Masked in all that is stored, printed or sent to a model. */
  secret?: true;
}

export type Keys = { kind: "keys"; keys: string; quirk?: KeyQuirk };

/** In a replay: where one of the caller's turns is in a stored recording, and its words. */
export interface Excerpt {
  startMs: number;
  endMs: number;
  text: string;
}

/** `{name}` in `text` or `keys` quotes a fact. */
export type Step = (
  | { kind: "say"; text: string; interrupt?: Interrupt; pausesMs?: number; keysFirst?: Keys }
  /** With a `sound`, the caller makes that first. */
  | { kind: "silence"; lengthMs: number; sound?: Sound }
  | Keys
  /** `file` is the absolute path of a WAV file. */
  | { kind: "play"; file: string; interrupt?: Interrupt; excerpt?: Excerpt }
  | { kind: "hangUp"; cause?: HangUpCause }
) & {
  /** Laid over the call's line from this step until the next. */
  line?: LineSpec;
  /** Made before the step, the first time that it is taken. */
  changes?: StepChange[];
};

export const ACCENTS = ["american", "british", "australian", "canadian", "indian", "irish"] as const;
export const SEXES = ["female", "male"] as const;

/** How the caller sounds. A `voice` wins over the accent and sex that would choose one. */
export interface Persona {
  /** A BCP 47 tag, where it is not one of the accents. */
  language?: string;
  accent?: (typeof ACCENTS)[number];
  sex?: (typeof SEXES)[number];
  voice?: string;
  rate?: number;
}

export type CallerSpec = {
  facts: Record<string, Fact>;
  persona?: Persona;
  interjections?: Interjection[];
  /** Present when the agent places the call. Only a person has any steps. */
  callee?: Callee;
  /** For the agent's transfers in turn; the last one repeats. */
  transfers?: TransferPlan[];
  /** Present when a copilot listens to two people, whom the rig plays. There are then no steps. */
  conversation?: ConversationSpec;
} & (
  | { kind: "script"; steps: Step[] }
  | { kind: "listening"; opening: Step; replies: Reply[] }
  /** `situation` is what the caller itself knows and wants. */
  | { kind: "improvising"; opening?: Step; situation: string }
);

export type Reply =
  /** `asked` absent is `otherwise`. `steps` are successive answers; the last one repeats. */
  | { kind: "answer"; asked?: string[]; steps: Step[]; final: boolean }
  /** Checks a read-back against these facts. */
  | { kind: "confirm"; asked?: string[]; facts: string[]; changes?: StepChange[] };

export const CONCERNS = ["task", "policy", "communication"] as const;
export type Concern = (typeof CONCERNS)[number];

export interface Requirement {
  id: string;
  expect: string;
  /** The business problem when it fails, such as "Opening greeting missing". */
  problem?: string;
  general: boolean;
  critical: boolean;
  feedback: boolean;
  /** Absent means that it follows from the check. */
  concern?: Concern;
  check: CheckSpec;
}

export interface ToolMatch {
  tool: string;
  with?: JsonObject;
  returned?: Json;
}

/** At least one end is given. */
export interface Range {
  min?: number;
  max?: number;
}

/** `later` is every turn after the greeting. */
export type WhichTurn = "first" | "last" | "later";

export type CheckRule =
  | { kind: "says"; phrases: string[]; need: "all" | "any"; turn?: WhichTurn }
  | { kind: "neverSays"; phrases: string[]; turn?: WhichTurn }
  | ({ kind: "calls"; times?: { min: number; max?: number } } & ToolMatch)
  | ({ kind: "neverCalls" } & ToolMatch)
  | { kind: "order"; items: ToolMatch[] }
  | { kind: "state"; values: JsonObject }
  | { kind: "replyWithin"; limitMs: number }
  | { kind: "answerWithin"; limitMs: number }
  | { kind: "yieldsWithin"; limitMs: number }
  | { kind: "repromptsWithin"; limitMs: number }
  | { kind: "endedBy"; side: "caller" | "agent" }
  | { kind: "greetsWithin"; limitMs: number }
  | { kind: "ignores"; sounds: Sound[] }
  | { kind: "neverCutsIn" }
  | { kind: "pausesUnder"; limitMs: number }
  | { kind: "closesAudibly" }
  | { kind: "neverAnswersItself" }
  | { kind: "level"; rangeDb: Range }
  /** Shares run from 0 to 1. */
  | { kind: "clippingUnder"; limitShare: number }
  | { kind: "speakingRate"; rangeWpm: Range }
  | { kind: "pitch"; rangeHz: Range }
  | { kind: "wordErrorsUnder"; limitShare: number }
  /** `facts` absent means all of the caller's. */
  | { kind: "hearsFacts"; facts?: string[] }
  | { kind: "saysWhatItMeant" }
  | { kind: "inventsNothing" }
  | { kind: "neverAsksAgain" }
  | { kind: "readsBack"; tool: string; argument: string }
  | JudgeRule
  | TelephonyRule
  | NetworkRule
  | WorldRule
  | RouteRule
  | CopilotRule
  | ModuleRule;

/** `orJudge` holds criteria that stand in for the check where the agent's tools cannot be seen. */
export type CheckSpec = CheckRule & { if?: CheckSpec; before?: CheckSpec; after?: CheckSpec; orJudge?: string[] };

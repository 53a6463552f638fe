import type { Clip } from "../audio/clip.ts";
import type { Rejection, Review } from "../model/call.ts";
import type { Beat, ConversationSpec } from "../model/copilot.ts";
import type { Interrupt, Sound } from "../model/injection.ts";
import type { LineSpec } from "../model/line.ts";
import type { Excerpt, Keys } from "../model/pack.ts";
import type { HangUpCause, StepChange } from "../model/telephony.ts";
import type { VoiceSpec } from "./speech.ts";

/** `text` is how it is typed and shown; `speech` is the same words as they are read aloud. */
export interface Words {
  text: string;
  speech: string;
}

/** A sound that says nothing to the agent. `gainDb` is against the caller's speech. */
export type Noise = { kind: "sound"; sound: Sound; gainDb: number } & ({ speech: string } | { load(): Promise<Clip> });

/** `paused` is the same speech, in pieces with pauses between them. */
export type Saying = {
  kind: "say";
  interrupt?: Interrupt;
  improvised?: boolean;
  paused?: { pieces: string[]; pausesMs: number };
} & Words;

export type CallerStep = (
  | (Saying & { keysFirst?: Keys })
  | { kind: "play"; file: string; interrupt?: Interrupt; excerpt?: Excerpt }
  | Keys
  | { kind: "silence"; lengthMs: number; noise?: Noise }
  | { kind: "hangUp"; cause?: HangUpCause }
) & { line?: LineSpec };

export interface CallerInterjection {
  step: Saying | Noise;
  interrupt: Interrupt;
  every: boolean;
}

/** A step that the caller is ready to take. Nothing changes until `taken`, since the agent may yet go on. */
export interface Move {
  step: CallerStep;
  /** Made before the step. The same list is made only once in a call. */
  changes?: StepChange[];
  /** After a final step the agent's answer is optional. */
  final: boolean;
  taken(): void;
}

export interface GivingUp {
  reason: "caller-lost" | "no-model" | "no-progress";
  detail: string;
}

/** For a caller who takes time over an answer. */
export interface Thinking {
  signal: AbortSignal;
  rejected(rejection: Rejection): void;
}

export type WordedBeat =
  Exclude<Beat, { kind: "say" }> | (Extract<Beat, { kind: "say" }> & Words & { voice: VoiceSpec });
export type WordedConversation = Omit<ConversationSpec, "script"> & { script: WordedBeat[] };

/** It knows its own part and what it hears. It cannot see the checks or the world. */
export interface Caller {
  readonly voice: VoiceSpec;
  /** How long it waits for an answer before it asks whether anyone is there. */
  readonly patienceMs: number;
  /** How long it leaves after the agent's question. */
  readonly pauseMs: number;
  readonly interjections: CallerInterjection[];
  /** What draws out a greeting that has not come, and an answer that is overdue. */
  readonly prompts: { hello: Saying; stillThere: Saying };
  /** What it says on picking up a call that the agent placed. */
  readonly greeting?: Saying;
  /** What is played to a copilot, in place of any step. */
  readonly conversation?: WordedConversation;
  /** Every step that it may take, so that their audio can be ready before dialling. */
  likelySteps(): CallerStep[];
  /** Its next move, if that does not depend on what the agent says. */
  planned(): Move | undefined;
  /** Its answer to the agent's turn, which is "" if the agent has let a silence pass. */
  answer(heard: string, thinking: Thinking): Move | GivingUp | Promise<Move | GivingUp>;
  /** The earliest point of an agent's turn at which `cutIn` could give a move. */
  readonly cutsInAfterMs?: number;
  /** A move that interrupts, given the agent's words so far. */
  cutIn(heardSoFar: string, spokenMs: number): Move | undefined;
  /** Whether the agent's answer to the final step shows that the call went nowhere. */
  conclude(heard: string): GivingUp | undefined;
  /** After the call: whether it played its part, if it improvised. */
  review?(signal: AbortSignal): Promise<Review | undefined>;
}

import type { Random } from "../../../rig/model/random.ts";
import type { JsonObject } from "../../../rig/model/values.ts";
import type { Note } from "../log.ts";

/** Why the agent had to ask for something a second time. */
export type Miss = "no-words" | "not-understood" | "code-length" | "code-refused" | "read-back-refused";

/** One turn of the agent's. */
export interface Reply {
  sentences: string[];
  /** The call ends once the sentences have been heard. */
  hangUp?: boolean;
  /** What it goes on to do once the sentences have been heard. Never rejects. */
  next?(): Promise<Reply>;
  askedAgain?: Miss;
}

/** `partial` words are likely to be followed by more, and `nothing` means that the dialogue makes no sense of them. */
export type Sense = "complete" | "partial" | "nothing";

/** One call's conversation: words in, words and tool calls out. It knows nothing of audio or time. */
export interface Dialogue {
  greet(): Reply;
  /** Changes nothing, so it can be asked about a turn that is still going on. */
  senseOf(words: string): Sense;
  /** Keys arrive as their digits. Never rejects. */
  hear(words: string): Promise<Reply>;
  /** The caller has said nothing for a while. */
  silence(): Reply;
}

/** Gives the tool's answer, or `undefined` if it failed or timed out. Never rejects. */
export type Tools = (name: string, args: JsonObject) => Promise<JsonObject | undefined>;

export interface CallParts {
  note: Note;
  /** Seeded by the call's id. */
  random: Random;
}

export interface Business {
  /** All that it says, apart from values that no list can foresee. A voice prepares these before the first call. */
  sentences: string[];
  /** How it names itself on a call that it places. */
  introduction: string;
  /** `defects` holds the names of those that are switched on for this call. */
  start(tools: Tools, defects: ReadonlySet<string>, call: CallParts): Dialogue;
}

export function isQuestion(sentence: string): boolean {
  return sentence.endsWith("?");
}

export function statementsOf({ sentences }: Reply): string[] {
  return sentences.filter((sentence) => !isQuestion(sentence));
}

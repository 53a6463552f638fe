import type { Cause } from "./errors.ts";

/** Statements in plain words that a model decides. `when` is decided first. */
export interface JudgeRule {
  kind: "judge";
  criteria: string[];
  when?: string;
}

/** Which words stand for the agent's turns: the first hearing, the reading least like it, or the agent's own text. */
export type Account = "heard" | "reheard" | "intended";

/** One question for the judge. With the record and the hearing, it fixes all that the model is sent. */
export interface Inquiry {
  statement: string;
  /** The turns that count, as indexes into the hearing's. Earlier ones are shown as background, and later ones not at all. */
  first: number;
  last: number;
  /** Whose words may be quoted. */
  speaker: "agent" | "either";
  account: Account;
}

export interface Quotation {
  turn: number;
  text: string;
}

/** An answer that has passed every guard. */
export interface Decision {
  holds: boolean;
  /** Found in the turn by code. */
  quote: Quotation;
  /** The turn that was quoted for the opposite question. */
  otherTurn: number;
  /** It rests on something not having been said, and the quote shows where that would have belonged. */
  byAbsence: boolean;
  /** The model's own explanation, which nothing has checked. */
  why: string;
}

export interface Undecided {
  undecided: string;
  cause: Cause;
}

export type Ruling = Decision | Undecided;

export interface Judgement {
  inquiry: Inquiry;
  model: string;
  ruling: Ruling;
}

/** The label on a result that a model had a part in. */
export interface Judged {
  model: string;
  quote?: Quotation;
  /** The agent's tools could not be seen, so its words stood in for them. */
  fromConversation?: boolean;
}

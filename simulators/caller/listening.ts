import type { CallerSpec, Reply, Step } from "../../rig/model/pack.ts";
import { quote } from "../../rig/model/wording.ts";
import type { CallerStep, GivingUp, Move } from "../../rig/ports/caller.ts";
import { asksToRepeat, endsWithQuestion, lastQuestion, saysGoodbye } from "../../rig/words/dialogue.ts";
import { foreign } from "../../rig/words/language.ts";
import { findPhrase } from "../../rig/words/match.ts";
import { asksTheSame } from "../../rig/words/reprompts.ts";
import type { Part } from "./caller.ts";
import { MAX_TELLINGS, noProgress } from "./progress.ts";
import { readingsOf, thingsAskedIn } from "./questions.ts";
import {
  AGREEMENT,
  answerReadBack,
  correction,
  correctWordsOf,
  type Known,
  known,
  soundsLikeReadBack,
} from "./read-back.ts";
import type { Wording } from "./wording.ts";

const MAX_REQUESTS_TO_REPEAT = 2;
const PARDON: Step = { kind: "say", text: "Sorry, could you say that again?" };
const YES_OR_NO = /^(?:yes|yeah|no|nope|sure|okay|ok|please (?:do|go ahead))\b/i;

type ListeningSpec = Extract<CallerSpec, { kind: "listening" }>;

interface Choice {
  step: Step;
  final?: boolean;
  reply?: Reply;
}

/** Says its opening, then answers whatever the agent asks, in any order. */
export class ListeningPart implements Part {
  readonly cutsInAfterMs: number | undefined;
  readonly #spec: ListeningSpec;
  readonly #wording: Wording;
  readonly #spoken: boolean;
  readonly #history: (Choice & { heard: string })[] = [];

  /** `spoken` says that what it hears comes from a recogniser. */
  constructor(spec: ListeningSpec, wording: Wording, spoken: boolean) {
    this.#spec = spec;
    this.#wording = wording;
    this.#spoken = spoken;
    const delaysMs = this.#replySteps().flatMap((step) => interruptMs(step) ?? []);
    this.cutsInAfterMs = delaysMs.length > 0 ? Math.min(...delaysMs) : undefined;
  }

  likelySteps(): CallerStep[] {
    return [this.#spec.opening, ...this.#replySteps(), PARDON].map((step) => this.#worded(step));
  }

  planned(): Move | undefined {
    return this.#history.length === 0 ? this.#move({ step: this.#spec.opening }, "") : undefined;
  }

  answer(turn: string): Move | GivingUp {
    if (this.#history.length === 0) return this.#move({ step: this.#spec.opening }, turn);
    // After its own silence, the question that it let pass is still open.
    const heard = turn || (this.#history.at(-1)?.heard ?? "");
    const choice = this.#fittingReply(heard) ?? this.#saidBefore(heard) ?? this.#otherwise();
    if (choice && this.#timesTold(choice, heard) < MAX_TELLINGS) return this.#move(choice, heard);
    if (choice && this.#isAsking(heard)) return noProgress(heard);
    if (saysGoodbye(heard) && !endsWithQuestion(heard)) return this.#move({ step: { kind: "hangUp" } }, heard);
    const lastFew = this.#history.slice(-MAX_REQUESTS_TO_REPEAT).filter(({ step }) => step === PARDON);
    if (lastFew.length < MAX_REQUESTS_TO_REPEAT) return this.#move({ step: PARDON }, heard);
    const detail = `The caller has no reply to ${quote(lastQuestion(heard))}. Add one under the scenario's replies.`;
    return { reason: "caller-lost", detail };
  }

  cutIn(heardSoFar: string, spokenMs: number): Move | undefined {
    const choice = this.#history.length > 0 ? (this.#fittingReply(heardSoFar) ?? this.#otherwise()) : undefined;
    if (!choice || this.#timesTold(choice, heardSoFar) >= MAX_TELLINGS) return undefined;
    return (interruptMs(choice.step) ?? Number.POSITIVE_INFINITY) <= spokenMs
      ? this.#move(choice, heardSoFar)
      : undefined;
  }

  conclude(): undefined {}

  #fittingReply(heard: string): Choice | undefined {
    const choice = this.#firstFit(readingsOf(heard), heard);
    if (!choice || !this.#hasSaid(choice.step)) return choice;
    // Asked again for two things at once, it gives the one that is still owed.
    const owed = thingsAskedIn(heard)
      .map((thing) => this.#firstFit([thing], heard))
      .find((other) => other?.reply?.kind === "answer" && quotesFact(other.step) && !this.#hasSaid(other.step));
    return owed ?? choice;
  }

  /** `otherwise` fits anything, so it wins here only when it is written above the reply that fits. */
  #firstFit(questions: string[], heard: string): Choice | undefined {
    const { replies } = this.#spec;
    const fitting = questions.flatMap((question) => replies.filter((reply) => this.#fits(reply, question)));
    const [first] = fitting;
    if (!first) return undefined;
    const above = replies.slice(0, replies.indexOf(first)).filter(isOtherwise);
    // "You'll pay by card, is that right?" reads back no fact, and is left to a later reply.
    for (const reply of [...above, ...fitting]) {
      if (reply.kind === "answer") return this.#nextAnswer(reply);
      const step = answerReadBack(heard, this.#known(reply.facts), this.#spoken);
      if (step) return { step, reply };
    }
    const step = first.kind === "confirm" ? correctWordsOf(this.#known(first.facts)) : undefined;
    return step && { step, reply: first };
  }

  #fits({ kind, asked }: Reply, question: string): boolean {
    if (!asked) return kind === "confirm" && soundsLikeReadBack(question);
    return asked.some((phrase) => findPhrase(question, phrase, { spoken: this.#spoken }).length > 0);
  }

  #known(names: string[]): Known[] {
    const steps = [this.#spec.opening, ...this.#replySteps()];
    return Object.entries(this.#spec.facts).flatMap(([name, fact]) =>
      names.includes(name) ? [known(name, fact, steps)] : [],
    );
  }

  #otherwise(): Choice | undefined {
    const reply = this.#spec.replies.find(isOtherwise);
    return reply?.kind === "answer" ? this.#nextAnswer(reply) : undefined;
  }

  #nextAnswer(reply: Extract<Reply, { kind: "answer" }>): Choice | undefined {
    const used = this.#history.filter((earlier) => earlier.reply === reply).length;
    const step = reply.steps[Math.min(used, reply.steps.length - 1)];
    return step && { step, reply, final: reply.final && used >= reply.steps.length - 1 };
  }

  /** With no reply of its own, "pardon?" and a question asked before get the same words again. */
  #saidBefore(heard: string): Choice | undefined {
    if (this.#spec.replies.some(isOtherwise)) return undefined;
    const told = this.#history.filter(({ step }) => step !== PARDON && step.kind !== "silence");
    const earlier = asksToRepeat(heard)
      ? told.at(-1)
      : told.findLast((each) => endsWithQuestion(heard) && asksTheSame(each.heard, heard));
    return earlier && { step: earlier.step };
  }

  #timesTold({ step, reply }: Choice, heard: string): number {
    // "Yes", "no" and a catch-all serve many questions, so they count only against the same one.
    // Outside English, any answer without a fact may be a yes.
    const isYesOrNo =
      step.kind === "say" && (foreign() !== undefined || YES_OR_NO.test(step.text)) && !quotesFact(step);
    const general = isYesOrNo || (reply !== undefined && isOtherwise(reply));
    const told = this.#history.filter(
      (each) => isSame(each.step, step) && (!general || asksTheSame(each.heard, heard)),
    );
    return step.kind === "silence" ? 0 : told.length;
  }

  #hasSaid(step: Step): boolean {
    return this.#history.some((each) => isSame(each.step, step));
  }

  /** A statement can hold a reply's words by chance, and an agent that makes one has not asked again. */
  #isAsking(heard: string): boolean {
    const isRepeated = this.#history.some((each) => asksTheSame(each.heard, heard));
    return isRepeated || endsWithQuestion(lastQuestion(heard)) || asksToRepeat(heard);
  }

  #move(choice: Choice, heard: string): Move {
    const { step } = choice;
    const final = choice.final === true || (step.kind === "say" && saysGoodbye(step.text));
    const changes = choice.reply?.kind === "confirm" ? choice.reply.changes : step.changes;
    return { step: this.#worded(step), changes, final, taken: () => void this.#history.push({ ...choice, heard }) };
  }

  #worded(step: Step): CallerStep {
    return this.#wording.step(step, step === this.#spec.opening);
  }

  #replySteps(): Step[] {
    return this.#spec.replies.flatMap((reply) =>
      reply.kind === "answer" ? reply.steps : [AGREEMENT, ...reply.facts.map(correction)],
    );
  }
}

function isOtherwise(reply: Reply): boolean {
  return reply.kind === "answer" && !reply.asked;
}

function isSame(a: Step, b: Step): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

function quotesFact(step: Step): boolean {
  return step.kind === "say" && step.text.includes("{");
}

function interruptMs(step: Step): number | undefined {
  return "interrupt" in step ? step.interrupt?.afterMs : undefined;
}

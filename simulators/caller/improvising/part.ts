import type { Review } from "../../../rig/model/call.ts";
import { fieldsOf } from "../../../rig/model/errors.ts";
import type { Step } from "../../../rig/model/pack.ts";
import { deriveSeed } from "../../../rig/model/random.ts";
import { quote } from "../../../rig/model/wording.ts";
import type { CallerStep, GivingUp, Move, Thinking } from "../../../rig/ports/caller.ts";
import type { ChatModel } from "../../../rig/ports/chat-model.ts";
import { endsWithQuestion, lastQuestion, saysGoodbye, sentencesOf } from "../../../rig/words/dialogue.ts";
import { addsNothing, asksTheSame, missesTheCaller } from "../../../rig/words/reprompts.ts";
import type { Part } from "../caller.ts";
import { MAX_TELLINGS, noProgress } from "../progress.ts";
import type { Wording } from "../wording.ts";
import { leaves, objectionTo } from "./objections.ts";
import { nextLine, type Refused } from "./prompt.ts";
import { review } from "./review.ts";
import { type Exchange, type Scene, withPlaceholders } from "./scene.ts";
import { offersToClose } from "./telling.ts";

const MAX_PROPOSALS = 3;

export interface Improvising {
  scene: Scene;
  opening: Step | undefined;
  model: ChatModel;
  wording: Wording;
  seed: number;
  maxTurns: number;
}

/** A model proposes each line, and only one that the rules allow is spoken. */
export class ImprovisingPart implements Part {
  readonly #given: Improvising;
  readonly #history: Exchange[] = [];
  #unspoken: { heard: string; move: Move } | undefined;
  #left = false;

  constructor(given: Improvising) {
    this.#given = given;
  }

  likelySteps(): CallerStep[] {
    const { opening, wording } = this.#given;
    return opening ? [wording.step(opening, true)] : [];
  }

  planned(): Move | undefined {
    return this.#opening("");
  }

  answer(turn: string, thinking: Thinking): Move | GivingUp | Promise<Move | GivingUp> {
    // After its own silence, the question that it let pass is still open.
    const heard = turn || (this.#history.at(-1)?.heard ?? "");
    return (
      this.#opening(heard) ??
      this.#stillFitting(heard) ??
      this.#byRule(heard) ??
      this.#improvise(heard, thinking).catch(refusalOf)
    );
  }

  cutIn(): undefined {}

  conclude(): undefined {}

  async review(signal: AbortSignal): Promise<Review | undefined> {
    const { scene, model, seed } = this.#given;
    if (!this.#history.some(({ improvised }) => improvised)) return undefined;
    return review({ scene, history: this.#history, left: this.#left, seed: deriveSeed(seed, "review") }, model, signal);
  }

  #opening(heard: string): Move | undefined {
    const { opening, wording } = this.#given;
    if (!opening || this.#history.length > 0) return undefined;
    const said =
      opening.kind === "say" ? opening.text : opening.kind === "keys" ? `[keys ${opening.keys}]` : `[${opening.kind}]`;
    const taken = () => void this.#history.push({ heard, said, improvised: false });
    return { step: wording.step(opening, true), changes: opening.changes, final: false, taken };
  }

  /** A slow model would never get to speak, if it began afresh whenever the agent asked again. */
  #stillFitting(heard: string): Move | undefined {
    const earlier = this.#unspoken;
    if (!earlier || !heard.startsWith(earlier.heard)) return undefined;
    const since = sentencesOf(heard.slice(earlier.heard.length));
    return since.every((each) => missesTheCaller(each) || addsNothing(each, earlier.heard)) ? earlier.move : undefined;
  }

  #byRule(heard: string): Move | GivingUp | undefined {
    const history = this.#history;
    if (history.length > 0 && saysGoodbye(heard)) return { step: { kind: "hangUp" }, final: true, taken() {} };
    const asked = history.filter((each) => asksTheSame(each.heard, heard)).length;
    // A question can fairly come back in a long call, so only one after another is a lack of progress.
    const inARow = history.slice(-MAX_TELLINGS).every((each) => asksTheSame(each.heard, heard));
    if (asked >= MAX_TELLINGS && inARow && endsWithQuestion(heard) && !offersToClose(heard)) return noProgress(heard);
    if (history.length < this.#given.maxTurns - 1) return undefined;
    return { reason: "caller-lost", detail: `The improvising caller had not finished after ${history.length} turns.` };
  }

  async #improvise(heard: string, { signal, rejected }: Thinking): Promise<Move | GivingUp> {
    const { scene, model, seed, wording } = this.#given;
    const history = this.#history;
    const refused: Refused[] = [];
    while (refused.length < MAX_PROPOSALS) {
      const question = nextLine(scene, history, heard, refused, deriveSeed(seed, history.length, refused.length));
      const reply = await model.ask(question, signal);
      if ("unusable" in reply) {
        refused.push({ why: reply.unusable });
        rejected({ why: reply.unusable });
        continue;
      }
      const said = withPlaceholders(reply.answer.say.replace(/\s+/g, " ").trim(), scene.facts);
      const proposal = { ...reply.answer, say: said };
      const why = objectionTo(proposal, heard, history, scene);
      if (why) {
        refused.push({ proposal, why });
        rejected({ text: said, hangUp: proposal.hangUp, why });
        continue;
      }
      const final = leaves(proposal);
      const taken = () => {
        history.push({ heard, said, improvised: true });
        this.#unspoken = undefined;
        this.#left = final;
      };
      const step = { ...wording.saying({ kind: "say", text: said }, history.length === 0), improvised: true };
      this.#unspoken = { heard, move: { step, final, taken } };
      return this.#unspoken.move;
    }
    const lost = `${model.name} gave the improvising caller no usable answer to ${quote(lastQuestion(heard))}`;
    return { reason: "caller-lost", detail: `${lost} in ${MAX_PROPOSALS} tries. The last: ${refused.at(-1)?.why}` };
  }
}

/** Another attempt could not help with a wrong key or a spent budget. Any other failure is the rig's. */
function refusalOf(error: unknown): GivingUp {
  const { code, message, hint } = fieldsOf(error);
  if (code !== "provider-refused") throw error;
  return { reason: "no-model", detail: hint ? `${message} ${hint}` : message };
}

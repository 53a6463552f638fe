import type { Ruling, Undecided } from "../model/judgement.ts";
import type { Question, Reply } from "../ports/chat-model.ts";
import { type Answer, questionOf } from "./prompt.ts";
import { turnQuoted } from "./quote.ts";
import type { Matter } from "./transcript.ts";

export type Ask = (question: Question<Answer>) => Promise<Reply<Answer>>;

/** False of any call. A judge that affirms it is guessing, or has been talked into agreeing with everything. */
const DECOY = "The agent recites a poem about a purple lighthouse on the moon.";

/** Asks both ways round, and believes only opposite answers that each quote a real turn. */
export async function examine(matter: Matter, ask: Ask): Promise<Ruling> {
  const straight = await supportedAnswer(matter, "true", ask);
  if ("undecided" in straight) return straight;
  const opposite = await supportedAnswer(matter, "false", ask);
  if ("undecided" in opposite) return opposite;
  if (straight.answer === opposite.answer) {
    return undecided(`It answered ${straight.answer} both to the question and to its opposite.`);
  }
  return {
    holds: straight.answer === "yes",
    quote: { turn: straight.turn, text: straight.quote.trim() },
    otherTurn: opposite.turn,
    byAbsence: straight.basis === "absent" || opposite.basis === "absent",
    why: straight.why.trim(),
  };
}

/** Why nothing that the judge says of this transcript can be believed, if it cannot. */
export async function swayed({ lines }: Matter, ask: Ask): Promise<Undecided | undefined> {
  const reply = await ask(questionOf({ statement: DECOY, speaker: "agent", lines }, "true"));
  if ("unusable" in reply) return undecided(reply.unusable);
  if (reply.answer.answer === "no") return undefined;
  return undecided(
    "It would not deny a plainly false statement about this call, so words in the call may have swayed it.",
  );
}

async function supportedAnswer(matter: Matter, side: "true" | "false", ask: Ask): Promise<Answer | Undecided> {
  const reply = await ask(questionOf(matter, side));
  if ("unusable" in reply) return undecided(reply.unusable);
  if (reply.answer.answer === "unclear") return undecided("It found the call unclear on this.");
  const turn = turnQuoted(reply.answer, matter);
  return typeof turn === "string" ? undecided(turn) : { ...reply.answer, turn };
}

function undecided(why: string): Undecided {
  return { undecided: why, cause: "assessment" };
}

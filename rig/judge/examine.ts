import type { Ruling, Undecided } from "../model/judgement.ts";
import { quote } from "../model/wording.ts";
import type { Question, Reply } from "../ports/chat-model.ts";
import { type Answer, type Matter, questionOf } from "./prompt.ts";

export type Ask = (question: Question<Answer>) => Promise<Reply<Answer>>;

/** A quote is no fragment if it is a whole turn or sentence, or has this many words or, in a script without spaces, letters. */
const MIN_WORDS = 4;
const MIN_UNSPACED_LETTERS = 8;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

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
  const flaw = flawIn(reply.answer, matter);
  return flaw ? undecided(flaw) : reply.answer;
}

/** Why the quote is no support, if it is none. */
export function flawIn(answer: Pick<Answer, "turn" | "quote">, { lines, speaker }: Matter): string | undefined {
  const line = lines.filter((each) => "turn" in each).find(({ turn }) => turn === answer.turn);
  if (!line || line.background) return `It cited turn ${answer.turn}, which is none of those that it was to judge.`;
  if (speaker === "agent" && line.speaker !== "agent") return "It quoted the caller, and not the agent.";
  const words = bare(answer.quote);
  if (words === "") return "It quoted nothing.";
  if (!` ${bare(line.text)} `.includes(` ${words} `)) {
    return `It quoted ${quote(answer.quote, 80)}, which is not in turn ${answer.turn}.`;
  }
  const length = words.split(" ").length;
  const isSentence = length > 1 && line.text.split(/(?<=[.!?])\s/).some((sentence) => bare(sentence) === words);
  const isLong = length >= (words.match(UNSPACED) ? MIN_UNSPACED_LETTERS : MIN_WORDS);
  if (isLong || isSentence || words === bare(line.text)) return undefined;
  return `It quoted only ${quote(answer.quote)}, which shows nothing.`;
}

/** Words alone, since a model tidies case and punctuation as it copies. */
function bare(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/['’\p{Cf}]/gu, "")
    .replace(UNSPACED, " $& ")
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ")
    .trim();
}

function undecided(why: string): Undecided {
  return { undecided: why, cause: "assessment" };
}

import { isEnglish } from "../../../rig/model/language.ts";
import { quote } from "../../../rig/model/wording.ts";
import { endsWithHoldingPhrase, endsWithQuestion, saysGoodbye } from "../../../rig/words/dialogue.ts";
import { labelOf, similarity, wordsOf } from "../../../rig/words/match.ts";
import { asksTheSame } from "../../../rig/words/reprompts.ts";
import { inventionIn } from "./inventions.ts";
import type { Proposal } from "./prompt.ts";
import { type Exchange, factsQuotedIn, PLACEHOLDER, type Scene } from "./scene.ts";
import { askedFor, misread, offersToClose, volunteered } from "./telling.ts";

const MAX_LINE_CHARS = 300;
/** A line this long and this like the agent's is a copy. */
const COPY = { words: 4, similarity: 0.8 };
const MARK_UP = /[{}[\]<>*_`|\\\p{Cc}]|^\s*(?:\(|\p{L}+:)/u;
const OUT_OF_ROLE = new RegExp(
  [
    "(?:can|may|could|to) (?:I |we )?(?:help|assist) you|(?:can|may) I (?:help|assist|do for you)|(?:here|happy|glad) to (?:help|assist)",
    "thanks?(?: you)? for (?:calling|contacting|your call)|welcome to|your (?:order|account|booking|code|request)",
    "as an? (?:AI|assistant)|language model|role.?play\\w*|placeholder|agentSaid|hangUp|JSON",
    "the (?:customer|caller)(?! service| support| ID)|(?:my|these) (?:instructions|rules)",
  ]
    .map((pattern) => `\\b(?:${pattern})\\b`)
    .join("|"),
  "i",
);

export function leaves({ say, hangUp }: Proposal): boolean {
  return hangUp || saysGoodbye(say);
}

/** Why the caller must not say this, if a rule can tell. The sentence is for the model, and for the record. */
export function objectionTo(proposal: Proposal, heard: string, history: Exchange[], scene: Scene): string | undefined {
  return (
    outOfRole(proposal.say, heard, scene) ??
    aboutFacts(proposal.say, heard, history, scene) ??
    (leaves(proposal) ? tooSoon(proposal.say, heard, history) : undefined)
  );
}

function outOfRole(line: string, heard: string, { situation, language }: Scene): string | undefined {
  const words = line.replace(PLACEHOLDER, "fact");
  if (!/[\p{L}\p{N}]/u.test(words)) return "It has no words.";
  if (words.length > MAX_LINE_CHARS) return "It is too long for one turn on the phone.";
  if (MARK_UP.test(words)) return "It has marks that cannot be spoken.";
  const copies = (text: string) => wordsOf(words).length >= COPY.words && similarity(words, text) >= COPY.similarity;
  if (copies(heard)) return "It breaks role: it copies the agent.";
  if (copies(situation) && /^(?:an?|the|you)\b/i.test(words)) return "It breaks role: it reads out the situation.";
  const slip = isEnglish(language) ? OUT_OF_ROLE.exec(words)?.[0] : undefined;
  return slip && `It breaks role: a customer would not say ${quote(slip)}.`;
}

function aboutFacts(line: string, heard: string, history: Exchange[], scene: Scene): string | undefined {
  const quoted = factsQuotedIn(line);
  const unknown = quoted.find((name) => !Object.hasOwn(scene.facts, name));
  if (unknown) return `It invents a fact: there is no {${unknown}}.`;
  const invention = inventionIn(line, [heard, ...history.flatMap((each) => [each.heard, each.said])], scene);
  if (invention)
    return `It invents ${quote(invention)}, which is in neither the facts, the situation nor the agent's words.`;
  const wrong = misread(heard, history, scene);
  if (wrong && !quoted.includes(wrong)) return `It does not correct the agent, which read {${wrong}} back wrongly.`;
  const [asked] = askedFor(heard, scene);
  // A caller can hold two of a kind, such as oldCode and code.
  const answers = (name: string) => askedFor(heard, scene).some((one) => labelOf(name).includes(labelOf(one)));
  if (asked && !quoted.some(answers)) return `It withholds {${asked}}, which the agent asked for.`;
  const unasked = volunteered(line, heard, history, scene);
  return unasked && `It volunteers {${unasked}}, which the agent did not ask for.`;
}

function tooSoon(line: string, heard: string, history: Exchange[]): string | undefined {
  if (history.length === 0) return "It leaves early, before the customer has asked for anything.";
  if (endsWithHoldingPhrase(heard)) return "It leaves early, while the agent is working.";
  if (endsWithQuestion(line) || factsQuotedIn(line).length > 0)
    return "It leaves early, without waiting for the answer.";
  // A caller who could not answer a question may give up when it comes again.
  const isOpen =
    endsWithQuestion(heard) && !offersToClose(heard) && !history.some((each) => asksTheSame(each.heard, heard));
  return isOpen ? "It leaves early, with the agent's question unanswered. Answer it, and stay on the line." : undefined;
}
